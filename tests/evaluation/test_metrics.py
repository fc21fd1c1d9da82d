"""Metrics against scikit-learn and against brute force, on scores that are full of ties."""

import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn import metrics

from graphrepo.errors import ModelError
from graphrepo.evaluation import scanning
from graphrepo.evaluation.protocols import Split
from graphrepo.evaluation.scanning import scan
from graphrepo.models.scorers import MatrixScorer, ProductScorer
from graphrepo.network import adjacency


@pytest.fixture(params=[3, 12, 10**9], ids=["ties", "some ties", "no ties"])
def case(request, monkeypatch):
    """Scores, and each pair's role: 0 unknown, 1 held out, 2 training. Blocks are small and go to disk."""
    monkeypatch.setattr(scanning, "BLOCK_PAIRS", 70)
    monkeypatch.setattr(scanning, "SPOOL_BYTES", 500)
    rng = np.random.default_rng(request.param)
    roles = rng.choice(3, (23, 17), p=[0.7, 0.15, 0.15])
    return (
        rng.integers(request.param, size=roles.shape) + (roles == 1) * (request.param // 3)
    ) * 1e-60, roles


def scanned(scores, roles, per=None, threshold=None):
    known, held_out = csr_array((roles > 0) * 1.0), csr_array((roles == 1) * 1.0)
    return scan(MatrixScorer(scores), known, Split(held_out), per, threshold)


def lists(scores, roles):
    return [(role[role < 2], row[role < 2]) for row, role in zip(scores, roles, strict=True) if 1 in role]


def test_pooled_metrics_equal_scikit_learns(case):
    scores, roles = case
    labels, values = roles[roles < 2], scores[roles < 2]
    threshold = np.sort(values)[-90]
    found = scanned(scores, roles, threshold=threshold)
    assert found.ranking.auc() == pytest.approx(metrics.roc_auc_score(labels, values))
    assert found.ranking.average_precision() == pytest.approx(metrics.average_precision_score(labels, values))
    called = values >= threshold
    assert found.confusion.metrics() == pytest.approx(
        {
            "precision": metrics.precision_score(labels, called),
            "recall": metrics.recall_score(labels, called),
            "accuracy": metrics.accuracy_score(labels, called),
            "mcc": metrics.matthews_corrcoef(labels, called),
            "f1": metrics.f1_score(labels, called),
        }
    )


def test_the_best_threshold_has_the_highest_f1(case):
    scores, roles = case
    labels, values = roles[roles < 2], scores[roles < 2]
    threshold, confusion = scanned(scores, roles).pooled.best_f1()
    best = max(2 * labels[values >= cut].sum() / (labels.sum() + (values >= cut).sum()) for cut in values)
    assert metrics.f1_score(labels, values >= threshold) == pytest.approx(best)
    assert confusion.metrics()["f1"] == pytest.approx(best)


@pytest.mark.parametrize("per", ["Drug", "Disease"])
def test_per_node_metrics_are_means_over_the_nodes(case, per):
    scores, roles = case
    own = lists(scores, roles) if per == "Drug" else lists(scores.T, roles.T)
    found = scanned(scores, roles, per)
    assert found.ranking.auc() == pytest.approx(np.mean([metrics.roc_auc_score(*one) for one in own]))
    expected = np.mean([metrics.average_precision_score(*one) for one in own])
    assert found.ranking.average_precision() == pytest.approx(expected)
    assert (roles[found.drugs, found.diseases] == 1).all()
    assert (scores[found.drugs, found.diseases] == found.ranking.scores).all()


@pytest.mark.parametrize("per", [None, "Drug"])
def test_the_areas_under_the_curves_are_the_metrics(case, per):
    ranking = scanned(*case, per).ranking
    middles = (np.arange(2000) + 0.5) / 2000
    assert ranking.roc(middles).mean() == pytest.approx(ranking.auc(), abs=1e-3)
    assert ranking.precision_at(middles).mean() == pytest.approx(ranking.average_precision(), abs=1e-3)


def test_a_cut_through_a_tie_takes_the_mean_of_all_orders():
    scores, roles = np.array([[3.0, 2, 2, 2, 2, 1]]), np.array([[0, 1, 0, 1, 0, 1]])
    orders = [[0, *tie, 5] for tie in permutations([1, 2, 3, 4])]
    expected = np.mean([roles[0, order].cumsum() / 3 for order in orders], axis=0)
    ranking = scanned(scores, roles).ranking
    np.testing.assert_allclose(ranking.recall_at(np.arange(1, 7)), expected)
    np.testing.assert_allclose(ranking.rank_curve(), [expected, expected * 3 / np.arange(1, 7)])


def test_curve_aupr_follows_its_definition():
    rng = np.random.default_rng(0)
    roles = rng.choice(3, (23, 17), p=[0.6, 0.15, 0.25])
    scores = rng.random(roles.shape) + 0.3 * (roles == 1)
    ranked = [labels[np.argsort(-values)] for labels, values in lists(scores, roles)]
    recall = [np.mean([one[:top].sum() / one.sum() for one in ranked]) for top in range(1, 18)]
    precision = [np.mean([one[:top].mean() for one in ranked]) for top in range(1, 18)]
    area = recall[0] * precision[0] + metrics.auc(recall, precision)
    assert scanned(scores, roles, "Drug").ranking.curve_aupr() == pytest.approx(area)


def test_a_constant_score_earns_nothing():
    roles = np.array([[1, 1, 0, 0, 0, 0, 0, 0]])
    ranking = scanned(np.ones(roles.shape), roles).ranking
    assert (ranking.auc(), ranking.average_precision()) == (0.5, 0.25)
    assert ranking.calling_top(2).metrics()["mcc"] == 0


def test_memory_does_not_grow_with_the_pairs(monkeypatch):
    monkeypatch.setattr(scanning, "BLOCK_PAIRS", 2**15)
    monkeypatch.setattr(scanning, "SPOOL_BYTES", 2**18)
    rng, size = np.random.default_rng(0), 2000
    known = adjacency(*rng.integers(size, size=(2, 500)), (size, size))
    tracemalloc.start()
    found = scan(ProductScorer(*rng.random((2, size))), known, Split(known), None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.pooled.negatives[0] == size * size - known.nnz
    assert peak < size * size


def test_scores_that_are_not_numbers_are_refused():
    known = csr_array(np.eye(2))
    with pytest.raises(ModelError, match="finite"):
        scan(ProductScorer(np.array([1, np.nan]), np.ones(2)), known, Split(known), None)

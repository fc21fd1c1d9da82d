import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score
from support.networks import planted

from graphrepo import metapaths
from graphrepo.errors import InputError, ModelError
from graphrepo.models import build, commuting
from graphrepo.models.bagging import grow_forest
from graphrepo.models.base import Context
from graphrepo.models.empsvd import best_f1_threshold
from graphrepo.models.forest import PairForest
from graphrepo.models.negatives import labelled_pairs
from graphrepo.schema import BINDS, TREATS

NETWORK = planted()


def fit(network=NETWORK, count=metapaths.count, **settings):
    context = Context(np.random.default_rng(0), count=count)
    return build("emp-svd", {"trees": 4, **settings}).fit(network, context), context


@pytest.mark.parametrize(("drugs", "diseases", "trees"), [(600, 70, 5), (3, 1100, 5), (20, 9, 300)])
def test_leaf_products_equal_predict_proba(drugs, diseases, trees):
    rng = np.random.default_rng(0)
    # Few distinct values make equal rows with different labels, and so leaves that split their vote.
    left, right = (rng.integers(4, size=(size, 3)).astype(np.float32) / 7 for size in (drugs, diseases))
    rows = np.hstack([left.repeat(diseases, axis=0), np.tile(right, (drugs, 1))])
    chosen = rng.choice(len(rows), 400)
    forest = RandomForestClassifier(trees, random_state=0).fit(rows[chosen], rng.random(400) < 0.8)
    kept = PairForest.of([tree.tree_ for tree in forest], left, right)
    assert (kept.values[kept.features < 0] % 1 > 0).any()
    np.testing.assert_allclose(kept.score().ravel(), forest.predict_proba(rows)[:, 1], atol=1e-7)


def test_grown_trees_vote_like_a_random_forest_classifier():
    rng = np.random.default_rng(0)
    rows = rng.integers(4, size=(300, 4)).astype(np.float32)
    labels = rows[:, 0] - rows[:, 1] + rng.normal(size=300) > 0
    forest = RandomForestClassifier(300, oob_score=True, random_state=0).fit(rows, labels)
    trees, out_of_bag = grow_forest(rows, labels, 300, 300, rng, 1)
    votes = np.mean([tree.predict(rows)[:, 0] for tree in trees], axis=0)
    # Sampling 300 trees twice accounts for this much.
    assert abs(votes - forest.predict_proba(rows)[:, 1]).mean() < 0.025
    assert (
        abs(out_of_bag - forest.oob_decision_function_[:, 1]).mean() < 0.04 < abs(out_of_bag - votes).mean()
    )


def test_a_threshold_between_adjacent_floats_keeps_them_apart():
    low = np.nextafter(np.float32(4), np.float32(5))
    drugs = np.array([[low], [np.nextafter(low, np.float32(5))]])
    forest = RandomForestClassifier(1, bootstrap=False).fit(np.c_[drugs, [0, 0]], [0, 1])
    assert PairForest.of(
        [tree.tree_ for tree in forest], drugs, np.zeros((1, 1), np.float32)
    ).score().tolist() == [[0], [1]]


@pytest.mark.parametrize("exact_pairs", [0, 10**6])
@pytest.mark.parametrize("shape", [(60, 45), (45, 60)])
def test_singular_vectors_agree_with_numpy(shape, exact_pairs, monkeypatch):
    monkeypatch.setattr(commuting, "MAX_EXACT_PAIRS", exact_pairs)
    chain = metapaths.PAPER_PATHS[2].matrices(planted(*shape))
    u, _, vt = np.linalg.svd((chain[0] @ chain[1] @ chain[2]).toarray())
    left, right = commuting.singular_vectors(chain, 4, np.random.default_rng(0))
    signs = np.sign((left * u[:, :4]).sum(axis=0))
    np.testing.assert_allclose(left * signs, u[:, :4], atol=1e-5)
    np.testing.assert_allclose(right * signs, vt[:4].T, atol=1e-5)


def test_the_counter_supplies_every_matrix_and_its_layout_changes_nothing():
    asked = []

    def reversed_integers(network, path):
        asked.append(path)
        flipped = csr_array(metapaths.count(network, path).toarray()[:, ::-1].astype(int))
        return csr_array((flipped.data, 44 - flipped.indices, flipped.indptr), shape=flipped.shape)

    np.testing.assert_array_equal(fit(count=reversed_integers)[0].score(), fit()[0].score())
    assert asked == list(metapaths.PAPER_PATHS)


def test_dense_matrices_are_applied_as_operators_to_the_same_effect(monkeypatch):
    expected = fit()[0].score()
    monkeypatch.setattr(commuting, "MAX_INSTANCES", 0)
    np.testing.assert_array_equal(fit(count=None)[0].score(), expected)


@pytest.mark.parametrize("shape", [(30, 20), (50_000, 50_000)])
def test_negatives_are_unknown_distinct_and_preferred(shape):
    treats = csr_array((np.ones(20), (np.arange(20), np.arange(20))), shape=shape)
    drugs, diseases, labels, short = labelled_pairs(
        treats, 3, np.random.default_rng(0), lambda d, _: d % 2 == 0
    )
    assert (labels.sum(), len({*zip(drugs, diseases, strict=True)}), short) == (20, 80, 0)
    np.testing.assert_array_equal(treats[drugs, diseases], labels)
    assert (drugs[~labels] % 2 == 0).all()


def test_too_few_reliable_negatives_are_made_up_and_reported():
    promiscuous = replace(NETWORK, edges={**NETWORK.edges, BINDS: csr_array(np.ones((60, 50)))})
    assert "negatives do share one" in fit(promiscuous, paths="1")[1].notes[0]
    assert not fit(promiscuous, paths="1", negatives="random")[1].notes


def test_the_threshold_has_the_best_f1():
    rng = np.random.default_rng(0)
    labels = rng.random(60) < 0.5
    scores = (labels + rng.normal(size=60)).round(1)
    best = max(f1_score(labels, scores >= cut) for cut in set(scores))
    assert f1_score(labels, scores >= best_f1_threshold(labels, scores)) == best


def test_the_ensemble_is_the_mean_but_for_cold_drugs():
    network = NETWORK.hiding(np.zeros(45), np.arange(45))
    scorer, _ = fit(network, cold_drugs=True)
    parts = list(scorer.by_path().values())
    np.testing.assert_allclose(scorer.score()[1:], np.mean(parts, axis=0)[1:])
    np.testing.assert_array_equal(scorer.score()[0], parts[1][0])


def test_any_meta_path_serves_counted_or_degree_weighted():
    long = "Drug-BINDS-Protein-CAUSES-Disease-TREATS-Drug-TREATS-Disease"
    counted, context = fit(paths=f"1,4,{long.lower()}", without="4")
    assert context.details["paths"] == ["Drug-TREATS-Disease", long]
    assert (fit(paths=f"1,{long}", damping=0.4)[0].score() != counted.score()).any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"paths": "Drug-BINDS-Protein"}, "from Drug to Disease"),
        ({"paths": "1", "without": "1"}, "at least one"),
        ({"paths": "1", "without": "2"}, "not among"),
        ({"paths": "1", "cold_drugs": True}, "needs meta-path 2"),
        ({"paths": "6"}, "not a meta-path"),
    ],
)
def test_bad_paths_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        fit(**settings)


def test_missing_inputs_are_named():
    unbound = replace(NETWORK, edges={**NETWORK.edges, BINDS: csr_array((60, 50))})
    with pytest.raises(ModelError, match=r"needs proteins.*paths=1,4"):
        fit(unbound)
    assert fit(unbound, paths="1,4")[0].score().any()
    with pytest.raises(ModelError, match="too few known treatments"):
        fit(replace(NETWORK, edges={**NETWORK.edges, TREATS: csr_array(np.eye(60, 45, 40))}))


def test_kept_arrays_score_without_scikit_learn(tmp_path):
    np.savez(tmp_path / "kept.npz", **fit()[0].arrays())
    code = (
        "import sys, numpy; from graphrepo.models.empsvd import EnsembleScorer;"
        "EnsembleScorer.from_arrays(numpy.load('kept.npz')).score(); sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)

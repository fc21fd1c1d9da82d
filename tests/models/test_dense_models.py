"""Each model that works on similarities, against its formulas written the plain way."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array
from support import printed
from support.networks import planted

from graphrepo import similarity
from graphrepo.errors import InputError, ModelError
from graphrepo.models import build
from graphrepo.models.base import Context
from graphrepo.models.clusterone import clusters
from graphrepo.models.dense import Inputs
from graphrepo.models.mbirw import informative_from
from graphrepo.models.predict import nearest_known_pair
from graphrepo.network import Network, Similarity, View
from graphrepo.schema import BINDS

NAMES = ["disdrugpred", "predict", "tl-hgbi", "mbirw", "lrssl", "scmfdd", "bnnr"]
NETWORK = planted(drugs=40, diseases=25)
Y = NETWORK.treats.toarray()
SR = similarity.dense(NETWORK.profiles["Drug", "chemical"], 40)
SD = NETWORK.similarities["Disease", "semantic"].values


def fit(name, network=NETWORK, without="target,gene", **settings):
    context = Context(np.random.default_rng(0))
    return build(name, {"without": without, **settings}).fit(network, context).score(), context


def normalised(matrix):
    sums = np.outer(matrix.sum(axis=1), matrix.sum(axis=0))
    return matrix / np.sqrt(np.where(sums > 0, sums, np.inf))


@pytest.mark.parametrize("shape", [(40, 25), (25, 40)])
def test_disdrugpred_follows_the_printed_updates_down_to_its_tiniest_scores(shape):
    network, alphas = planted(*shape), (3, 7, 0.2, 11, 5, 2)
    rs, ds = (
        [similarity.dense(view, size) for view in similarity.resemblances(network, side).values()]
        for side, size in zip(("Drug", "Disease"), shape, strict=True)
    )
    rs.append(similarity.best_match_average(network.treats, ds[0]))
    p, objective = printed.disdrugpred(
        network.treats.toarray().T, rs, ds, np.random.default_rng(0), 30, alphas
    )
    settings = {f"alpha{number}": alpha for number, alpha in enumerate(alphas, 1)}
    scores, context = fit("disdrugpred", network, without="", iterations=30, **settings)
    assert 0 < scores.min() < 1e-7
    np.testing.assert_allclose(scores, p.T, rtol=1e-8)
    np.testing.assert_allclose(context.details["objective"], objective, rtol=1e-9)


def test_disdrugpred_tunes_its_updates_unless_treatments_are_few():
    _, context = fit("disdrugpred")
    assert len(context.details["objective"]) == context.details["iterations"] != 30
    _, context = fit("disdrugpred", planted(15, 15))
    assert context.details["iterations"] == 30
    assert "too few treatments to tune" in context.notes[-1]


def test_bnnr_follows_the_printed_updates():
    np.testing.assert_allclose(fit("bnnr", alpha=2, beta=7)[0], printed.bnnr(Y, SR, SD, 2, 7), atol=1e-4)


def test_predict_compares_a_pair_with_every_known_pair_but_itself():
    known = list(zip(*Y.nonzero(), strict=True))
    expected = [
        max(np.sqrt(SR[drug, r] * SD[disease, d]) for r, d in known if (r, d) != (drug, disease))
        for drug, disease in product(range(40), range(25))
    ]
    np.testing.assert_allclose(nearest_known_pair(NETWORK.treats, SR, SD).ravel(), expected, rtol=1e-6)


def test_tl_hgbi_follows_the_printed_updates():
    st = np.corrcoef(np.random.default_rng(0).random((50, 6))).clip(0)
    sequences = {View("Protein", "sequence"): Similarity(np.arange(50), st)}
    network = replace(NETWORK, similarities={**NETWORK.similarities, **sequences})
    sr, sd, st = (square * (square > 0.3) for square in (SR, SD, st))
    u, v = u0, v0 = Y.T, NETWORK.binds.toarray()
    for _ in range(40):
        u, v = (
            0.4 * u @ normalised(sr @ v @ st @ v.T) + 0.6 * u0,
            0.4 * normalised(u.T @ sd @ u @ sr) @ v + 0.6 * v0,
        )
    f = u
    for _ in range(40):
        f = 0.4 * normalised(sd) @ f @ normalised(sr) + 0.6 * u
    np.testing.assert_allclose(fit("tl-hgbi", network)[0], f.T, atol=1e-5)


def test_tl_hgbi_says_when_it_has_no_targets():
    unbound = replace(NETWORK, edges={**NETWORK.edges, BINDS: csr_array((40, 50))})
    assert "only its two-layer stage" in fit("tl-hgbi", unbound, without="gene")[1].notes[0]


def test_mbirw_walks_each_side_for_its_own_number_of_steps():
    start = Y / Y.sum()
    first = 0.15 * (normalised(SR) @ start + start @ normalised(SD)) + 0.7 * start
    scores, _ = fit("mbirw", suppress=False, cluster=False, disease_steps=1)
    np.testing.assert_allclose(scores, 0.3 * normalised(SR) @ first + 0.7 * start)


def test_mbirw_threshold_is_the_top_of_the_first_informative_tenth():
    square = np.array([[1, 0.05, 0.25], [0.05, 1, 0.65], [0.25, 0.65, 1]])
    assert informative_from(square, square > 0.5) == 0.7


def test_clusterone_finds_two_cliques_joined_by_an_edge():
    weights = np.kron(np.diag([2.0, 2, 0]), 1 - np.eye(5))
    weights[4, 5] = weights[5, 4] = weights[10, 11] = weights[11, 10] = 1
    found = clusters(weights)
    assert [cluster.members.tolist() for cluster in found] == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    assert found[0].cohesiveness == pytest.approx(20 / (20 + 1 + 2 * 5))
    assert found[0].p_value < 0.01


def test_scmfdd_follows_the_printed_updates():
    def balanced(square):
        square = square - np.eye(len(square))
        for _ in range(200):
            square = normalised(square)
        return square

    def factorise(y, rows, columns):
        u, v = (rng.random((size, 11)) for size in y.shape)
        for own, other, known, s in [(u, v, y, rows), (v, u, y.T, columns)] * 5:
            for i, t in enumerate(s + s.T):
                system = other.T @ other + (1 + 4 * t.sum()) * np.eye(11)
                own[i] = np.linalg.solve(system, known[i] @ other + 4 * t @ own)
        return u @ v.T

    rng, sr, sd = np.random.default_rng(0), balanced(SR), balanced(SD)
    expected = factorise(Y, sr, sd) + factorise(Y.T, sd, sr).T
    np.testing.assert_allclose(fit("scmfdd", iterations=5)[0], expected, atol=1e-4)


def test_lrssl_reaches_the_minimum_that_a_general_solver_finds(monkeypatch):
    monkeypatch.setattr("graphrepo.models.lrssl._TOLERANCE", 1e-8)
    network = planted(drugs=14, diseases=4, groups=2)
    y, profile = network.treats.toarray(), network.profiles["Drug", "chemical"]
    x, sd = profile.matrix.toarray(), network.similarities["Disease", "semantic"].values
    treated = np.array([[sd[a > 0][:, b > 0].max(initial=0) for a in y] for b in y])
    graphs = [printed.neighbours(square, 3) for square in (similarity.dense(profile, 14), treated)]
    laplacians = [np.diag(graph.sum(axis=1)) - graph for graph in graphs]

    def objective(values):
        f, g, w = values[:56].reshape(14, 4), values[56:-1].reshape(40, 4), values[-1]
        smooth = np.trace(f.T @ (w**2 * laplacians[0] + (1 - w) ** 2 * laplacians[1]) @ f)
        return ((f - y) ** 2).sum() + smooth + 0.5 * ((x @ g - f) ** 2).sum() + (g.sum(axis=0) ** 2).sum()

    start = np.r_[y.ravel(), np.zeros(160), 0.5]
    best = minimize(objective, start, bounds=[(0, 1)] * len(start), options={"maxfun": 10**5}).x
    scores, _ = fit("lrssl", network, mu=0.5, sparsity=1, neighbours=3, iterations=2000)
    np.testing.assert_allclose(scores, best[:56].reshape(14, 4), atol=5e-4)


def test_the_mean_of_similarities_counts_only_those_that_cover_both_nodes():
    views = {
        "whole": Similarity(np.arange(3), np.full((3, 3), 0.25)),
        "part": Similarity(np.arange(2), np.full((2, 2), 0.75)),
    }
    assert Inputs(planted(drugs=3), {"Drug": views}, False).mean("Drug")[0].tolist() == [1, 0.5, 0.25]


@pytest.mark.parametrize("name", NAMES)
def test_a_similarity_that_is_left_out_is_as_good_as_absent(name):
    absent = replace(NETWORK, profiles={})
    scores, context = fit(name, without="chemical")
    np.testing.assert_array_equal(scores, fit(name, absent, without="")[0])
    assert (scores != fit(name, without="")[0]).any()
    assert "drug.chemical" not in context.details["similarities"]
    with pytest.raises(InputError, match=r"no similarity 'smell'.*drug\.chemical"):
        fit(name, without="smell")


@pytest.mark.parametrize("name", NAMES)
def test_a_missing_similarity_is_named_with_how_to_load_it(name):
    with pytest.raises(ModelError, match=r"similarity of diseases.*disease_similarity_KIND"):
        fit(name, without="semantic,gene")


@pytest.mark.parametrize("name", NAMES)
def test_a_large_graph_is_refused_before_any_work(name):
    table = pd.DataFrame({"name": ""}, index=range(100_000))
    edge = csr_array(([1.0], ([0], [0])), shape=(100_000, 100_000))
    network = Network(dict.fromkeys(NETWORK.nodes, table), dict.fromkeys(NETWORK.edges, edge))
    with pytest.raises(ModelError, match=r"may need [\d,.]+ GiB.*ranker or emp-svd"):
        fit(name, network, without="")

"""What the ranker learns from, what it cannot see, and what it refuses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score
from support.networks import planted

import graphrepo
from graphrepo import loaders
from graphrepo.errors import InputError, ModelError
from graphrepo.models.base import Context
from graphrepo.models.ranker.evidence import Graph
from graphrepo.models.ranker.model import Ranker
from graphrepo.models.ranker.planes import Pairs
from graphrepo.network import Profile, Similarity, View
from graphrepo.schema import BINDS, CAUSES, DRUG, INTERACTS, PALLIATES, PROTEIN, TREATS, Relation
from graphrepo.sources.merge import network_of

FULL = planted(drugs=80, diseases=50)
BARE = planted(drugs=80, diseases=50, similarities=False)
BARE = replace(BARE, edges={**BARE.edges, BINDS: csr_array((80, 50)), CAUSES: csr_array((50, 50))})


def scores(network, jobs=1, **chosen):
    return Ranker(**chosen).fit(network, Context(np.random.default_rng(0), jobs=jobs)).score()


def same_group(rows, columns):
    return np.equal.outer(np.arange(rows) % 5, np.arange(columns) % 5).astype(float)


def with_edges(network, edges):
    return replace(network, edges={**network.edges, **{r: csr_array(m) for r, m in edges.items()}})


def through_proteins(bridge):
    """No two drugs share a target, and no target is a disease's protein: only the bridge joins them."""
    proteins = pd.DataFrame(index=range(130))
    network = replace(BARE, nodes={**BARE.nodes, PROTEIN: proteins})
    return with_edges(network, {BINDS: np.eye(80, 130), CAUSES: np.eye(130, 50, -80), **bridge})


CLASSES = replace(BARE, nodes={**BARE.nodes, "Class": pd.DataFrame(index=range(5))})
SOLE_CLUES = {
    "nothing": BARE,
    "similarity": replace(
        BARE, similarities={View(DRUG, "x"): Similarity(np.arange(80), same_group(80, 80))}
    ),
    "profile": replace(
        BARE, profiles={View(DRUG, "x"): Profile(csr_array(same_group(80, 9)), pd.RangeIndex(9))}
    ),
    "any edge type": with_edges(CLASSES, {Relation("Class", "HOLDS", DRUG): same_group(5, 80)}),
    "edges among drugs": with_edges(
        BARE, {Relation(DRUG, "LIKE", DRUG, True): same_group(80, 80) - np.eye(80)}
    ),
    "interacting proteins": through_proteins({INTERACTS: same_group(130, 130) - np.eye(130)}),
    "similar proteins": replace(
        through_proteins({}),
        similarities={
            View(PROTEIN, "x"): Similarity(np.arange(130), same_group(130, 130) * np.linspace(0.5, 1, 130))
        },
    ),
}


@pytest.mark.parametrize("clue", SOLE_CLUES)
def test_any_one_input_is_enough_to_place_new_drugs(clue):
    known = BARE.treats.toarray()
    found = scores(SOLE_CLUES[clue].hiding(*known[:15].nonzero()))
    auc = roc_auc_score(known[:15].ravel(), found[:15].ravel())
    assert auc < 0.6 if clue == "nothing" else auc > 0.8


@pytest.mark.parametrize("large", [False, True])
def test_one_fit_ranks_new_drugs_new_diseases_and_their_pairs(large):
    known = FULL.treats.toarray()
    new = (np.arange(80) < 15)[:, None] | (np.arange(50) < 10)
    found = scores(FULL.hiding(*new.nonzero()), large=large)
    for part in (np.s_[:15, 10:], np.s_[15:, :10], np.s_[:15, :10]):
        assert roc_auc_score(known[part].ravel(), found[part].ravel()) > 0.8


@pytest.mark.parametrize("large", [False, True])
def test_evidence_does_not_depend_on_where_the_hidden_treatments_are(large):
    drugs, diseases = FULL.treats.nonzero()
    visible = FULL.hiding(drugs[::7], diseases[::7])
    moved = visible.treats.toarray()
    moved[drugs[::7], np.roll(diseases[::7], 3)] = 1
    pairs = Pairs(*np.ones((80, 50)).nonzero())
    first, second = (
        Graph(network, (), large, 1).evidence(visible.treats.astype(np.float32)).at(pairs, 1).features()
        for network in (FULL, with_edges(FULL, {TREATS: moved}))
    )
    np.testing.assert_array_equal(first, second)


def test_another_edge_between_a_treating_pair_changes_no_score():
    np.testing.assert_array_equal(scores(with_edges(FULL, {PALLIATES: FULL.treats})), scores(FULL))


def test_the_large_path_gives_the_same_scores_on_one_core_and_two(monkeypatch):
    monkeypatch.setattr("graphrepo.models.ranker.sparse._BLOCK_CELLS", 1500)
    np.testing.assert_array_equal(*(scores(FULL, jobs, large=True, candidates=8) for jobs in (1, 2)))


def test_a_kind_that_is_left_out_is_as_if_absent():
    np.testing.assert_array_equal(
        scores(FULL, without=("Drug.chemical",)), scores(replace(FULL, profiles={}))
    )
    with pytest.raises(InputError, match=r"'chemcal'.*chemical, target"):
        scores(FULL, without=("chemcal",))


def test_a_graph_too_small_to_rehearse_on_is_refused_with_what_it_needs():
    drugs, diseases = FULL.treats.nonzero()
    with pytest.raises(ModelError, match=r"at least 50 .* This graph has 49,.*--model mbirw"):
        scores(FULL.hiding(drugs[49:], diseases[49:]))


@settings(max_examples=6, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["matching", "star", "nearly full"]), st.booleans(), st.booleans(), st.integers(1, 3))
def test_odd_graphs_get_finite_figures(shape, large, similarities, members):
    known = np.zeros((55, 52))
    if shape == "matching":
        known[:50, :50] = np.eye(50)
    elif shape == "star":
        known[0, :40] = known[:11, 0] = 1
    else:
        known[:50] = 1 - np.eye(50, 52)
    network = with_edges(planted(55, 52, similarities=similarities), {TREATS: known})
    model = Ranker(members=members, large=large, candidates=3)
    scorer = model.fit(network, Context(np.random.default_rng(0), for_users=True))
    pairs = np.ones_like(known).nonzero()
    for figures in (scorer.score(), scorer.describe(*pairs).astype(float), scorer.shares(*pairs)):
        assert np.isfinite(figures).all(axis=None)


def test_accuracy_on_fdataset_and_what_the_large_path_loses(shared_data):
    network = network_of(loaders.read("fdataset", [shared_data / "fdataset"]))
    models = {"whole": Ranker(), "large": Ranker(large=True)}
    found = graphrepo.evaluate(models, network=network, first=1, jobs=1).set_index("model")
    assert found.loc["whole", "auc"] > 0.95
    assert found.loc["whole", "aupr"] > 0.35
    # One fold is noisier than the mean of five, which the docs give.
    assert found.loc["large", "aupr"] > found.loc["whole", "aupr"] - 0.025


def test_new_nodes_do_not_crowd_the_top_where_most_nodes_have_no_treatment(shared_data):
    network = network_of(loaders.read("hetionet", [shared_data / "hetionet"]))
    train = network.hiding(*(side[::5] for side in network.treats.nonzero()))
    known = train.treats.toarray()
    top = np.argsort(np.where(known, np.inf, -scores(train)), axis=None)[:100]
    new = ~np.outer(known.any(axis=1), known.any(axis=0))
    assert new.mean() > 0.8
    assert network.treats.toarray().flat[top].mean() > 0.25

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from support.networks import planted

from graphrepo.errors import InputError
from graphrepo.evaluation.protocols import PROTOCOLS, make_splits, protocol_named
from graphrepo.models.base import ALL
from graphrepo.schema import PALLIATES, TRIALLED

NETWORK = planted()
KNOWN = NETWORK.treats.toarray() > 0


def folds(name, network=NETWORK, seed=0, **options):
    """Each fold's positives and negatives, as dense masks."""
    splits = make_splits(network, protocol_named(name, **options), seed)
    positives = np.array([split.positives.toarray() > 0 for split in splits])
    return positives, np.array([split.negatives_in(network.treats, ALL, ALL) for split in splits])


@pytest.mark.parametrize("name", PROTOCOLS)
def test_each_treatment_is_held_out_once_and_is_never_a_negative(name):
    positives, negatives = folds(name)
    assert len(positives) == (10 if name == "fold-negatives" else 5)
    assert (positives.sum(axis=0) == KNOWN).all()
    assert negatives.any(axis=(1, 2)).all()
    assert not (negatives & KNOWN).any()


@pytest.mark.parametrize("name", PROTOCOLS)
def test_the_seed_fixes_the_folds(name):
    np.testing.assert_array_equal(folds(name, seed=3), folds(name, seed=3))
    assert (folds(name, seed=3)[0] != folds(name, seed=4)[0]).any()


@pytest.mark.parametrize("name", PROTOCOLS)
def test_training_keeps_the_other_treatments_and_nothing_that_restates_a_held_out_one(name):
    network = replace(NETWORK, edges={**NETWORK.edges, PALLIATES: NETWORK.treats, TRIALLED: NETWORK.treats})
    for split in make_splits(network, protocol_named(name), 0):
        train, rest = split.training(network), KNOWN & (split.positives.toarray() == 0)
        assert TRIALLED not in train.edges
        assert (train.treats.toarray() == rest).all()
        assert (train.edges[PALLIATES].toarray() == rest).all()


@pytest.mark.parametrize("name", ["all-pairs", "per-drug"])
def test_every_unknown_pair_is_a_negative(name):
    assert (folds(name)[1] == ~KNOWN).all()


@pytest.mark.parametrize("kind", ["random", "reliable"])
def test_balanced_draws_as_many_negatives_and_none_twice(kind):
    positives, negatives = folds("balanced", negatives=kind)
    assert (positives.sum(axis=(1, 2)) == negatives.sum(axis=(1, 2))).all()
    assert negatives.sum(axis=0).max() == 1
    share_a_protein = NETWORK.binds.toarray() @ NETWORK.causes.toarray() > 0
    assert (negatives & share_a_protein).any() == (kind == "random")


def test_fold_negatives_deals_out_the_unknown_pairs_whatever_the_blocks():
    negatives = folds("fold-negatives")[1]
    assert (negatives.sum(axis=0) == ~KNOWN).all()
    np.testing.assert_allclose(negatives.sum(axis=(1, 2)), (~KNOWN).sum() / 10, rtol=0.25)
    split = make_splits(NETWORK, protocol_named("fold-negatives"), 0)[2]
    assert (split.negatives_in(NETWORK.treats, slice(7, 19), slice(3, 9)) == negatives[2, 7:19, 3:9]).all()


@pytest.mark.parametrize(("name", "axis"), [("new-drugs", 1), ("new-diseases", 0)])
def test_a_new_node_keeps_no_link_to_the_other_side(name, axis):
    network = replace(NETWORK, edges={**NETWORK.edges, PALLIATES: csr_array(~KNOWN * 1.0)})
    for split in make_splits(network, protocol_named(name), 0):
        held, train = split.positives.sum(axis=axis) > 0, split.training(network)
        assert (((train.treats + train.edges[PALLIATES]).sum(axis=axis) == 0) == held).all()
        assert (split.negatives_in(network.treats, ALL, ALL).any(axis=axis) == held).all()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("leave-one-out", {}, "Choose from: all-pairs"),
        ("all-pairs", {"folds": 1}, "at least 2 folds"),
        ("new-diseases", {"folds": 46}, "as many diseases"),
        ("all-pairs", {"negatives": "reliable"}, "Only the balanced"),
    ],
)
def test_impossible_splits_are_refused(name, options, message):
    with pytest.raises(InputError, match=message):
        folds(name, **options)

"""What holds for every model in the registry."""

import io
import json
from dataclasses import fields, replace
from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score
from support.networks import planted

from graphrepo.errors import GraphRepoError
from graphrepo.models import MODELS, build, model_class
from graphrepo.models.base import Context
from graphrepo.schema import TREATS

NETWORK = planted(drugs=70)
HIDDEN = tuple(side[::5] for side in NETWORK.treats.nonzero())
TRAIN = NETWORK.hiding(*HIDDEN)
# SCMFDD's published smoothness flattens a graph this small.
SETTINGS = {"emp-svd": {"trees": 8}, "scmfdd": {"smoothness": 0.5}}

pytestmark = pytest.mark.parametrize("name", MODELS)


def fit(name, network=TRAIN, jobs=1):
    context = Context(np.random.default_rng(3), jobs=jobs)
    return build(name, SETTINGS.get(name)).fit(network, context), context


fitted = cache(fit)


def test_scores_are_finite_and_the_callers_own(name):
    scorer, _ = fitted(name)
    scores = scorer.score()
    assert scores.shape == (70, 45)
    scores[:] = np.nan
    assert np.isfinite(scorer.score()).all()


@pytest.mark.parametrize(
    "block", [np.s_[3:69, :], np.s_[:, 7:8], np.s_[69:200, 40:], np.s_[0:1, 0:45]], ids=str
)
def test_a_block_equals_that_part_of_the_whole(name, block):
    scorer, _ = fitted(name)
    np.testing.assert_array_equal(scorer.score(*block), scorer.score()[block])


def test_kept_arrays_give_the_same_scores_without_pickle(name):
    scorer, context = fitted(name)
    file = io.BytesIO()
    np.savez(file, **scorer.arrays())
    file.seek(0)
    again = type(scorer).from_arrays(dict(np.load(file, allow_pickle=False)))
    np.testing.assert_array_equal(again.score(), scorer.score())
    json.dumps(context.details, allow_nan=False)


def test_one_seed_gives_the_same_scores_on_one_core_and_two(name):
    np.testing.assert_array_equal(fit(name, jobs=2)[0].score(), fitted(name)[0].score())


def test_fitting_leaves_the_network_as_it_was(name):
    fitted(name)
    untouched = planted(drugs=70).hiding(*HIDDEN)
    assert TRAIN.fingerprint() == untouched.fingerprint()
    assert all((TRAIN.edges[relation] != matrix).nnz == 0 for relation, matrix in untouched.edges.items())


def test_planted_structure_is_found_by_all_but_degree(name):
    unknown = TRAIN.treats.toarray() == 0
    auc = roc_auc_score(NETWORK.treats.toarray()[unknown], fitted(name)[0].score()[unknown])
    assert (auc > 0.75) == (name != "degree")


@pytest.mark.parametrize(
    "treats",
    [np.zeros((6, 4)), np.ones((6, 4)), np.eye(6, 4), np.eye(1), np.eye(1, 30), np.tri(30, 1, -12)],
    ids=["none", "all", "unshared", "one pair", "one drug", "one disease"],
)
def test_a_degenerate_graph_is_scored_or_refused_plainly(name, treats):
    network = planted(*treats.shape, groups=1)
    network = replace(network, edges={**network.edges, TREATS: csr_array(treats)})
    try:
        scores = fit(name, network)[0].score()
    except GraphRepoError as error:
        assert str(error).endswith(".")
    else:
        assert scores.shape == treats.shape
        assert np.isfinite(scores).all()


def test_numbers_out_of_range_are_refused(name):
    numeric = [entry.name for entry in fields(model_class(name)) if type(entry.default) in (int, float)]
    assert numeric
    for setting in numeric:
        for value in ("-1", "nan", "inf", "many"):
            with pytest.raises(GraphRepoError, match=setting):
                build(name, {setting: value})


def test_the_command_lists_defaults_that_set_reads_back(name, cli):
    assert name in [row["model"] for row in json.loads(cli("models", "--format", "json").stdout)]
    rows = json.loads(cli("models", name, "--format", "json").stdout)
    assert all(row["meaning"] for row in rows)
    assert build(name, {row["setting"]: row["default"] for row in rows}) == build(name)

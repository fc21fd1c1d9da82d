"""The figures beside a score mean what they say."""

import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import rankdata
from support.networks import planted

from graphrepo.models.base import Context, Rehearsed
from graphrepo.models.ranker.model import Ranker
from graphrepo.network import Profile, View
from graphrepo.schema import BINDS, DRUG

WHOLE = planted(drugs=100, diseases=60)
HIDDEN = tuple(side[::10] for side in WHOLE.treats.nonzero())
# Nothing at all is known of drug 0.
KEPT = (np.arange(100) > 0)[:, None]
TRAIN = WHOLE.hiding(*HIDDEN).hiding(np.zeros(60), np.arange(60))
CHEMICAL = WHOLE.profiles[View(DRUG, "chemical")]
TRAIN = replace(
    TRAIN,
    edges={**TRAIN.edges, BINDS: csr_array(TRAIN.binds.toarray() * KEPT)},
    profiles={
        View(DRUG, "chemical"): Profile(csr_array(CHEMICAL.matrix.toarray() * KEPT), CHEMICAL.features)
    },
)
UNKNOWN = (TRAIN.treats.toarray() == 0).nonzero()

both_paths = pytest.mark.parametrize("large", [False, True])


def fit(network, large=False, for_users=True):
    context = Context(np.random.default_rng(0), for_users=for_users)
    return Ranker(large=large, candidates=15).fit(network, context), context


@cache
def fitted(large):
    scorer, context = fit(TRAIN, large)
    return type(scorer).from_arrays(scorer.arrays()), context


def test_evaluation_measures_the_scores_that_users_get():
    plain, _ = fit(TRAIN, for_users=False)
    assert isinstance(fitted(False)[0], Rehearsed) and not isinstance(plain, Rehearsed)
    np.testing.assert_array_equal(plain.score(), fitted(False)[0].score())


@both_paths
def test_hit_rates_foretell_how_often_treatments_held_out_from_the_fit_turn_up(large):
    scorer, context = fitted(large)
    rates, hits = scorer.describe(*UNKNOWN)["hit_rate"].to_numpy(), WHOLE.treats.toarray()[UNKNOWN]
    assert (np.diff(rates[np.argsort(scorer.score()[UNKNOWN])]) > -1e-6).all()
    top = np.argsort(-rates)[:600]
    assert rates[top].mean() == pytest.approx(hits[top].mean(), rel=0.3)
    assert np.median(rates) < rates[top].mean() / 10
    bands = pd.DataFrame(context.details["reliability"])
    assert bands["score"].is_monotonic_increasing
    assert bands["expected"] @ bands["pairs"] == pytest.approx(bands["observed"] @ bands["pairs"], rel=0.3)
    assert not context.notes


def test_random_treatments_get_no_confidence_and_a_note():
    network = planted(drugs=100, diseases=60, random_treatments=True)
    scorer, context = fit(network)
    unknown = (network.treats.toarray() == 0).nonzero()
    by_chance = network.treats.nnz / 10 / len(unknown[0])
    assert scorer.describe(*unknown)["hit_rate"].max() < 2 * by_chance
    assert "little better than" in context.notes[0]


@both_paths
def test_shares_add_up_to_the_score_and_credit_no_absent_evidence(large):
    scorer, _ = fitted(large)
    shares = scorer.shares(*UNKNOWN)
    np.testing.assert_allclose(shares.sum(axis=1), scorer.score()[UNKNOWN], atol=1e-4)
    # One baseline for the candidates, and one for the pairs that the screen passed over.
    assert (np.diff(np.sort(shares["baseline"])) > 0.02).sum() == large
    no_protein = (TRAIN.binds @ TRAIN.causes).toarray()[UNKNOWN] == 0
    assert not shares["shared proteins"][no_protein].any()
    assert shares["shared proteins"][~no_protein].any()
    assert not shares.drop(columns=["popularity", "baseline"])[UNKNOWN[0] == 0].any(axis=None)


@both_paths
def test_rank_bounds_hold_the_rank_and_evidence_is_thin_where_there_is_none(large):
    scorer, _ = fitted(large)
    ranks = rankdata(np.where(TRAIN.treats.toarray(), np.inf, -scorer.score()), "min", axis=0)[UNKNOWN]
    figures = scorer.describe(*UNKNOWN)
    top = ranks <= 5 if large else ranks > 0
    assert ((figures["rank_low"] <= ranks) & (ranks <= figures["rank_high"]))[top].all()
    assert (figures["rank_low"] < figures["rank_high"]).mean() > 0.9
    assert figures["thin_evidence"][UNKNOWN[0] == 0].all()
    assert not figures["thin_evidence"][ranks == 1].any()


@both_paths
def test_excess_takes_away_what_depends_on_degrees_alone(large):
    scorer, _ = fitted(large)
    np.testing.assert_allclose(scorer.describe(*UNKNOWN)["excess"], scorer.excess()[UNKNOWN], atol=1e-4)
    taken = (scorer.score() - scorer.excess())[UNKNOWN]
    degrees = [TRAIN.treats.sum(axis=1)[UNKNOWN[0]], TRAIN.treats.sum(axis=0)[UNKNOWN[1]]]
    assert pd.Series(taken).groupby(degrees).std().max() < 1e-6 < taken.std()


@both_paths
def test_blocks_and_no_pairs_at_all(large):
    scorer, _ = fitted(large)
    for block in (np.s_[7:8, :], np.s_[:, 7:8], np.s_[90:200, 3:20]):
        np.testing.assert_allclose(scorer.excess(*block), scorer.excess()[block], atol=1e-5)
    assert scorer.describe([], []).empty and scorer.shares([], []).empty


def test_a_kept_scorer_imports_no_slow_library():
    code = "import sys, graphrepo.models.ranker.scorer; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "scipy.linalg", "scipy.optimize"} & set(loaded.split())

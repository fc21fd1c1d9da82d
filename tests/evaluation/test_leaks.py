"""The two tests that catch most leaks, on every model of the registry."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd
import pytest
from support.networks import planted

import graphrepo
from graphrepo.evaluation.protocols import PROTOCOLS
from graphrepo.models import MODELS, build, model_class
from graphrepo.models.scorers import MatrixScorer
from graphrepo.network import adjacency
from graphrepo.schema import PALLIATES, TREATS, TRIALLED

# Two folds of these hold out about 450 pairs, which puts .55 over three standard errors from .5.
RANDOM = planted(drugs=100, diseases=50, seed=11, random_treatments=True)
QUICK = {"trees": 16}


def quick(name):
    offered = {field.name for field in fields(model_class(name))}
    return build(name, {setting: value for setting, value in QUICK.items() if setting in offered})


class Watched:
    """Keeps every score of every fit."""

    def __init__(self, model):
        self.model, self.scores = model, []

    def fit(self, train, context):
        scorer = self.model.fit(train, context)
        self.scores.append(scorer.score())
        return scorer


@dataclass
class Remembering:
    """Scores whatever edges it finds between drugs and diseases, or those of a network that it kept."""

    kept: object = None

    def fit(self, train, context):
        edges = (self.kept or train).edges
        return MatrixScorer(sum(m.toarray() for r, m in edges.items() if r.is_flag or r == TREATS))


@pytest.mark.parametrize("name", MODELS)
def test_random_treatments_cannot_be_predicted(name):
    result = graphrepo.evaluate({name: quick(name)}, network=RANDOM, folds=2, jobs=1)
    assert 0.4 < result["auc"][0] < 0.55


@pytest.mark.parametrize("name", MODELS)
def test_which_pairs_are_held_out_changes_no_score(name):
    base, model = planted(drugs=40, diseases=30), Watched(quick(name))
    unknown = np.argwhere(base.treats.toarray() == 0)
    held_out = []
    for seed in (1, 2):
        drugs, diseases = np.random.default_rng(seed).permutation(unknown)[: 20 * seed].T
        added = adjacency(drugs, diseases, base.treats.shape)
        network = replace(base, edges={**base.edges, TREATS: base.treats + added, TRIALLED: added})
        fold = pd.DataFrame({"drug": base.drugs[drugs], "disease": base.diseases[diseases], "fold": 1})
        result = graphrepo.evaluate({name: model}, network=network, given_folds=fold, jobs=1)
        held_out.append(result.per_fold["positives"][0])
    assert held_out == [20, 40]
    np.testing.assert_array_equal(*model.scores)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_only_a_model_that_smuggles_the_answers_in_finds_them(protocol):
    network = replace(RANDOM, edges={**RANDOM.edges, PALLIATES: RANDOM.treats, TRIALLED: RANDOM.treats})
    models = {"honest": Remembering(), "smuggler": Remembering(network)}
    assert graphrepo.evaluate(models, protocol, network=network, first=2)["auc"][:2].tolist() == [0.5, 1]

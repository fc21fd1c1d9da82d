"""The evidence shown for the top 20 candidates on the EMP-SVD data is real, and the model relies on it."""

from dataclasses import replace
from itertools import pairwise, zip_longest

import numpy as np
import pandas as pd
import pytest

import graphrepo
from graphrepo import loaders, models
from graphrepo.explanation import Evidence
from graphrepo.models.base import Context
from graphrepo.sources.merge import network_of


@pytest.fixture(scope="module")
def network(shared_data):
    return network_of(loaders.read("emp-svd", [shared_data / "emp-svd"]))


@pytest.fixture(scope="module")
def top(network):
    """The drugs, diseases and scores of the ranker's best 20."""
    scores = scores_without(network, [])
    scores[network.treats.nonzero()] = -np.inf
    best = np.unravel_index(np.argsort(-scores, axis=None)[:20], scores.shape)
    return *best, scores[best]


def edges_in_the_files(folder):
    drugs, diseases, proteins = (
        pd.read_csv(folder / f"{name}List.txt", sep="\t", dtype=str).iloc[:, 0].to_numpy()
        for name in ("drug", "disease", "protein")
    )
    files = {
        "drugDisease": (drugs, diseases),
        "drugProtein": (drugs, proteins),
        "diseaseProtein": (diseases, proteins),
    }
    return {
        frozenset((rows[row], columns[column]))
        for name, (rows, columns) in files.items()
        for row, column in np.argwhere(np.loadtxt(folder / f"{name}Interaction.txt"))
    }


def test_every_path_shown_is_in_the_authors_files(network, top, shared_data):
    edges = edges_in_the_files(shared_data / "emp-svd")
    run = graphrepo.fit(network, "degree", jobs=1)  # Paths are the same for every model.
    for pair in zip(network.drugs[top[0]], network.diseases[top[1]], strict=True):
        paths = graphrepo.explain(*pair, run=run)["nodes"]
        assert len(paths)
        for nodes in paths:
            assert (nodes[0], nodes[-1]) == pair
            assert all(frozenset(ends) in edges for ends in pairwise(nodes))


def removals(network, drugs, diseases, rng):
    """The edges of each pair's strongest evidence, and as many from its other evidence, drawn at random."""
    chains = list(Evidence(network, drugs, diseases, keep=10_000).chains())
    by_pair = [[chain for chain in chains if chain.pair == pair] for pair in range(len(drugs))]
    strongest = {edge for own in by_pair for edge in own[0].edges()}
    spares = [
        [e for at in rng.permutation(len(own)) for e in own[at].edges() if e not in strongest]
        for own in by_pair
    ]
    in_turn = dict.fromkeys(edge for edges in zip_longest(*spares) for edge in edges if edge)
    other = list(in_turn)[: len(strongest)]
    assert len(other) == len(strongest)
    return strongest, other


def scores_without(network, edges):
    matrices = {relation: matrix.copy() for relation, matrix in network.edges.items()}
    for relation, head, tail in edges:
        matrices[relation][head, tail] = 0
        matrices[relation].eliminate_zeros()
    scorer = models.build("ranker").fit(replace(network, edges=matrices), Context(np.random.default_rng(0)))
    return scorer.score()


def test_removing_the_strongest_evidence_lowers_the_score_most(network, top):
    drugs, diseases, scores = top
    removed = removals(network, drugs, diseases, np.random.default_rng(0))
    strongest, other = (scores - scores_without(network, edges)[drugs, diseases] for edges in removed)
    print(
        f"{len(removed[0])} edges: the mean score falls by {strongest.mean():.2f} against {other.mean():.2f}"
    )
    assert strongest.mean() > max(other.mean(), 0)

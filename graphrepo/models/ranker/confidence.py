"""For each candidate: how stable its rank is, and whether its evidence is thin."""

import numpy as np

from graphrepo.models.ranker.evidence import Evidence, Graph
from graphrepo.models.ranker.panel import Panel
from graphrepo.models.ranker.planes import Pairs
from graphrepo.models.ranker.rehearsal import FOLDS, Round
from graphrepo.models.ranker.sparse import Mask
from graphrepo.network import Floats, Positions

_ENOUGH_SUPPORT = 2


def rank_bounds(graph: Graph, rounds: list[Round], panel: Panel, pairs: Pairs, scores: Floats) -> Positions:
    """The best and worst place of each drug for its disease.

    A resample leaves out one round's treatments, and is scored by a single member of each committee.
    """
    known = graph.treats[pairs.drugs, pairs.diseases] > 0
    best = worst = _ranks(pairs, scores, known)
    for start, played in enumerate(rounds[:FOLDS]):
        table = graph.evidence(played.visible(graph.treats)).at(pairs, panel.jobs)
        for number in range(start, FOLDS, len(rounds)):
            ranks = _ranks(pairs, panel.member(number).scores(table), known)
            best, worst = np.minimum(best, ranks), np.maximum(worst, ranks)
        del table
    return np.column_stack([best, worst]).astype(np.min_scalar_type(graph.treats.shape[0] + 1))


def thin(evidence: Evidence, pairs: Pairs) -> Mask:
    return np.sum([plane.at(pairs) for plane in evidence.support()], axis=0) < _ENOUGH_SUPPORT


def _ranks(pairs: Pairs, scores: Floats, known: Mask) -> Positions:
    """One more than the number of the disease's unknown pairs that come first."""
    order = np.argsort(pairs.diseases * (np.ptp(scores) + 1.0).item() - scores, kind="stable")
    unknown, diseases = ~known[order], pairs.diseases[order]
    ahead = unknown.cumsum() - unknown
    ranks = np.empty(len(order), int)
    ranks[order] = ahead - ahead[np.searchsorted(diseases, diseases)] + 1
    return ranks

"""ClusterONE, at its defaults: Nepusz, Yu and Paccanaro, Nature Methods 9:471, 2012.

A group's cohesiveness is its inner weight over its inner and boundary weight plus a penalty per member.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from graphrepo.network import Floats, Positions

_PENALTY, _MAX_OVERLAP, _MIN_SIZE, _MIN_DENSITY = 2, 0.8, 3, 0.3


class Cluster(NamedTuple):
    members: Positions
    cohesiveness: float
    p_value: float
    """Of the members' inner weights exceeding their outer ones, by a one-sided Mann-Whitney test."""


def clusters(weights: Floats) -> list[Cluster]:
    """`weights` is symmetric with a zero diagonal. Clusters may overlap."""
    from scipy.stats import mannwhitneyu

    totals = weights.sum(axis=1)
    groups, used = [], totals == 0
    for seed in np.argsort(-np.count_nonzero(weights, axis=1), kind="stable"):
        if not used[seed]:
            groups.append(_grow(weights, totals, seed))
            used |= groups[-1]
    found = []
    for members in _merged(groups):
        inner, size = weights[np.ix_(members, members)].sum(axis=1), len(members)
        if size >= _MIN_SIZE and inner.sum() >= _MIN_DENSITY * size * (size - 1):
            cohesiveness = _cohesiveness(inner.sum() / 2, totals[members].sum() + _PENALTY * size)
            test = mannwhitneyu(inner, totals[members] - inner, alternative="greater", method="asymptotic")
            found.append(Cluster(members, float(cohesiveness), test.pvalue))
    return found


def _cohesiveness(inner: Floats, cost: Floats) -> Floats:
    """`cost` sums the members' weights and penalties, and so counts each inner edge twice."""
    return inner / np.maximum(cost - inner, _PENALTY)


def _grow(weights: Floats, totals: Floats, seed: int) -> NDArray[np.bool_]:
    """Adds or drops whichever node raises cohesiveness most, until none does."""
    signs = np.ones(len(weights))
    signs[seed] = -1
    links, inner, cost, reached = weights[seed].copy(), 0.0, totals[seed] + _PENALTY, 0.0
    while True:
        inners, costs = inner + signs * links, cost + signs * (totals + _PENALTY)
        options = _cohesiveness(inners, costs)
        node = options.argmax()
        if options[node] <= reached:
            return signs < 0
        inner, cost, reached = inners[node], costs[node], options[node]
        links += signs[node] * weights[node]
        signs[node] *= -1


def _merged(groups: list[NDArray[np.bool_]]) -> list[Positions]:
    if not groups:
        return []
    members = csr_array(np.array(groups), dtype=float)
    sizes = members.sum(axis=1)
    overlap = (members @ members.T).toarray() ** 2 / np.outer(sizes, sizes)
    number, labels = connected_components(overlap >= _MAX_OVERLAP)
    return [np.unique(members[labels == label].indices) for label in range(number)]

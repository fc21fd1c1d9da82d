"""Degree-weighted counts: each instance of a meta-path counts for less, the larger the hubs it crosses.

An edge weighs (degree of one end × degree of the other) ** -damping, with degrees taken within its
relation, and an instance weighs the product of its edges (Himmelstein and Baranzini 2015).
"""

from functools import reduce
from itertools import pairwise
from operator import matmul

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from graphrepo.errors import InputError
from graphrepo.metapaths import MetaPath
from graphrepo.network import Network

MAX_STEPS_WITH_REPEATS = 3


def damped(matrix: csr_array, damping: float) -> csr_array:
    rows, columns = (np.maximum(matrix.sum(axis=axis), 1) ** -damping for axis in (1, 0))
    weights = np.repeat(rows, np.diff(matrix.indptr)) * columns[matrix.indices]
    return csr_array((matrix.data * weights, matrix.indices, matrix.indptr), shape=matrix.shape)


def path_counts(
    network: Network,
    path: MetaPath,
    damping: float = 0.0,
    walks: bool = True,
    starts: slice = slice(None),
    ends: slice = slice(None),
) -> csr_array:
    """With `walks` false, instances that visit a node twice are left out, as in Project Rephetio."""
    steps = path.matrices(network)
    weighted = [damped(step, damping) for step in steps] if damping else steps
    types = [path.steps[0].start, *(step.end for step in path.steps)]
    chain = [weighted[0][starts], *weighted[1:]]
    counts = _product([*chain[:-1], chain[-1][:, ends]])
    if walks or not _can_return(types):
        return counts
    if len(steps) > MAX_STEPS_WITH_REPEATS:
        raise InputError(
            f"{path} can visit a node twice, and such visits are left out for up to "
            f"{MAX_STEPS_WITH_REPEATS} steps only. Count walks, or choose a shorter meta-path."
        )
    counts = _without_returns(counts, weighted, types, starts, ends)
    # Subtraction leaves rounding dust where every walk returned.
    counts.data[counts.data < 1e-9 * np.prod([step.data.min(initial=1) for step in weighted])] = 0
    counts.eliminate_zeros()
    return counts


def _can_return(types: list[str]) -> bool:
    """Neighbours always differ, as a network has no loops."""
    return any(here in types[place + 2 :] for place, here in enumerate(types))


def _product(steps: list[csr_array]) -> csr_array:
    """Multiply the cheapest neighbours first; their cost is the number of two-step walks."""
    while len(steps) > 2:
        costs = [
            np.bincount(left.indices, minlength=left.shape[1]) @ np.diff(right.indptr)
            for left, right in pairwise(steps)
        ]
        at = int(np.argmin(costs))
        steps = [*steps[:at], steps[at] @ steps[at + 1], *steps[at + 2 :]]
    return reduce(matmul, steps)


def _without_returns(
    counts: csr_array, steps: list[csr_array], types: list[str], starts: slice, ends: slice
) -> csr_array:
    """Inclusion and exclusion over the places at which a walk a-b-c-d can return: a=c, b=d and a=d."""
    if len(steps) == 3:
        first, middle, last = steps
        if types[0] == types[2]:
            counts = counts - (diags_array(first.multiply(middle.T).sum(axis=1)) @ last).tocsr()[starts, ends]
        if types[1] == types[3]:
            counts = counts - (first @ diags_array(middle.multiply(last.T).sum(axis=1)))[starts, ends]
        if types[:2] == types[2:]:
            counts = counts + first.multiply(middle.T).multiply(last)[starts, ends]
    if types[0] == types[-1]:
        counts = counts - counts.multiply(eye_array(steps[0].shape[0], format="csr")[starts, ends])
    return csr_array(counts)

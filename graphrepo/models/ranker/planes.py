"""A plane is one kind of evidence for every pair: a product of two factors, read a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csc_array, csr_array, issparse

from graphrepo.models.base import ALL
from graphrepo.models.ranker.sparse import row_blocks
from graphrepo.network import Floats, Positions

Factor: TypeAlias = csr_array | csc_array | Floats

# How many times as long one step takes in sparse matrices as in a dense array.
_SPARSE_LOOK_UP_COST, _SPARSE_PRODUCT_COST = 10, 20


class Pairs(NamedTuple):
    drugs: Positions
    diseases: Positions


@dataclass(frozen=True)
class Plane:
    """`left @ right`, drugs by diseases. `kind` names the evidence for users."""

    kind: str
    left: Factor
    right: Factor
    curve: Callable[[Floats], Floats] = np.asarray
    tracked: bool = False
    """Whether its mean over each node's known treatments is a feature too."""

    def block(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        left = self.left if drugs == ALL else self.left[drugs]
        found = product(left, self.right if diseases == ALL else self.right[:, diseases])
        return found if isinstance(found, np.ndarray) else found.toarray()

    def flipped(self) -> "Plane":
        return replace(self, left=self.right.T, right=self.left.T)

    def by_rows(self) -> "Plane":
        """The same, laid out for taking many blocks."""
        left, right = (
            csr_array(factor) if issparse(factor) else factor for factor in (self.left, self.right)
        )
        return replace(self, left=left, right=right)

    def at(self, pairs: Pairs) -> Floats:
        """The pairs must be in order of drug."""
        cells = self.left.shape[0] * self.right.shape[1]
        ways = [(self.left, self.right.T, *pairs), (self.right.T, self.left, *pairs[::-1])]
        costs = [_look_ups(*way[:3]) for way in ways]
        return self.curve(
            _matched(*ways[np.argmin(costs)]) if min(costs) < cells / 2 else self._from_blocks(pairs)
        )

    def _from_blocks(self, pairs: Pairs) -> Floats:
        blocks = row_blocks(self.left.shape[0], self.right.shape[1])
        starts = [block.start or 0 for block in blocks]
        ends = [*np.searchsorted(pairs.drugs, starts), len(pairs.drugs)]
        values = np.empty(len(pairs.drugs), np.float32)
        plane = self.by_rows() if len(blocks) > 1 else self
        for block, start, part in zip(blocks, starts, map(slice, ends, ends[1:]), strict=True):
            values[part] = plane.block(block)[pairs.drugs[part] - start, pairs.diseases[part]]
        return values


def product(left: Any, right: Any) -> Factor:
    """With a factor made dense where hubs would make that quicker, and there is room."""
    if not (issparse(left) and issparse(right)) or len(row_blocks(left.shape[0], max(right.shape))) > 4:
        return left @ right
    left, right = left.tocsr(), right.tocsr()
    as_sparse = np.diff(right.indptr)[left.indices].sum() * _SPARSE_PRODUCT_COST
    left_dense = left.shape[0] * (right.nnz + 4 * sum(right.shape))
    right_dense = right.shape[1] * (left.nnz + 2 * right.shape[0]) if _is_dense(right) else np.inf
    if as_sparse < min(left_dense, right_dense):
        return left @ right
    return left.toarray(order="F") @ right if left_dense < right_dense else left @ right.toarray()


def _is_dense(factor: Any) -> bool:
    return not issparse(factor) or len(row_blocks(*factor.shape)) == 1


def _look_ups(listed: Any, other: Any, rows: Positions) -> float:
    """The work of `_matched`, in reads of a dense array."""
    if not issparse(listed):
        return np.inf
    sizes = (
        np.diff(listed.indptr)
        if listed.format == "csr"
        else np.bincount(listed.indices, minlength=listed.shape[0])
    )
    return sizes[rows].sum() * (1 if _is_dense(other) else _SPARSE_LOOK_UP_COST)


def _matched(listed: Any, other: Any, rows: Positions, others: Positions) -> Floats:
    """For few pairs: look up each entry of one factor's row in the other factor."""
    picked = listed.tocsr()[rows]
    if not picked.nnz:
        return np.zeros(len(rows), np.float32)
    if issparse(other):
        other = other.toarray() if _is_dense(other) else other.tocsr().sorted_indices()
    picked.data *= other[np.repeat(others, np.diff(picked.indptr)), picked.indices]
    return picked @ np.ones(picked.shape[1], np.float32)

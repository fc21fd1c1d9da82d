"""A plane is one kind of evidence for every pair. It is a product of two factors, and is never held whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from graphrepo.models.base import ALL
from graphrepo.network import Floats, Positions

Factor = csr_array | NDArray[Any]

_BLOCK_CELLS = 2_000_000


class Pairs(NamedTuple):
    """In order of drug, then of disease."""

    drugs: Positions
    diseases: Positions


@dataclass(frozen=True)
class Plane:
    """`left @ right`, drugs by diseases. `kind` names the evidence for users."""

    kind: str
    left: Factor
    right: Factor
    root: float = 1
    """The power to which values are raised. It turns a sum of high powers into a soft maximum."""

    def block(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        left = self.left if drugs == ALL else self.left[drugs]
        product: Any = left @ (self.right if diseases == ALL else self.right[:, diseases])
        return product.toarray() if issparse(product) else product

    def flipped(self) -> "Plane":
        left, right = (f.T.tocsr() if isinstance(f, csr_array) else f.T for f in (self.right, self.left))
        return Plane(self.kind, left, right, self.root)


class Reading(NamedTuple):
    """A plane at some pairs, and its best value among each drug's and each disease's unknown pairs."""

    values: Floats
    best_of_drug: Floats
    best_of_disease: Floats


def row_blocks(rows: int, columns: int) -> list[slice]:
    step = max(_BLOCK_CELLS // max(columns, 1), 1)
    return (
        [ALL] if rows <= step else [slice(start, min(start + step, rows)) for start in range(0, rows, step)]
    )


def by_block(pairs: Pairs, blocks: Sequence[slice]) -> Iterator[Pairs]:
    """The pairs of each block, with drugs counted from its first row."""
    starts = [block.start or 0 for block in blocks]
    ends = [*np.searchsorted(pairs.drugs, starts), len(pairs.drugs)]
    for start, low, high in zip(starts, ends, ends[1:], strict=False):
        yield Pairs(pairs.drugs[low:high] - start, pairs.diseases[low:high])


class Reader:
    """Reads any plane at the same pairs."""

    def __init__(self, known: csr_array, pairs: Pairs) -> None:
        blocks = row_blocks(*known.shape)
        self._parts = list(
            zip(blocks, by_block(pairs, blocks), by_block(Pairs(*known.nonzero()), blocks), strict=True)
        )

    def __call__(self, plane: Plane) -> Reading:
        values, of_drugs, of_diseases = [], [], np.zeros(1, np.float32)
        for drugs, wanted, known in self._parts:
            block = plane.block(drugs)
            values.append(block[wanted])
            block[known] = 0
            of_drugs.append(block.max(axis=1))
            of_diseases = np.maximum(of_diseases, block.max(axis=0))
        found = np.concatenate(values), np.concatenate(of_drugs), of_diseases
        return Reading(*(part if plane.root == 1 else part**plane.root for part in found))


def strongest(block: Floats, count: int) -> csr_array:
    """Each row's `count` greatest values above 0, greatest first."""
    count = min(count, block.shape[1])
    # Many equal values make a partition slow, and a sparse row is mostly zeros.
    keys = np.where(block > 0, -block, np.arange(block.shape[1], dtype=block.dtype))
    columns = np.argpartition(keys, count - 1, axis=1)[:, :count]
    order = np.lexsort((columns, np.take_along_axis(keys, columns, axis=1)))
    columns = np.take_along_axis(columns, order, axis=1)
    values = np.take_along_axis(block, columns, axis=1)
    kept = values > 0
    starts = np.r_[0, kept.sum(axis=1).cumsum()].astype(np.int32)
    return csr_array(
        (values[kept].astype(np.float32), columns[kept].astype(np.int32), starts), shape=block.shape
    )


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    return csr_array((values.astype(np.float32), matrix.indices.copy(), matrix.indptr), shape=matrix.shape)


def rows_of(matrix: csr_array) -> Positions:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def places_of(matrix: csr_array) -> Positions:
    """The place of each stored value within its row, from 0."""
    return np.arange(matrix.nnz) - matrix.indptr[rows_of(matrix)]


def scaled(matrix: csr_array, rows: Floats | None = None, columns: Floats | None = None) -> csr_array:
    values = matrix.data if rows is None else matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    return with_values(matrix, values if columns is None else values * columns[matrix.indices])


def pruned(left: csr_array, right: csr_array, count: int) -> csr_array:
    """`left @ right`, less all but each row's `count` greatest values."""
    from scipy.sparse import vstack

    plane = Plane("", left, right)
    parts = [strongest(plane.block(rows), count) for rows in row_blocks(left.shape[0], right.shape[1])]
    return vstack(parts, format="csr")

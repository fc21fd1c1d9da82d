"""Small operations on sparse rows. All keep to single precision, and none changes its input."""

from copy import copy

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from graphrepo.models.base import ALL
from graphrepo.network import Floats, Positions

Mask = NDArray[np.bool_]

_BLOCK_CELLS = 2_000_000


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Slices of rows, each small enough to hold dense."""
    step = max(_BLOCK_CELLS // max(columns, 1), 1)
    return [ALL] if rows <= step else [slice(start, start + step) for start in range(0, rows, step)]


def rows_of(matrix: csr_array) -> Positions:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def places_of(matrix: csr_array) -> Positions:
    """The place of each stored value within its row, from 0."""
    return np.arange(matrix.nnz, dtype=np.int32) - np.repeat(matrix.indptr[:-1], np.diff(matrix.indptr))


def with_values(matrix: csr_array, values: ArrayLike) -> csr_array:
    """The same entries in the same order, less those that become 0."""
    # A shallow copy skips the constructor's checks, which take longer than the work on a small graph.
    changed = copy(matrix)
    changed.data = np.array(values, np.float32)
    changed.indices, changed.indptr = matrix.indices.copy(), matrix.indptr.copy()
    changed.eliminate_zeros()
    return changed


def scaled(
    matrix: csr_array, rows: Floats | Mask | None = None, columns: Floats | Mask | None = None
) -> csr_array:
    values = matrix.data if rows is None else matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    return with_values(matrix, values if columns is None else values * columns[matrix.indices])


def as_vote(matrix: csr_array, weights: Floats, doubt: float) -> csr_array:
    """Rows that sum to nearly 1, or to less where their weights are small beside `doubt`."""
    weighted = with_values(matrix, weights)
    return scaled(weighted, 1 / (weighted @ np.ones(matrix.shape[1], np.float32) + doubt))


def strongest(block: Floats, count: int) -> csr_array:
    """Each row's `count` greatest values above 0, greatest first; of equal ones, the lower column first."""
    count, width = min(count, block.shape[1]), block.shape[1]
    # Positive floats sort as their bits do, so one integer holds both keys, and no two are equal.
    keys = np.maximum(block, 0, dtype=np.float32).view(np.int32).astype(np.int64)
    keys <<= 32
    np.subtract(np.arange(width), keys, out=keys)
    keys.partition(count - 1, axis=1)
    columns = (np.sort(keys[:, :count], axis=1) & 0xFFFFFFFF).astype(np.int32)
    values = np.take_along_axis(block, columns, axis=1).ravel()
    starts = np.arange(len(block) + 1, dtype=np.int32) * count
    return with_values(csr_array((values, columns.ravel(), starts), shape=block.shape), np.maximum(values, 0))


def pruned(matrix: csr_array, count: int, right: csr_array | None = None) -> csr_array:
    """The `strongest` of a sparse matrix, or of its product with `right`."""
    width = (matrix if right is None else right).shape[1]
    blocks = (
        matrix[rows] if right is None else matrix[rows] @ right for rows in row_blocks(matrix.shape[0], width)
    )
    return vstack([strongest(block.toarray(), count) for block in blocks], format="csr")

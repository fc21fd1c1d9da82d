"""Kernel ridge regression of each node's treatments on those of the others.

Unlike a vote, it gives two neighbours that repeat each other the weight of one. Kernels and weights are
nodes by treated nodes, and no node has a weight on itself.
"""

import numpy as np
from scipy.linalg import eigh, lapack
from scipy.sparse import csr_array

from graphrepo.models.ranker.sparse import Mask, places_of, row_blocks, rows_of, with_values
from graphrepo.network import Floats, Positions


def valid_kernel(similarities: Floats, treated: Positions) -> Floats:
    """A given similarity may have negative eigenvalues, which no kernel has. Its diagonal comes as 0."""
    values, vectors = eigh(similarities[treated], driver="evd")
    kernel = similarities.copy()
    kernel[treated] = (vectors * np.maximum(values + 1, 0)) @ vectors.T
    return kernel


def on_all(kernel: Floats, ridge: float, treated: Positions, active: Mask) -> Floats:
    """On every active node. One inverse gives each node's regression with that node left out."""
    own = treated[active]
    gram = kernel[treated]
    gram[~active], gram[:, ~active] = 0, 0
    gram.flat[:: len(gram) + 1] += ridge
    half = lapack.spotri(
        lapack.spotrf(gram.T, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True
    )[0]
    diagonal = half.diagonal()
    inverse = half + half.T
    np.fill_diagonal(inverse, diagonal * active)
    cold = np.ones(len(kernel), bool)
    cold[own] = False
    weights = np.empty_like(kernel)
    weights[treated] = inverse / -np.where(active, diagonal, 1)[:, None]
    weights[cold] = kernel[cold] @ inverse
    weights[treated, np.arange(len(treated))] = 0
    return weights


def on_nearest(kernel: csr_array, ridge: float, treated: Positions, nearest: csr_array) -> csr_array:
    """On the few nodes in each row of `nearest`, which takes time in proportion to the nodes."""
    kernel = kernel.sorted_indices()
    width = int(np.diff(nearest.indptr).max(initial=1))
    at = rows_of(nearest), places_of(nearest)
    chosen, real = np.zeros((nearest.shape[0], width), np.int32), np.zeros((nearest.shape[0], width), bool)
    chosen[at], real[at] = nearest.indices, True
    first, second = np.triu_indices(width)
    weights = np.empty(chosen.shape, np.float32)

    def values(rows: Positions, columns: Positions) -> Floats:
        rows, columns = np.broadcast_arrays(rows, columns)
        return kernel[rows.ravel(), columns.ravel()].reshape(columns.shape)

    for rows in row_blocks(len(chosen), width * width):
        others, present = chosen[rows], real[rows]
        gram = np.empty((len(others), width, width), np.float32)
        among = values(treated[others[:, first]], others[:, second]) * present[:, first] * present[:, second]
        gram[:, first, second] = gram[:, second, first] = among + ridge * (first == second)
        targets = values(np.arange(len(chosen))[rows, None], others) * present
        weights[rows] = np.linalg.solve(gram, targets[..., None])[..., 0]
    return with_values(nearest, weights[at])

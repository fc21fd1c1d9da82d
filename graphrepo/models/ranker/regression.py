"""Kernel ridge regression of each node's treatments on those of all the others."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh, lapack

from graphrepo.network import Floats, Positions


def valid_kernel(similarities: Floats, treated: Positions) -> Floats:
    """Nodes by treated nodes. A given similarity may have negative eigenvalues, which no kernel has."""
    values, vectors = eigh(similarities[treated] + np.eye(len(treated), dtype=np.float32), driver="evd")
    similarities[treated] = (vectors * np.maximum(values, 0)) @ vectors.T
    return similarities


@dataclass(frozen=True)
class Solver:
    treated: Positions
    active: NDArray[np.bool_]

    def __call__(self, kernel: Floats, ridge: float) -> Floats:
        own = self.treated[self.active]
        columns = kernel[:, self.active]
        gram = columns[own]
        gram.flat[:: len(gram) + 1] += ridge
        half = lapack.spotri(lapack.spotrf(gram, lower=True)[0], lower=True)[0]
        inverse = half + half.T
        np.fill_diagonal(inverse, 0)
        cold = np.ones(len(kernel), bool)
        cold[own] = False
        found = np.empty_like(columns)
        found[own] = inverse / -half.diagonal()[:, None]
        found[cold] = columns[cold] @ inverse + columns[cold] * half.diagonal()
        weights = np.zeros_like(kernel)
        weights[:, self.active] = found
        return weights

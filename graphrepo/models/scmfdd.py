"""SCMFDD: Zhang, Yue, Lin, Wu, Liu, Huang and Liu, BMC Bioinformatics 19:233, 2018.

Row-by-row Newton steps minimise

    ½ ‖Y − UVᵀ‖² + μ/2 (‖U‖² + ‖V‖²) + λ/2 Σ Sr[i,j] ‖uᵢ − uⱼ‖² + λ/2 Σ Sd[i,j] ‖vᵢ − vⱼ‖².

As in the authors' code, the score adds a second fit in which drugs and diseases change places.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array

from graphrepo.models.base import Context
from graphrepo.models.dense import DenseModel, Inputs, inverse_root
from graphrepo.models.settings import setting
from graphrepo.network import Floats
from graphrepo.progress import track
from graphrepo.schema import DISEASE, DRUG

_BALANCING_STEPS, _BLOCK = 200, 32


@dataclass(frozen=True)
class Scmfdd(DenseModel):
    """Matrix factorisation in which similar nodes get similar factors (Zhang et al. 2018)."""

    name = "scmfdd"

    fraction: float = setting(
        0.45, "Rank, as a share of the drugs or diseases, whichever are fewer.", 0, 1, True
    )
    mu: float = setting(1.0, "Weight of keeping the factors small.", 0.001)
    smoothness: float = setting(4.0, "Weight of similar nodes having similar factors (the paper's λ).")
    iterations: int = setting(50, "Sweeps over all rows.", 1)

    def cells(self, inputs: Inputs, drugs: int, diseases: int) -> float:
        return 4 * (drugs**2 + diseases**2) + 3 * drugs * diseases

    def scores(self, inputs: Inputs, context: Context) -> Floats:
        treats = inputs.network.treats.astype(np.float32)
        drugs, diseases = (2 * self.smoothness * _balanced(inputs.mean(side)) for side in (DRUG, DISEASE))
        forward = self._product(treats, drugs, diseases, context.rng)
        return forward + self._product(treats.T, diseases, drugs, context.rng).T

    def _product(self, known: csr_array, rows: Floats, columns: Floats, rng: np.random.Generator) -> Floats:
        rank = max(int(self.fraction * min(known.shape)), 1)
        u, v = (rng.random((size, rank)).astype(np.float32) for size in known.shape)
        for _ in track(range(self.iterations), "Sweeping"):
            u = self._sweep(u, v, known, rows)
            v = self._sweep(v, u, known.T, columns)
        return u @ v.T

    def _sweep(self, own: Floats, other: Floats, known: csr_array, pull: Floats) -> Floats:
        """Each row in turn, seeing the rows before it. In the eigenbasis of VᵀV its inverse is a division."""
        values, basis = linalg.eigh(other.T @ other, driver="evd")
        scales = 1 / (values.clip(0) + self.mu + pull.sum(axis=1, keepdims=True))
        own, data = own @ basis, known @ other @ basis
        for start in range(0, len(own), _BLOCK):
            block = slice(start, start + _BLOCK)
            # What the rows outside a block contribute takes one product for all its rows.
            inside, near = own[block], pull[block, block]
            outside = data[block] + pull[block] @ own - near @ inside
            for row, weights, rest, scale in zip(inside, near, outside, scales[block], strict=True):
                np.multiply(weights.dot(inside) + rest, scale, out=row)
        return own @ basis.T


def _balanced(square: Floats) -> Floats:
    """With no diagonal, and normalised again and again until rows and columns sum to about 1."""
    np.fill_diagonal(square, 0)
    scale = np.ones(len(square))
    for _ in range(_BALANCING_STEPS):
        scale *= inverse_root(scale * (square @ scale))
    return (square * scale[:, None] * scale).astype(np.float32)

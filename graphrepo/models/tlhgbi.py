"""TL-HGBI: Wang, Yang, Zhang and Li, Bioinformatics 30:2923, 2014.

With disease-drug weights U, drug-target weights V and N the symmetric normalisation, it iterates

    U ← α U N(Sr V St Vᵀ) + (1 − α) U0        V ← α N(Uᵀ Sd U Sr) V + (1 − α) V0

and then the two-layer F ← α N(Sd) F N(Sr) + (1 − α) U, which reaches nodes with no known link.
"""

from dataclasses import dataclass

import numpy as np
from numpy.linalg import multi_dot

from graphrepo.models.base import Context
from graphrepo.models.dense import DenseModel, Inputs, inverse_root, normalised
from graphrepo.models.settings import setting
from graphrepo.network import Floats
from graphrepo.schema import DISEASE, DRUG, PROTEIN

_TOLERANCE = 1e-6


@dataclass(frozen=True)
class TlHgbi(DenseModel):
    """Propagation over three layers: diseases, drugs and targets (Wang et al. 2014)."""

    name = "tl-hgbi"
    node_types = (DRUG, DISEASE, PROTEIN)

    alpha: float = setting(0.4, "Share of a weight that is propagated.", 0, 0.99)
    cutoff: float = setting(0.3, "Similarities up to this count as 0.", 0, 0.99)
    iterations: int = setting(100, "The most updates in each stage.", 1)

    def cells(self, inputs: Inputs, drugs: int, diseases: int) -> float:
        targets = len(np.unique(inputs.network.binds.indices))
        proteins = len(inputs.network.nodes[PROTEIN]) if inputs.views[PROTEIN] and targets else 0
        return (
            4 * (drugs**2 + diseases**2 + proteins**2) + 3 * drugs * (diseases + targets) + diseases * targets
        )

    def scores(self, inputs: Inputs, context: Context) -> Floats:
        drugs, diseases = self._cut(inputs.mean(DRUG)), self._cut(inputs.mean(DISEASE))
        start = inputs.network.treats.T.astype(np.float32).toarray()
        if inputs.network.binds.nnz:
            start = self._through_targets(inputs, start, drugs, diseases, context)
        else:
            context.notes.append(
                "The graph has no BINDS edges, so tl-hgbi ran only its two-layer stage, HGBI. "
                "Load a binds file with `graphrepo load tables FOLDER` to add targets."
            )
        drugs, diseases, weights = normalised(drugs), normalised(diseases), start
        for _ in range(self.iterations):
            previous, weights = weights, self._mix(diseases @ weights @ drugs, start)
            if abs(weights - previous).max() < _TOLERANCE:
                break
        return weights.T

    def _through_targets(
        self, inputs: Inputs, u0: Floats, drugs: Floats, diseases: Floats, context: Context
    ) -> Floats:
        bound = np.unique(inputs.network.binds.indices)
        v0 = inputs.network.binds[:, bound].astype(np.float32).toarray()
        targets = [self._cut(inputs.mean(PROTEIN)[np.ix_(bound, bound)])] if inputs.views[PROTEIN] else []
        if not targets:
            context.notes.append("With no similarity of proteins, each target resembles only itself.")
        u, v = u0, v0
        for _ in range(self.iterations):
            next_u = self._mix(_normalised_times([v, *targets, v.T, drugs], u.T).T, u0)
            next_v = self._mix(_normalised_times([u.T, diseases, u, drugs], v), v0)
            change = max(abs(next_u - u).max(), abs(next_v - v).max())
            u, v = next_u, next_v
            if change < _TOLERANCE:
                break
        return u

    def _cut(self, square: Floats) -> Floats:
        return np.where(square > self.cutoff, square, 0).astype(np.float32)

    def _mix(self, propagated: Floats, start: Floats) -> Floats:
        return self.alpha * propagated + (1 - self.alpha) * start


def _normalised_times(factors: list[Floats], matrix: Floats) -> Floats:
    """N(the product of `factors`) times `matrix`, multiplied in the cheapest order."""
    ones = np.ones(len(matrix), matrix.dtype)
    rows, columns = inverse_root(multi_dot([*factors, ones])), inverse_root(multi_dot([ones, *factors]))
    return rows[:, None] * multi_dot([*factors, columns[:, None] * matrix])

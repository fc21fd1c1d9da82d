"""BNNR: Yang, Luo, Li and Wang, Bioinformatics 35:i455, 2019.

ADMM minimises ‖X‖_nuclear + α/2 ‖Ω ⊙ (X − T)‖² within [0, 1], where T = [[Sr, Y], [Yᵀ, Sd]] and Ω marks
its non-zero entries. Every iterate is symmetric, so an eigendecomposition stands in for the SVD.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from graphrepo.models.base import Context
from graphrepo.models.dense import DenseModel, Inputs
from graphrepo.models.settings import setting
from graphrepo.network import Floats
from graphrepo.progress import track
from graphrepo.schema import DISEASE, DRUG

_CHANGE, _CHANGE_OF_CHANGE = 2e-3, 1e-5


@dataclass(frozen=True)
class Bnnr(DenseModel):
    """Low-rank completion of the joint matrix of similarities and treatments (Yang et al. 2019)."""

    name = "bnnr"

    alpha: float = setting(1.0, "Weight of fitting the known entries.", positive=True)
    beta: float = setting(10.0, "The solver's penalty; singular values shrink by its inverse.", 0.001)
    iterations: int = setting(300, "The most updates.", 1)

    def cells(self, inputs: Inputs, drugs: int, diseases: int) -> float:
        return 5.5 * (drugs + diseases) ** 2

    def scores(self, inputs: Inputs, context: Context) -> Floats:
        treats = inputs.network.treats.toarray()
        # Single precision errs far less than the stopping rule allows, in half the time.
        target = np.block([[inputs.mean(DRUG), treats], [treats.T, inputs.mean(DISEASE)]]).astype(np.float32)
        kept = np.where(target != 0, np.float32(self.beta / (self.alpha + self.beta)), np.float32(1))
        low_rank, dual, change = target, target / self.beta, 1.0
        for step in track(range(self.iterations), "Updating"):
            bounded = np.clip((low_rank + dual + self.alpha / self.beta * target) * kept, 0, 1)
            previous, low_rank = low_rank, _shrunk(bounded - dual, 1 / self.beta)
            dual += low_rank - bounded
            before, change = change, float(linalg.norm(low_rank - previous) / (linalg.norm(previous) or 1))
            context.details["iterations"] = step + 1
            if change <= _CHANGE and abs(change - before) <= _CHANGE_OF_CHANGE * max(1, before):
                break
        return bounded[: len(treats), len(treats) :]


def _shrunk(matrix: Floats, amount: float) -> Floats:
    """With each singular value lowered by `amount`, down to 0."""
    values, vectors = linalg.eigh(matrix.T, driver="evd", overwrite_a=True, check_finite=False)
    above, below = values > amount, values < -amount
    positive = vectors[:, above] * np.sqrt(values[above] - amount)
    negative = vectors[:, below] * np.sqrt(-values[below] - amount)
    return positive @ positive.T - negative @ negative.T

"""MBiRW: Luo, Wang, Li, Luo, Peng, Wu and Pan, Bioinformatics 32:2664, 2016.

Similarities too weak to tell of a shared treatment are suppressed, those within a cluster of shared
treatments are raised, and a random walk then runs on both sides.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from graphrepo.models.base import Context
from graphrepo.models.clusterone import clusters
from graphrepo.models.dense import DenseModel, Inputs, normalised
from graphrepo.models.settings import setting
from graphrepo.network import Floats
from graphrepo.schema import DISEASE, DRUG

_BINS, _MAX_P_VALUE = 10, 0.1


@dataclass(frozen=True)
class MBiRW(DenseModel):
    """A two-sided random walk on similarities adjusted by known treatments (Luo et al. 2016)."""

    name = "mbirw"

    alpha: float = setting(0.3, "Share of a score that is propagated.", 0, 1)
    drug_steps: int = setting(2, "Steps of the walk among drugs.", 0, 1000)
    disease_steps: int = setting(2, "Steps of the walk among diseases.", 0, 1000)
    suppress: bool = setting(True, "Suppress similarities that say no more than chance.")
    cluster: bool = setting(True, "Raise similarities within ClusterONE's clusters.")

    def cells(self, inputs: Inputs, drugs: int, diseases: int) -> float:
        return 6 * max(drugs, diseases) ** 2 + min(drugs, diseases) ** 2 + 4 * drugs * diseases

    def scores(self, inputs: Inputs, context: Context) -> Floats:
        treats = inputs.network.treats
        drugs = normalised(self._adjusted(inputs.mean(DRUG), treats))
        diseases = normalised(self._adjusted(inputs.mean(DISEASE), treats.T))
        scores = start = treats.toarray() / treats.nnz
        for step in range(max(self.drug_steps, self.disease_steps)):
            walks = [drugs @ scores] if step < self.drug_steps else []
            walks += [scores @ diseases] if step < self.disease_steps else []
            scores = self.alpha / len(walks) * sum(walks) + (1 - self.alpha) * start
        return scores

    def _adjusted(self, square: Floats, treats: csr_array) -> Floats:
        shared = (treats @ treats.T).toarray()
        np.fill_diagonal(shared, 0)
        if self.suppress:
            # The logistic curve that takes 0 to 0.0001, and the threshold to 0.01.
            square = expit(np.log(9999 / 99) / informative_from(square, shared) * square - np.log(9999))
        if self.cluster:
            boost = np.zeros_like(square)
            for members, cohesiveness, p_value in clusters(shared):
                if p_value < _MAX_P_VALUE:
                    block = np.ix_(members, members)
                    boost[block] = np.maximum(boost[block], cohesiveness)
            together = boost > 0
            raised = np.maximum((1 + boost[together]) * square[together], boost[together])
            square[together] = np.where(raised < 1, raised, 0.99)
        np.fill_diagonal(square, 1)
        return square


def informative_from(square: Floats, shared: Floats) -> float:
    """The upper edge of the first tenth whose pairs share a treatment as often as all pairs do."""
    pairs = ~np.tri(len(square), dtype=bool)
    bins = np.minimum(square[pairs] * _BINS, _BINS - 1).astype(int)
    sizes, sharing = np.bincount(bins, minlength=_BINS), np.bincount(bins, shared[pairs] > 0, _BINS)
    reaching = (sizes > 0) & (sharing * sizes.sum() >= sharing.sum() * sizes)
    return float(reaching.argmax() + 1) / _BINS

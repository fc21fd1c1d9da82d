"""LRSSL: Liang, Zhang, Yan, Fu, Peng, Qu, Shao, Chen and Chen, Bioinformatics 33:1187, 2017.

With drug profiles X, and the Laplacians L of the drugs' neighbour graphs, it minimises

    ‖F − Y‖² + Σ w^γ Tr(FᵀLF) + μ Σ ‖XG − F‖² + λ ΣΣ ‖a column of G‖₁²      G ≥ 0, w ≥ 0, Σ w = 1.

The authors substitute F into G's update, which takes thousands of dense steps. Here F, G and w take turns
on the same objective, each step with sparse profiles.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array
from scipy.sparse.csgraph import laplacian
from scipy.special import softmax

from graphrepo.models.base import Context
from graphrepo.models.dense import DenseModel, Inputs
from graphrepo.models.settings import setting
from graphrepo.network import Floats, Profile
from graphrepo.progress import track
from graphrepo.schema import DISEASE, DRUG
from graphrepo.similarity import best_match, best_match_average, neighbour_graph

_TOLERANCE, _GUARD = 1e-5, 1e-300


@dataclass(frozen=True)
class Lrssl(DenseModel):
    """Sparse subspace learning, smoothed over the drugs' neighbour graphs (Liang et al. 2017)."""

    name = "lrssl"
    uses_treated = True

    mu: float = setting(0.01, "Weight of the profiles predicting the scores.")
    sparsity: float = setting(0.01, "Weight of each disease using few features (the paper's λ).")
    gamma: float = setting(2.0, "The larger, the more evenly the graphs are weighted.", 1.01, 100)
    neighbours: int = setting(10, "Neighbours of a drug under each similarity.", 1)
    treated: Literal["max", "average"] = setting(
        "max", "Compare two drugs' diseases by the best pair, or by DisDrugPred's best-match average."
    )
    iterations: int = setting(50, "The most updates.", 1)

    def cells(self, inputs: Inputs, drugs: int, diseases: int) -> float:
        views = inputs.views[DRUG].values()
        widths = [len(np.unique(view.matrix.indices)) for view in views if isinstance(view, Profile)]
        features = sum(widths) or len(views) * drugs
        squares = (len(views) + 5) * drugs**2 + 4 * diseases**2
        return squares + (len(views) + 5) * drugs * diseases + 4 * features * diseases

    def scores(self, inputs: Inputs, context: Context) -> Floats:
        laplacians, profiles = self._laplacians(inputs), _profiles(inputs, context)
        known = scores = inputs.network.treats.toarray()
        loadings = [context.rng.random((profile.shape[1], known.shape[1])) for profile in profiles]
        fitted = [profile @ loading for profile, loading in zip(profiles, loadings, strict=True)]
        weights = np.ones(len(laplacians)) / max(len(laplacians), 1)
        for step in track(range(self.iterations), "Updating"):
            system = (1 + len(profiles) * self.mu) * np.eye(len(known))
            for weight, graph in zip(weights, laplacians, strict=True):
                system += weight**self.gamma * graph
            # The random start is left out of the first scores, which then bring it to scale in one step.
            target = known + self.mu * sum(fitted) if step else known
            previous, scores = scores, linalg.cho_solve(linalg.cho_factor(system), target)
            context.details.update(iterations=step + 1, graph_weights=weights.tolist())
            if step and linalg.norm(scores - previous) < _TOLERANCE * linalg.norm(previous):
                break
            for profile, loading, fit in zip(profiles, loadings, fitted, strict=True):
                down = profile.T @ (self.mu * fit) + (self.sparsity * loading.sum(axis=0) + _GUARD)
                loading *= profile.T @ (self.mu * scores)
                loading /= down
                fit[:] = profile @ loading
            if laplacians:
                roughness = np.maximum([np.vdot(scores, graph @ scores) for graph in laplacians], _GUARD)
                weights = softmax(-np.log(roughness) / (self.gamma - 1))
        return scores

    def _laplacians(self, inputs: Inputs) -> list[csr_array]:
        squares = list(inputs.each(DRUG).values())
        if inputs.treated:
            treats, diseases = inputs.network.treats, inputs.mean(DISEASE)
            if self.treated == "max":
                squares.append(best_match(treats, best_match(treats, diseases).T.copy()))
            else:
                squares.append(best_match_average(treats, diseases))
        graphs = [neighbour_graph(square, self.neighbours) for square in squares]
        # A graph with no edges is perfectly smooth, and would take all the weight.
        return [csr_array(laplacian(graph)) for graph in graphs if graph.nnz]


def _profiles(inputs: Inputs, context: Context) -> list[csr_array | Floats]:
    """Drugs by features."""
    present = [view.matrix != 0 for view in inputs.views[DRUG].values() if isinstance(view, Profile)]
    if present or not inputs.views[DRUG]:
        return [csr_array(matrix[:, np.unique(matrix.indices)], dtype=float) for matrix in present]
    context.notes.append("The graph has no drug profiles, so a drug's similarities serve as its features.")
    return list(inputs.each(DRUG).values())

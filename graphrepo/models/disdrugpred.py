"""DisDrugPred: Xuan, Cao, Zhang, Wang, Pan and Shen, Bioinformatics 35(20):4108, 2019.

With known pairs A and scores P, both diseases by drugs, disease similarities D, drug similarities R and the
Laplacians L of their neighbour graphs, multiplicative updates lower

    ‖A ⊙ (P − A)‖² + α1 ΣΣ ‖P − DW(RH)ᵀ‖² + α2 Σ ‖D − PPᵀ‖² + α3 Σ ‖R − PᵀP‖²
    + α4 Σ Tr(PLPᵀ) + α5 Σ (a column's sum)² + α6 (Σ ‖W‖² + Σ ‖H‖²).

Most scores end far below 1e-9 and still carry the ranking, so they are never rounded or clipped.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from graphrepo.models.base import Context
from graphrepo.models.dense import DenseModel, Inputs
from graphrepo.models.settings import setting
from graphrepo.network import Floats, Positions, adjacency
from graphrepo.progress import track
from graphrepo.schema import DISEASE, DRUG
from graphrepo.similarity import best_match_average, neighbour_graph

_GUARD = 1e-300
_USUAL_ITERATIONS, _MOST_ITERATIONS, _PATIENCE = 30, 100, 10
_VALIDATION_SHARE, _FEWEST_HIDDEN = 0.2, 10


@dataclass(frozen=True)
class DisDrugPred(DenseModel):
    """Non-negative factorisation held to drug and disease similarities (Xuan et al. 2019)."""

    name = "disdrugpred"
    uses_treated = True

    alpha1: float = setting(10.0, "Weight of agreeing with the low-rank projections.")
    alpha2: float = setting(10.0, "Weight of reproducing disease similarity.")
    alpha3: float = setting(0.1, "Weight of reproducing drug similarity.")
    alpha4: float = setting(10.0, "Weight of neighbouring drugs scoring alike.")
    alpha5: float = setting(10.0, "Weight of each drug having few diseases.")
    alpha6: float = setting(10.0, "Weight of keeping the projections small.")
    rank: int = setting(50, "Columns of each projection.", 1, 10_000)
    neighbours: int = setting(5, "Neighbours of a drug under each similarity.", 1)
    iterations: int | None = setting(None, "Updates. auto: chosen on a hidden fifth of the treatments.", 1)

    def cells(self, inputs: Inputs, drugs: int, diseases: int) -> float:
        drug_kinds, disease_kinds = len(inputs.views[DRUG]) + 1, len(inputs.views[DISEASE])
        thin = 3 * self.rank * (drug_kinds * drugs + disease_kinds * diseases + self.rank)
        return (drug_kinds + 4) * drugs**2 + (disease_kinds + 3) * diseases**2 + 8 * drugs * diseases + thin

    def scores(self, inputs: Inputs, context: Context) -> Floats:
        by_kind = inputs.each(DISEASE)
        # The first is the one that compares two drugs' diseases.
        diseases = [by_kind[kind] for kind in sorted(by_kind, key=lambda kind: kind != "semantic")]
        drugs = list(inputs.each(DRUG).values())

        def steps(treats: csr_array) -> Iterator[tuple[Floats, float]]:
            treated = [best_match_average(treats, diseases[0])] if inputs.treated else []
            return self.updates(treats, drugs + treated, diseases, context.rng)

        treats, iterations = inputs.network.treats, self.iterations
        if iterations is None:
            hidden = _hide(treats, context.rng)
            if hidden.nnz < _FEWEST_HIDDEN:
                iterations = _USUAL_ITERATIONS
                context.notes.append(
                    f"There are too few treatments to tune on, so it ran {iterations} updates."
                )
            else:
                iterations = _best_iteration(steps(treats - hidden), treats, *hidden.nonzero())
        objective = []
        for scores, value in track(islice(steps(treats), iterations), "Updating", iterations):  # noqa: B007
            objective.append(value)
        context.details.update(iterations=iterations, objective=objective)
        return scores.T

    def updates(
        self, treats: csr_array, drugs: list[Floats], diseases: list[Floats], rng: np.random.Generator
    ) -> Iterator[tuple[Floats, float]]:
        """P and the objective after each update, without end. One set of products serves both."""
        a1, a2, a3, a4, a5, a6 = (
            self.alpha1,
            self.alpha2,
            self.alpha3,
            self.alpha4,
            self.alpha5,
            self.alpha6,
        )
        known = treats.T.nonzero()
        p = rng.random(treats.T.shape)
        of_diseases = Projections(diseases, self.rank, rng)
        of_drugs = Projections(drugs, self.rank, rng)
        graph = sum(neighbour_graph(square, self.neighbours) for square in drugs)
        left = 2 * a2 * sum(diseases)
        right = 2 * a3 * sum(drugs) + a4 * graph
        diagonal = len(diseases) * len(drugs) * a1 + a4 * np.sum(graph, axis=0)
        quartic = len(diseases) * a2 + len(drugs) * a3
        constant = a2 * _squares(diseases) + a3 * _squares(drugs)
        first = True
        while True:
            gram = p @ p.T if len(p) <= p.shape[1] else p.T @ p
            columns = p.sum(axis=0)
            up = left @ p
            up += p @ right
            projected = (a1 * of_diseases.total) @ of_drugs.total.T
            down = p * diagonal
            if not first:
                value = (
                    constant
                    + _squares([p[known] - 1])
                    + np.vdot(p, down)
                    - np.vdot(p, up)
                    - 2 * np.vdot(p, projected)
                    + a1 * np.vdot(of_diseases.gram, of_drugs.gram)
                    + quartic * _squares([gram])
                    + a5 * _squares([columns])
                    + a6 * _squares(of_diseases.weights + of_drugs.weights)
                )
                yield p, float(value)
            first = False
            gram *= 2 * quartic
            up += projected
            up[known] += 1
            down += gram @ p if len(p) <= p.shape[1] else p @ gram
            down += a5 * columns + _GUARD
            down[known] += p[known]
            p = p * up / down
            of_diseases.update(a1 * (p @ of_drugs.total), a1 * of_drugs.gram, a6)
            of_drugs.update(a1 * (p.T @ of_diseases.total), a1 * of_diseases.gram, a6)


class Projections:
    """One side's similarities times their weights: the DW, or the RH, of the objective."""

    def __init__(self, squares: list[Floats], rank: int, rng: np.random.Generator) -> None:
        self.squares = squares
        self.weights = [rng.random((len(square), rank)) for square in squares]
        self._project()

    def update(self, pull: Floats, other_gram: Floats, ridge: float) -> None:
        for square, weights, image in zip(self.squares, self.weights, self.images, strict=True):
            up, down = np.hsplit(square @ np.hstack([pull, image @ other_gram]), 2)
            weights[:] = weights * up / (down + ridge * weights + _GUARD)
        self._project()

    def _project(self) -> None:
        self.images = [square @ weights for square, weights in zip(self.squares, self.weights, strict=True)]
        self.total = np.sum(self.images, axis=0)
        self.gram = np.sum([image.T @ image for image in self.images], axis=0)


def _squares(arrays: Iterable[Floats]) -> float:
    return float(sum(np.vdot(array, array) for array in arrays))


def _hide(treats: csr_array, rng: np.random.Generator) -> csr_array:
    drugs, diseases = treats.sorted_indices().nonzero()
    chosen = rng.permutation(treats.nnz)[: int(_VALIDATION_SHARE * treats.nnz)]
    return adjacency(drugs[chosen], diseases[chosen], treats.shape)


def _best_iteration(
    steps: Iterator[tuple[Floats, float]], treats: csr_array, drugs: Positions, diseases: Positions
) -> int:
    """When the hidden pairs rank best among their drug's unknown diseases.

    The objective cannot tell: it keeps falling while the top of the ranking decays. The mean logarithm of
    the rank heeds the top, as precision does, and is as steady as AUC.
    """
    unknown = treats.toarray() == 0
    losses: list[float] = []
    for scores, _ in track(islice(steps, _MOST_ITERATIONS), "Choosing the number of updates"):
        ahead = [
            np.count_nonzero((scores[:, drug] >= scores[disease, drug]) & unknown[drug])
            for drug, disease in zip(drugs, diseases, strict=True)
        ]
        losses.append(np.log1p(ahead).mean())
        if len(losses) > max(int(np.argmin(losses)) + _PATIENCE, _USUAL_ITERATIONS):
            break
    return int(np.argmin(losses)) + 1

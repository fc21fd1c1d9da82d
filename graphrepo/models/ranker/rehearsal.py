"""Training data that rehearses the real task: hide some treatments, and gather evidence without them."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphrepo.models.ranker.evidence import Graph
from graphrepo.models.ranker.planes import Pairs
from graphrepo.models.ranker.screen import Screen
from graphrepo.models.ranker.sparse import Mask, row_blocks, with_values
from graphrepo.network import Floats, Positions

FOLDS = 10
_NODE_FOLDS = 5
_NEGATIVES = 20
# More hidden treatments than this add time and no accuracy.
_ENOUGH = 8000


class Task(IntEnum):
    PAIRS = 0
    NEW_DRUGS = 1
    NEW_DISEASES = 2


class Round(NamedTuple):
    task: Task
    hidden: Mask
    """For each known treatment."""
    rng: np.random.Generator

    def visible(self, treats: csr_array) -> csr_array:
        return with_values(treats, ~self.hidden)


class Rows(NamedTuple):
    """An entry for each hidden treatment and each drawn unknown pair."""

    features: Floats
    hidden: Mask
    chance: Floats
    """With which the pair would be drawn if it were unknown."""
    pair: Positions
    screened: Floats
    degrees: Floats
    """The visible treatments of the drug and of the disease."""

    @property
    def weights(self) -> Floats:
        """How many pairs each row stands for."""
        return np.where(self.hidden, 1, 1 / self.chance)

    @staticmethod
    def joined(parts: Iterable["Rows"]) -> "Rows":
        return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def rounds(treats: csr_array, rng: np.random.Generator) -> dict[Task, list[Round]]:
    """Folds of pairs, then folds of whole nodes for a side on which some node has no treatment."""
    drugs, diseases = treats.nonzero()
    plan: list[tuple[Task, Any, int]] = [(Task.PAIRS, np.arange(treats.nnz), FOLDS)]
    for task, ends, size in (
        (Task.NEW_DRUGS, drugs, treats.shape[0]),
        (Task.NEW_DISEASES, diseases, treats.shape[1]),
    ):
        nodes, units = np.unique(ends, return_inverse=True)
        if len(nodes) < size:
            plan.append((task, units, _NODE_FOLDS))
    found = {}
    for task, units, folds in plan:
        fold_of = (rng.permutation(units.max() + 1) % folds)[units]
        needed = min(folds, -(-_ENOUGH * folds // treats.nnz))
        found[task] = [Round(task, fold_of == fold, child) for fold, child in enumerate(rng.spawn(needed))]
    return found


def rehearse(graph: Graph, played: Round, jobs: int) -> Rows:
    treats = graph.treats
    evidence = graph.evidence(played.visible(treats))
    pairs, hidden, screened, chance = _draw(evidence.screen, treats, played)
    table = evidence.at(pairs, jobs)
    degrees = np.column_stack([table.drug_traits[pairs.drugs, 0], table.disease_traits[pairs.diseases, 0]])
    codes = np.ravel_multi_index(pairs, treats.shape)
    return Rows(table.features(), hidden, chance, codes, screened, degrees)


def _draw(screen: Screen, treats: csr_array, played: Round) -> tuple[Pairs, Mask, Floats, Floats]:
    """The hidden pairs, and unknown ones by a chance that grows with their plausibility."""
    hidden = with_values(treats, played.hidden)
    drugs = (hidden.sum(axis=1) > 0) | (played.task != Task.NEW_DRUGS)
    diseases = (hidden.sum(axis=0) > 0) | (played.task != Task.NEW_DISEASES)
    blocks = row_blocks(*treats.shape)

    def appeal(rows: slice) -> Floats:
        return np.sqrt(screen.block(rows)) * drugs[rows, None] * diseases

    first = appeal(blocks[0])
    total = first.sum() + sum(appeal(rows).sum() for rows in blocks[1:])
    scale = np.float32(_NEGATIVES * played.hidden.sum() / total)
    parts = []
    for rows in blocks:
        block = first if rows is blocks[0] else appeal(rows)
        drawn = played.rng.random(block.shape, np.float32) < block * scale
        drawn[treats[rows].nonzero()] = False
        found = np.zeros_like(drawn)
        found[hidden[rows].nonzero()] = True
        at = np.divmod(np.flatnonzero(drawn | found), block.shape[1])
        parts.append((at[0] + (rows.start or 0), at[1], found[at], block[at]))
    rows_at, columns_at, labels, appeals = map(np.concatenate, zip(*parts, strict=True))
    return Pairs(rows_at, columns_at), labels, appeals**2, np.minimum(appeals * scale, 1)

"""Training data that rehearses the real task: hide some treatments, and gather evidence without them."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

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
_ENOUGH = 5000
_SECOND_DRAW = 300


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
    """Folds of pairs, and folds of whole nodes for a side on which some node has no treatment."""

    def folds(task: Task, units: Positions, count: int, most: int) -> list[Round]:
        # Rank stability takes its resamples from the folds of pairs, so there are two at least.
        needed = int(np.clip(np.ceil(_ENOUGH * count / treats.nnz), 2 if task == Task.PAIRS else 1, most))
        draws = [(rng.permutation(units.max() + 1) % count)[units] for _ in range(0, needed, count)]
        return [
            Round(task, draws[n // count] == n % count, child) for n, child in enumerate(rng.spawn(needed))
        ]

    # On a very small graph a second draw of the folds adds nothing but time.
    draws = 2 if treats.nnz >= _SECOND_DRAW else 1
    found = {Task.PAIRS: folds(Task.PAIRS, np.arange(treats.nnz), FOLDS, draws * FOLDS)}
    sides = zip((Task.NEW_DRUGS, Task.NEW_DISEASES), treats.nonzero(), treats.shape, strict=True)
    for task, ends, size in sides:
        nodes, units = np.unique(ends, return_inverse=True)
        if len(nodes) < size:
            found[task] = folds(task, units, _NODE_FOLDS, _NODE_FOLDS)
    return found


def rehearse(graph: Graph, played: Round, jobs: int) -> Rows:
    treats = graph.treats
    evidence = graph.evidence(played.visible(treats))
    pairs, hidden, chance = _draw(evidence.screen, treats, played)
    table = evidence.at(pairs, jobs)
    degrees = np.column_stack([table.drug_traits[pairs.drugs, 0], table.disease_traits[pairs.diseases, 0]])
    codes = np.ravel_multi_index(pairs, treats.shape)
    return Rows(table.features(), hidden, chance, codes, degrees)


def _draw(screen: Screen, treats: csr_array, played: Round) -> tuple[Pairs, Mask, Floats]:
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
    return Pairs(rows_at, columns_at), labels, np.minimum(appeals * scale, 1)

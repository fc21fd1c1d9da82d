"""One committee for pairs, and one each for drugs and for diseases with no known treatment.

For such a node the first committee says how many treatments to expect, and the node's own says which.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from graphrepo.models.ranker.committee import Committee
from graphrepo.models.ranker.evidence import Table
from graphrepo.models.ranker.rehearsal import Task
from graphrepo.models.ranker.screen import POPULARITY
from graphrepo.network import Floats, Positions
from graphrepo.parallel import Workers

_SLICE = 4096
_OWN_WEIGHT = 0.75


@dataclass(frozen=True)
class Panel:
    committees: dict[Task, Committee]
    jobs: int

    def member(self, number: int) -> "Panel":
        """With one member of each committee."""
        alone = {
            task: replace(committee, members=[committee.members[number % len(committee.members)]])
            for task, committee in self.committees.items()
        }
        return Panel(alone, self.jobs)

    def scores(self, table: Table) -> Floats:
        general = self.committees[Task.PAIRS]
        first = self._read(general.score, table, np.arange(len(table.pairs.drugs)))
        scores = first.copy()
        for committee, places, nodes, weights in self._new_nodes(table):
            # Chances and not scores, so that no one pair gets more than its whole node is due.
            own = committee.chances(self._read(committee.score, table, places))
            due, found = (np.bincount(nodes, part)[nodes] for part in (general.chances(first[places]), own))
            scores[places] += weights * (np.log(own * due / found) - first[places])
        return scores

    def parts(self, table: Table, scores: Floats) -> tuple[NDArray[np.str_], Floats]:
        """The kinds of evidence, and what each adds to the score of a pair that has none."""
        kinds = np.array(list(dict.fromkeys(table.kinds)))
        grouping = (np.array(table.kinds)[:, None] == kinds).astype(np.float32)

        def grouped(committee: Committee, places: Positions) -> Floats:
            return self._read(lambda features: committee.contributions(features) @ grouping, table, places)

        general = self.committees[Task.PAIRS]
        first = grouped(general, np.arange(len(scores)))
        parts = first.copy()
        for committee, places, _, weights in self._new_nodes(table):
            parts[places] += weights[:, None] * (grouped(committee, places) - first[places])
        # What is left is the level of a new node, which no evidence of the pair sets.
        baseline = general.score(np.zeros((1, len(grouping)), np.float32))
        parts[:, kinds == POPULARITY] += (scores - baseline - parts.sum(axis=1))[:, None]
        return kinds, parts.astype(np.float16)

    def _new_nodes(self, table: Table) -> Iterator[tuple[Committee, Positions, Positions, Floats]]:
        """Each further committee, the places of its pairs, their new nodes, and its weight in their scores."""
        new = [
            (self.committees[task], nodes, traits[nodes, 0] == 0)
            for task, nodes, traits in (
                (Task.NEW_DRUGS, table.pairs.drugs, table.drug_traits),
                (Task.NEW_DISEASES, table.pairs.diseases, table.disease_traits),
            )
            if task in self.committees
        ]
        for committee, nodes, mask in new:
            places = np.flatnonzero(mask)
            if len(places):
                yield (
                    committee,
                    places,
                    nodes[places],
                    _OWN_WEIGHT / np.sum([m[places] for *_, m in new], axis=0),
                )

    def _read(self, work: Callable[[Floats], Floats], table: Table, places: Positions) -> Floats:
        slices = [places[start : start + _SLICE] for start in range(0, len(places), _SLICE)]
        done = Workers(self.jobs).map(
            lambda held, part, _: work(held.features(part)), table, slices, "Scoring"
        )
        return np.concatenate(list(done))

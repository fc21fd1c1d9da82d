"""All the evidence of a graph, for any subset of its treatments, and the features made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphrepo.models.ranker.paths import bridged_paths, direct_paths
from graphrepo.models.ranker.planes import Pairs, Plane, Reader, Reading
from graphrepo.models.ranker.screen import Screen
from graphrepo.models.ranker.side import POPULARITY, SHARED, Side
from graphrepo.models.ranker.views import views
from graphrepo.network import Floats, Network
from graphrepo.parallel import Workers
from graphrepo.schema import DISEASE, DRUG

BOTH = "similar drugs for similar diseases"
# The inverse of a larger kernel, made for every fold, would take most of the fit.
_EXACT_NODES = 2000


@dataclass(frozen=True)
class Table:
    """The evidence at some pairs. Features take three times the room, so they are made a slice at a time."""

    pairs: Pairs
    readings: Reading
    drug_traits: Floats
    disease_traits: Floats

    def features(self, part: slice = slice(None)) -> Floats:
        """Pairs by features: each value, its gaps to the best of its drug and its disease, and their traits."""
        drugs, diseases = self.pairs.drugs[part], self.pairs.diseases[part]
        values = self.readings.values[part]
        gaps = self.readings.best_of_drug[drugs] - values, self.readings.best_of_disease[diseases] - values
        return np.hstack([values, *gaps, self.drug_traits[drugs], self.disease_traits[diseases]])


class Evidence(NamedTuple):
    known: csr_array
    planes: list[Plane]
    traits: tuple[Floats, Floats]
    screen: Screen
    support: list[Plane]
    """Their sum counts a pair's separate pieces of close evidence."""

    @property
    def kinds(self) -> list[str]:
        """The kind of evidence behind each feature."""
        return [plane.kind for plane in self.planes] * 3 + [POPULARITY] * sum(t.shape[1] for t in self.traits)

    def at(self, pairs: Pairs, jobs: int = 1) -> Table:
        read = Reader(self.known, pairs)
        found = (
            map(read, self.planes) if jobs == 1 else Workers(jobs).map(_read, read, self.planes, "Evidence")
        )
        stacked = [
            np.empty((len(self.planes), size), np.float32) for size in (len(pairs.drugs), *self.known.shape)
        ]
        for number, reading in enumerate(found):
            for whole, part in zip(stacked, reading, strict=True):
                whole[number] = part
        values, *best = stacked
        return Table(pairs, Reading(values.T, *(np.ascontiguousarray(part.T) for part in best)), *self.traits)


class Graph:
    """What does not depend on which treatments are hidden."""

    def __init__(self, network: Network, without: tuple[str, ...], large: bool) -> None:
        self.treats = network.treats.astype(np.float32).sorted_indices()
        # A second edge between a treating pair would give a hidden treatment away.
        network = network.hiding(*self.treats.nonzero())
        self.drugs, self.diseases = (
            Side(
                node_type.lower(),
                views(network, node_type, without),
                links,
                exact=not large and np.count_nonzero(np.diff(links.indptr)) <= _EXACT_NODES,
            )
            for node_type, links in ((DRUG, self.treats), (DISEASE, self.treats.T.tocsr()))
        )
        self.direct = direct_paths(network, without)
        self.bridged = bridged_paths(network, without)

    def evidence(self, known: csr_array) -> Evidence:
        drugs, diseases = self.drugs.flow(known), self.diseases.flow(known.T.tocsr())
        by_drug, by_disease = known[self.drugs.treated], known[:, self.diseases.treated]
        core = by_drug[:, self.diseases.treated]

        def votes(kinds: Sequence[str], of_drugs: csr_array, of_diseases: csr_array) -> list[Plane]:
            return [Plane(kinds[0], of_drugs, by_drug), Plane(kinds[1], by_disease, of_diseases.T.tocsr())]

        crossed = [
            Plane(BOTH, left @ core, right.T.tocsr())
            for left, right in (
                (drugs.wide, diseases.wide),
                (drugs.alike, diseases.alike),
                (drugs.sharing, diseases.alike),
                (drugs.alike, diseases.sharing),
            )
            if self.drugs.lists or self.diseases.lists
        ]
        planes = [
            *drugs.planes,
            *(p.flipped() for p in diseases.planes),
            *crossed,
            *self.direct,
            *self.bridged,
        ]
        terms = [
            *votes((SHARED, SHARED), drugs.sharing, diseases.sharing),
            *votes((self.drugs.kind, self.diseases.kind), drugs.alike, diseases.alike),
            *self.direct,
        ]
        return Evidence(
            known,
            planes,
            (
                np.column_stack(drugs.traits).astype(np.float32),
                np.column_stack(diseases.traits).astype(np.float32),
            ),
            Screen.of(known, terms),
            [
                *votes(("", ""), drugs.close, diseases.close),
                *(Plane("", csr_array(p.left).sign(), csr_array(p.right).sign()) for p in self.direct),
            ],
        )


def _read(read: Reader, plane: Plane, _threads: int) -> Reading:
    return read(plane)

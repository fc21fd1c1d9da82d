"""All the evidence of a graph, for any subset of its treatments, and the features made of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphrepo.models.ranker.neighbours import Neighbours
from graphrepo.models.ranker.paths import bridged_paths, direct_paths
from graphrepo.models.ranker.planes import Pairs, Plane, product
from graphrepo.models.ranker.screen import POPULARITY, Screen
from graphrepo.models.ranker.side import SHARED, Side
from graphrepo.models.ranker.views import views
from graphrepo.models.ranker.walks import walks
from graphrepo.network import Floats, Network, Positions
from graphrepo.parallel import Workers
from graphrepo.schema import DISEASE, DRUG, PROTEIN

# A dense kernel is inverted in every round, so beyond this many cells a side uses neighbour lists alone.
_KERNEL_CELLS = 4_000_000


@dataclass(frozen=True)
class Table:
    """The evidence at some pairs. What holds for a whole drug or disease is kept once, as its traits."""

    pairs: Pairs
    values: Floats
    drug_traits: Floats
    disease_traits: Floats
    kinds: list[str]
    """The kind of evidence behind each feature."""

    def features(self, part: slice | Positions = slice(None)) -> Floats:
        traits = self.drug_traits[self.pairs.drugs[part]], self.disease_traits[self.pairs.diseases[part]]
        return np.hstack([self.values[:, part].T, *traits])


class Evidence(NamedTuple):
    known: csr_array
    planes: list[Plane]
    screen: Screen
    support: Callable[[], list[Plane]]
    """Planes whose sum counts a pair's separate pieces of close evidence."""

    def at(self, pairs: Pairs, jobs: int) -> Table:
        """The pairs must be in order of drug."""
        known = Pairs(*self.known.nonzero())
        joined = np.hstack([pairs, known])
        order = np.argsort(joined[0], kind="stable")
        with_known, back = Pairs(*joined[:, order]), np.empty_like(order)
        back[order] = np.arange(len(order))
        values = np.empty((len(self.planes), len(pairs.drugs)), np.float32)

        def read(_: None, number: int, _threads: int) -> Floats | None:
            plane = self.planes[number]
            found = plane.at(with_known)[back] if plane.tracked else plane.at(pairs)
            values[number] = found[: len(pairs.drugs)]
            return found[len(pairs.drugs) :].copy() if plane.tracked else None

        found = Workers(jobs).map(read, None, range(len(self.planes)), "Evidence")
        records = [record for record in found if record is not None]
        drugs, diseases = (
            _traits(ends, size, records) for ends, size in zip(known, self.known.shape, strict=True)
        )
        kinds = [plane.kind for plane in self.planes] + [POPULARITY] * 2 * drugs.shape[1]
        return Table(pairs, values, drugs, diseases, kinds)


class Graph:
    """What does not depend on which treatments are hidden."""

    def __init__(self, network: Network, without: tuple[str, ...], large: bool, jobs: int) -> None:
        self.treats = network.treats.astype(np.float32).sorted_indices()
        # A second edge between a treating pair would give a hidden treatment away.
        network = network.hiding(*self.treats.nonzero())
        found = views(network, without)

        def side(node_type: str, links: csr_array) -> Side:
            whole = not large and links.shape[0] * np.count_nonzero(np.diff(links.indptr)) <= _KERNEL_CELLS
            return Side(node_type.lower(), Neighbours.find(found[node_type], links, whole, jobs))

        self.drugs, self.diseases = side(DRUG, self.treats), side(DISEASE, self.treats.T.tocsr())
        self._whole_walks = not large and sum(self.treats.shape) ** 2 <= _KERNEL_CELLS
        self.direct, self.bridged = direct_paths(network), bridged_paths(network, found[PROTEIN])

    def evidence(self, known: csr_array) -> Evidence:
        drugs, diseases = self.drugs.flow(known), self.diseases.flow(known.T.tocsr())
        by_drug, by_disease = known[self.drugs.treated], known[:, self.diseases.treated]
        core = by_drug[:, self.diseases.treated]

        def votes(kinds: tuple[str, str], of_drugs: csr_array, of_diseases: csr_array) -> list[Plane]:
            return [Plane(kinds[0], of_drugs, by_drug), Plane(kinds[1], by_disease, of_diseases.T.tocsr())]

        crossed = [
            Plane("similar drugs for similar diseases", product(left, core), right.T)
            for left, right, possible in (
                (drugs.wide, diseases.wide, self.drugs.kinds and self.diseases.kinds),
                (drugs.alike, diseases.alike, self.drugs.kinds and self.diseases.kinds),
                (drugs.sharing, diseases.alike, self.diseases.kinds),
                (drugs.alike, diseases.sharing, self.drugs.kinds),
            )
            if possible
        ]
        planes = [*drugs.planes, *(plane.flipped() for plane in diseases.planes), *crossed]
        planes += [walks(known, drugs.steps, diseases.steps, self._whole_walks), *self.direct, *self.bridged]
        terms = votes((SHARED, SHARED), drugs.sharing, diseases.sharing)
        terms += votes((self.drugs.kind, self.diseases.kind), drugs.alike, diseases.alike)

        def support() -> list[Plane]:
            paths = [
                Plane("", csr_array(path.left).sign(), csr_array(path.right).sign()) for path in self.direct
            ]
            return votes(("", ""), drugs.close(), diseases.close()) + paths

        return Evidence(known, planes, Screen.of(known, terms + self.direct), support)


def _traits(ends: Positions, size: int, records: list[Floats]) -> Floats:
    """A node's degree, and how well each tracked plane would have found the treatments that it has."""
    degrees = np.bincount(ends, minlength=size)
    means = [np.bincount(ends, record, size) / np.maximum(degrees, 1) for record in records]
    return np.column_stack([degrees, degrees == 0, degrees == 1, *means]).astype(np.float32)

"""Meta-paths, and the count of their instances as a sparse matrix product.

A store holds every known treatment, so counting there during cross-validation would reveal held-out
pairs. A product sees only the network it is given. Instances are walks: a node or an edge may repeat,
and the Cypher queries count the same way.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import matmul
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphrepo.errors import InputError
from graphrepo.network import Network
from graphrepo.schema import BINDS, CAUSES, DISEASE, DRUG, TREATS, Relation


class Step(NamedTuple):
    relation: Relation
    backward: bool = False

    @property
    def start(self) -> str:
        return self.relation.tail if self.backward else self.relation.head

    @property
    def end(self) -> str:
        return self.relation.head if self.backward else self.relation.tail

    def __str__(self) -> str:
        if self.relation.head != self.relation.tail or self.relation.symmetric:
            return f"-{self.relation.type}-{self.end}"
        return f"<{self.relation.type}-{self.end}" if self.backward else f"-{self.relation.type}>{self.end}"

    def matrix(self, network: Network) -> csr_array:
        matrix = network.edges[self.relation]
        return matrix.T.tocsr() if self.backward else matrix


@dataclass(frozen=True)
class MetaPath:
    """Written as `Drug-BINDS-Protein-CAUSES-Disease`; a directed step within one type has `>` or `<`."""

    steps: tuple[Step, ...]

    def __str__(self) -> str:
        return self.steps[0].start + "".join(map(str, self.steps))

    def matrices(self, network: Network) -> list[csr_array]:
        return [step.matrix(network) for step in self.steps]


Counter = Callable[[Network, MetaPath], csr_array]

# The five meta-paths of EMP-SVD, in the paper's order.
PAPER_PATHS = (
    MetaPath((Step(TREATS),)),
    MetaPath((Step(BINDS), Step(CAUSES))),
    MetaPath((Step(BINDS), Step(BINDS, True), Step(TREATS))),
    MetaPath((Step(TREATS), Step(TREATS, True), Step(TREATS))),
    MetaPath((Step(TREATS), Step(CAUSES, True), Step(CAUSES))),
)


def count(network: Network, path: MetaPath) -> csr_array:
    return reduce(matmul, path.matrices(network))


def sharing_a_protein(network: Network) -> csr_array:
    """Ones at the pairs that are no reliable negatives."""
    return count(network, PAPER_PATHS[1]).sign()


def instances(network: Network, path: MetaPath) -> float:
    """The number of walks in all, at the cost of one pass over each step's edges."""
    matrices = path.matrices(network)
    return float(reduce(matmul, matrices, np.ones(matrices[0].shape[0])).sum())


def steps_from(network: Network, node_type: str) -> list[Step]:
    steps = [Step(relation, backward) for relation in sorted(network.edges) for backward in (False, True)]
    return [s for s in steps if s.start == node_type and not (s.backward and s.relation.symmetric)]


def allowed(network: Network, max_length: int = 3, start: str = DRUG, end: str = DISEASE) -> list[MetaPath]:
    """Every meta-path between two node types over relations that have edges, shortest first."""
    found: list[MetaPath] = []
    walks: list[tuple[Step, ...]] = [()]
    for _ in range(max_length):
        walks = [
            (*walk, step)
            for walk in walks
            for step in steps_from(network, walk[-1].end if walk else start)
            if network.edges[step.relation].nnz
        ]
        found += [MetaPath(walk) for walk in walks if walk[-1].end == end]
    return found


def parse(network: Network, text: str) -> MetaPath:
    """Read a meta-path as `str` writes it, in any letter case, or one of EMP-SVD's by its number."""
    wanted = text.strip().casefold()
    if wanted in ("1", "2", "3", "4", "5"):
        return PAPER_PATHS[int(wanted) - 1]
    first = wanted.replace("<", "-").partition("-")[0]
    here = next((name for name in network.nodes if name.casefold() == first), None)
    rest = wanted[len(first) :]
    if here is None or not rest:
        raise InputError(
            f"{text!r} is not a meta-path. Write one like Drug-BINDS-Protein-CAUSES-Disease; "
            "`graphrepo paths` lists those of this graph."
        )
    steps = []
    while rest:
        options = steps_from(network, here)
        fitting = [step for step in options if rest.startswith(str(step).casefold())]
        if not fitting:
            raise InputError(
                f"The meta-path {text!r} has no such step from {here}. "
                f"This graph offers: {', '.join(here + str(step) for step in options) or 'none'}."
            )
        steps.append(max(fitting, key=lambda step: len(str(step))))
        here, rest = steps[-1].end, rest[len(str(steps[-1])) :]
    return MetaPath(tuple(steps))

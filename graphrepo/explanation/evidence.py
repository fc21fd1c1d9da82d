"""All that speaks for each of many pairs: paths, and treatments of similar drugs and diseases."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from graphrepo.explanation import wording
from graphrepo.explanation.cypher import literal, pattern_template
from graphrepo.explanation.neighbours import find_neighbours
from graphrepo.explanation.paths import NONE, find_paths
from graphrepo.metapaths import MetaPath, Step
from graphrepo.network import Network, Positions, View
from graphrepo.schema import DISEASE, DRUG, TREATS, Relation
from graphrepo.similarity import stored


class Drawn(NamedTuple):
    """How a link looks in a picture. A `backward` one points towards the drug."""

    label: str
    is_edge: bool = False
    directed: bool = False
    backward: bool = False


@dataclass(frozen=True)
class Shape:
    """The links from a drug to a disease. A View among them is a likeness, which is no edge."""

    links: tuple[Step | View, ...]

    @cached_property
    def view(self) -> View | None:
        return next((link for link in self.links if isinstance(link, View)), None)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(link for link in self.links if isinstance(link, Step))

    @cached_property
    def node_types(self) -> list[str]:
        return [DRUG, *(link.end if isinstance(link, Step) else link.node_type for link in self.links)]

    @cached_property
    def template(self) -> str:
        return wording.neighbour_template(self.view) if self.view else wording.path_template(self.steps)

    @cached_property
    def pattern(self) -> str:
        return pattern_template(self.links)

    @cached_property
    def drawn(self) -> list[Drawn]:
        return [
            Drawn(wording.label(link.relation), True, not link.relation.symmetric, link.backward)
            if isinstance(link, Step)
            else Drawn(wording.likeness(link))
            for link in self.links
        ]

    def __str__(self) -> str:
        return (
            f"{self.view.node_type} {wording.likeness(self.view)}" if self.view else str(MetaPath(self.steps))
        )


class Edge(NamedTuple):
    relation: Relation
    head: int
    tail: int


class Chain(NamedTuple):
    """One piece of evidence. `nodes` are positions within the shape's node types."""

    pair: int
    shape: Shape
    nodes: tuple[int, ...]
    strength: float
    similarity: float

    def edges(self) -> list[Edge]:
        return [
            Edge(link.relation, *((end, start) if link.backward else (start, end)))
            for link, start, end in zip(self.shape.links, self.nodes, self.nodes[1:], strict=False)
            if isinstance(link, Step)
        ]


class Evidence:
    """Each pair's `keep` strongest paths and `keep` strongest likenesses. Pairs are given by position."""

    def __init__(self, network: Network, drugs: ArrayLike, diseases: ArrayLike, keep: int) -> None:
        self.network = network
        self.drugs: Positions = np.asarray(drugs, np.int64)
        self.diseases: Positions = np.asarray(diseases, np.int64)
        self._names: dict[str, list[str]] = {}

        paths = find_paths(network, self.drugs, self.diseases, keep)
        self.totals = paths.totals
        columns = ["step1", "step2", "step3"]
        shapes = paths.rows.groupby(columns)
        self.shapes = [
            Shape(tuple(paths.steps[step] for step in steps if step != NONE)) for steps in shapes.size().index
        ]
        rows = paths.rows.drop(columns=columns).assign(shape=shapes.ngroup(), similarity=np.nan)
        likenesses = [*self._likenesses(keep)]
        if likenesses:
            similar = pd.concat(likenesses).sort_values("strength", ascending=False, kind="stable")
            rows = pd.concat([rows, similar.groupby("pair").head(keep)])
        self.rows = rows.sort_values(["pair", "strength"], ascending=[True, False], ignore_index=True)

    def _likenesses(self, keep: int) -> Iterator[pd.DataFrame]:
        for node_type in (DRUG, DISEASE) if len(self.drugs) else ():
            for kind, resemblance in stored(self.network, node_type).items():
                view = View(node_type, kind)
                self.shapes.append(Shape((view, Step(TREATS)) if node_type == DRUG else (Step(TREATS), view)))
                found = find_neighbours(self.network, node_type, resemblance, self.drugs, self.diseases, keep)
                yield found.assign(second=NONE, shape=len(self.shapes) - 1)

    def chains(self, rows: pd.DataFrame | None = None) -> Iterator[Chain]:
        """By pair, strongest first."""
        rows = self.rows if rows is None else rows
        drugs, diseases = self.drugs.tolist(), self.diseases.tolist()
        columns = (
            rows[name].tolist() for name in ("pair", "shape", "first", "second", "strength", "similarity")
        )
        for pair, shape, first, second, strength, similarity in zip(*columns, strict=True):
            inner = (first,) if second == NONE else (first, second)
            yield Chain(pair, self.shapes[shape], (drugs[pair], *inner, diseases[pair]), strength, similarity)

    def ids(self, chain: Chain) -> list[str]:
        return [
            self.network.nodes[t].index[n] for t, n in zip(chain.shape.node_types, chain.nodes, strict=True)
        ]

    def names(self, chain: Chain) -> list[str]:
        for node_type in set(chain.shape.node_types) - self._names.keys():
            self._names[node_type] = wording.names(self.network, node_type).tolist()
        return [self._names[t][n] for t, n in zip(chain.shape.node_types, chain.nodes, strict=True)]

    def sentence(self, chain: Chain) -> str:
        return chain.shape.template.format(*self.names(chain), similarity=f"{chain.similarity:.2f}")

    def pattern(self, chain: Chain) -> str:
        return chain.shape.pattern.format(*map(literal, self.ids(chain)))


def best_reasons(network: Network, drugs: ArrayLike, diseases: ArrayLike) -> list[str]:
    """The strongest piece of evidence for each pair, as a sentence. Pairs are given by position."""
    evidence = Evidence(network, drugs, diseases, keep=1)
    reasons = [wording.NO_EVIDENCE] * len(evidence.drugs)
    for chain in evidence.chains(evidence.rows.drop_duplicates("pair")):
        reasons[chain.pair] = evidence.sentence(chain)
    return reasons

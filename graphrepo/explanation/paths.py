"""The strongest paths of two or three edges between drugs and diseases, for many pairs at once.

An edge weighs 1 / sqrt(the product of its ends' degrees in its relation), and a path weighs the product
of its edges, as in the degree-weighted path count (Himmelstein and Baranzini, 2015). So a path through a
hub counts for little. No node appears twice in a path: a known treatment never explains itself.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrepo.metapaths import Step, steps_from
from graphrepo.network import Floats, Network, Positions
from graphrepo.schema import CONTRAINDICATIONS, CORE_RELATIONS, DISEASE, DRUG

# What an edge other than TREATS, BINDS and CAUSES counts for: it says less about a mechanism.
INDIRECT = 0.5
# What a step from one of the drug's known uses to its proteins or its other drugs counts for. Scores lean
# on such paths, which by their length alone would rank below every path of two edges.
FROM_A_USE = 3
NONE = -1

Mask = NDArray[np.bool_]


class Paths(NamedTuple):
    rows: pd.DataFrame
    """By `pair`, strongest first: `strength`, the inner nodes `first` and `second` as positions within
    their types, and `step1` to `step3` as places in `steps`. Two edges leave `second` and `step2` NONE."""
    steps: list[Step]
    totals: Positions
    """The number of paths that each pair has in all."""


class _Hops(NamedTuple):
    """Edges of all types in one numbering of the nodes, sorted by where they start."""

    start: Positions
    end: Positions
    step: Positions
    weight: Floats


def find_paths(network: Network, drugs: Positions, diseases: Positions, keep: int) -> Paths:
    """At most `keep` paths for each pair. A pair's paths do not depend on which others are asked for."""
    graph = _Numbered(network.learnable())
    drugs, diseases = drugs + graph.offsets[DRUG], diseases + graph.offsets[DISEASE]
    anywhere = np.ones(graph.size, bool)
    outward = graph.hops(graph.mask(drugs), anywhere)
    inward = graph.hops(anywhere, graph.mask(diseases), by_end=True)
    middle = graph.hops(graph.mask(outward.end), graph.mask(inward.end), by_end=True, stay=True)

    # A pair that an edge joins is searched alone, so that the search can avoid its drug.
    joined = np.isin(drugs * graph.size + diseases, outward.start * graph.size + outward.end)
    searches = pd.DataFrame({"disease": diseases, "avoid": np.where(joined, drugs, NONE)})
    totals = np.zeros(len(drugs), int)
    found = [np.zeros((4, 0), int)]
    for (disease, avoid), pairs in searches.groupby(["disease", "avoid"]).indices.items():
        owner, first = _leaving(outward.start, drugs[pairs])
        last, between, weights = _approaches(inward, middle, disease, avoid, graph.mask(outward.end[first]))
        gates = middle.end[between]
        begins, ends = (np.searchsorted(gates, outward.end[first], side) for side in ("left", "right"))
        totals[pairs] = np.bincount(owner, ends - begins, len(pairs))

        # The best paths can only start with the edges whose own best paths are the best.
        live = np.flatnonzero(ends > begins)
        live = live[strongest(owner[live], outward.weight[first[live]] * weights[begins[live]], keep)]
        edge, rest = _spans(begins[live], np.minimum(ends[live], begins[live] + keep))
        edge = live[edge]
        best = strongest(owner[edge], outward.weight[first[edge]] * weights[rest], keep)
        edge, rest = edge[best], rest[best]
        found.append(np.stack([pairs[owner[edge]], first[edge], between[rest], last[rest]]))

    table = np.hstack(found)
    pair, first, between, last = table[:, np.argsort(table[0], kind="stable")]
    rows = {
        "pair": pair,
        "strength": outward.weight[first] * (inward.weight[last] * middle.weight[between]),
        "first": graph.local(outward.end[first]),
        "second": np.where(middle.step[between] == NONE, NONE, graph.local(inward.end[last])),
        "step1": outward.step[first],
        "step2": middle.step[between],
        "step3": inward.step[last],
    }
    return Paths(pd.DataFrame(rows), graph.steps, totals)


def strongest(groups: Positions, weights: Floats, keep: int) -> Positions:
    """The places of each group's `keep` greatest weights, by group and falling weight. Ties keep order."""
    order = np.lexsort((-weights, groups))
    ordered = groups[order]
    return order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < keep]


def _approaches(
    inward: _Hops, middle: _Hops, disease: int, avoid: int, gates: Mask
) -> tuple[Positions, Positions, Floats]:
    """The ways from the `gates` to a disease, by gate and falling weight: last hop, middle hop, weight."""
    _, last = _leaving(inward.start, np.array([disease]))
    last = last[inward.end[last] != avoid]
    owner, between = _leaving(middle.start, inward.end[last])
    useful = gates[middle.end[between]] & (middle.end[between] != disease)
    last, between = last[owner[useful]], between[useful]
    weights = inward.weight[last] * middle.weight[between]
    order = np.lexsort((-weights, middle.end[between]))
    return last[order], between[order], weights[order]


def _leaving(starts: Positions, nodes: Positions) -> tuple[Positions, Positions]:
    return _spans(np.searchsorted(starts, nodes), np.searchsorted(starts, nodes, "right"))


def _spans(begins: Positions, ends: Positions) -> tuple[Positions, Positions]:
    """Every number in each range, after the range that it belongs to."""
    sizes = ends - begins
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (ends - sizes.cumsum())[owner]


class _Numbered:
    """A network whose nodes are numbered through all types."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.bounds = np.cumsum([0, *map(len, network.nodes.values())])
        self.offsets = dict(zip(network.nodes, self.bounds, strict=False))
        self.size = int(self.bounds[-1])
        steps = (step for node_type in network.nodes for step in steps_from(network, node_type))
        # A path is offered as a reason for a pair, and a contraindication is none.
        self.steps = [step for step in steps if step.relation not in CONTRAINDICATIONS]

    def mask(self, nodes: Positions) -> Mask:
        mask = np.zeros(self.size, bool)
        mask[nodes] = True
        return mask

    def local(self, nodes: Positions) -> Positions:
        return nodes - self.bounds[np.searchsorted(self.bounds, nodes, "right") - 1]

    def hops(self, starts: Mask, ends: Mask, *, by_end: bool = False, stay: bool = False) -> _Hops:
        """The edges between two sets. `by_end` turns each around; `stay` adds hops that go nowhere."""
        both = np.flatnonzero(starts & ends & stay)
        parts = [(both, both, np.full(len(both), NONE), np.ones(len(both))), *self._between(starts, ends)]
        start, end, step, weight = map(np.concatenate, zip(*parts, strict=True))
        if by_end:
            start, end = end, start
        order = np.lexsort((end, start))
        return _Hops(start[order], end[order], step[order], weight[order])

    def _between(self, starts: Mask, ends: Mask) -> Iterator[_Hops]:
        for number, step in enumerate(self.steps):
            relation, matrix = step.relation, self.network.edges[step.relation]
            at_head, at_tail = (ends, starts) if step.backward else (starts, ends)
            head_base, tail_base = self.offsets[relation.head], self.offsets[relation.tail]
            rows = np.flatnonzero(at_head[head_base : head_base + matrix.shape[0]])
            columns = at_tail[tail_base : tail_base + matrix.shape[1]]
            if not (len(rows) and columns.any()):
                continue
            owner, places = _spans(matrix.indptr[rows], matrix.indptr[rows + 1])
            wanted = columns[matrix.indices[places]]
            heads, tails = rows[owner[wanted]], matrix.indices[places[wanted]]
            degrees = np.diff(matrix.indptr)[heads] * np.bincount(matrix.indices)[tails]
            worth = INDIRECT if relation not in CORE_RELATIONS else FROM_A_USE if step.start == DISEASE else 1
            weights = worth / np.sqrt(degrees)
            heads, tails = heads + head_base, tails + tail_base
            start, end = (tails, heads) if step.backward else (heads, tails)
            yield _Hops(start, end, np.full(len(heads), number), weights)

"""Which sources hold the edges of each piece of evidence."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from graphrepo.explanation.evidence import Chain, Edge
from graphrepo.schema import Relation

EdgeSources = Callable[[Relation, list[tuple[int, int]]], list[list[str]]]
"""The names of the sources of each of these edges, whose ends are given by position."""

BY_HAND = "added by hand"


def sources_of(chains: Sequence[Chain], edge_sources: EdgeSources | None) -> list[str]:
    """For each chain, its sources in the order of its edges. A network with no store has none."""
    if edge_sources is None:
        return [""] * len(chains)
    edges = [chain.edges() for chain in chains]
    wanted = defaultdict(list)
    for relation, head, tail in {edge for own in edges for edge in own}:
        wanted[relation].append((head, tail))
    held = {
        Edge(relation, *ends): names or [BY_HAND]
        for relation, pairs in wanted.items()
        for ends, names in zip(pairs, edge_sources(relation, pairs), strict=True)
    }
    return [", ".join(dict.fromkeys(name for edge in own for name in held[edge])) for own in edges]

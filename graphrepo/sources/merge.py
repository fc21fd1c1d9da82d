"""Sources become one graph: join their nodes, then carry edges, similarities and profiles over to those."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo.errors import InputError
from graphrepo.network import Network, Positions, Profile, Similarity, View, adjacency
from graphrepo.schema import CORE_RELATIONS, CORE_TYPES, LIST_COLUMNS, TEXT_COLUMNS, Relation
from graphrepo.sources.joining import Joined, join
from graphrepo.sources.source import Source, moved_profile, moved_similarity

Places = Mapping[str, Positions]
Views = tuple[dict[View, Similarity], dict[View, Profile]]

NO_ROWS = pd.DataFrame(columns=["id", *TEXT_COLUMNS, *LIST_COLUMNS], dtype="str").assign(creates=False)


def join_all(tables: Mapping[str, Mapping[str, pd.DataFrame]], also: Iterable[str] = ()) -> dict[str, Joined]:
    """`tables` holds each source's node tables. The result has their types, the core ones and `also`."""
    node_types = dict.fromkeys([*CORE_TYPES, *sorted({*also, *(t for own in tables.values() for t in own)})])
    return {
        node_type: join({name: own.get(node_type, NO_ROWS) for name, own in tables.items()})
        for node_type in node_types
    }


def places_of(joined: Mapping[str, Joined], name: str) -> Places:
    return {node_type: nodes.places[name] for node_type, nodes in joined.items()}


def placed_edges(relation: Relation, matrix: csr_array, places: Places) -> tuple[Positions, Positions]:
    """A source's edges as rows of the graph's nodes, less those with a missing end or now a loop."""
    edges = matrix.tocoo()
    heads, tails = places[relation.head][edges.row], places[relation.tail][edges.col]
    kept = (heads >= 0) & (tails >= 0) & ((heads != tails) | (relation.head != relation.tail))
    heads, tails = heads[kept], tails[kept]
    return (np.minimum(heads, tails), np.maximum(heads, tails)) if relation.symmetric else (heads, tails)


def relation_matrix(
    relation: Relation, heads: Positions, tails: Positions, sizes: Mapping[str, int]
) -> csr_array:
    if relation.symmetric:
        heads, tails = np.concatenate([heads, tails]), np.concatenate([tails, heads])
    return adjacency(heads, tails, (sizes[relation.head], sizes[relation.tail]))


def placed_views(views: Mapping[str, tuple[Views, Places]], sizes: Mapping[str, int]) -> Views:
    """All sources' similarities and profiles. A kind that is already taken gets its source's name."""
    similarities: dict[View, Similarity] = {}
    profiles: dict[View, Profile] = {}

    def free(view: View, name: str) -> View:
        return (
            view._replace(kind=f"{view.kind} ({name})") if view in similarities or view in profiles else view
        )

    for name, ((own_similarities, own_profiles), places) in views.items():
        for view, similarity in own_similarities.items():
            similarity = moved_similarity(similarity, places[view.node_type])
            if len(similarity.nodes):
                similarities[free(view, name)] = similarity
        for view, profile in own_profiles.items():
            profile = moved_profile(profile, places[view.node_type], sizes[view.node_type])
            if profile.matrix.nnz:
                profiles[free(view, name)] = profile
    return dict(sorted(similarities.items())), dict(sorted(profiles.items()))


def all_relations(relations: Iterable[Relation], node_types: Iterable[str]) -> list[Relation]:
    """The core relations, then the others in order. Refuses names that a store could not tell apart."""
    found = list(dict.fromkeys([*CORE_RELATIONS, *sorted(relations)]))
    for relation in found:
        if relation.symmetric and relation._replace(symmetric=False) in found:
            raise InputError(f"{relation} has a direction in one source and none in another. Rename one.")
    names = {*(("node", name) for name in node_types), *(("edge", relation.type) for relation in found)}
    seen = {"run": "Run", "graphrepo": "Graphrepo", "graphrepopart": "GraphrepoPart"}
    for kind, name in sorted(names, reverse=True):
        if name.lower() in seen:
            raise InputError(
                f"The {kind} type {name} cannot stand beside {seen[name.lower()]}: "
                "type names must differ by more than letter case. Rename it."
            )
        seen[name.lower()] = name
    return found


def network_of(*sources: Source) -> Network:
    """The network that loading these sources in this order into an empty store would give."""
    named = {f"source {number}": source for number, source in enumerate(sources, 1)}
    joined = join_all({name: source.nodes for name, source in named.items()})
    sizes = {node_type: len(nodes.nodes) for node_type, nodes in joined.items()}
    edges = {}
    for relation in all_relations((r for source in sources for r in source.edges), joined):
        parts = [
            placed_edges(relation, source.edges[relation], places_of(joined, name))
            for name, source in named.items()
            if relation in source.edges
        ]
        heads, tails = np.concatenate([np.empty((2, 0), int), *parts], axis=1)
        edges[relation] = relation_matrix(relation, heads, tails, sizes)
    views = {name: ((s.similarities, s.profiles), places_of(joined, name)) for name, s in named.items()}
    nodes = {node_type: nodes.nodes.drop(columns="sources") for node_type, nodes in joined.items()}
    return Network(nodes, edges, *placed_views(views, sizes))

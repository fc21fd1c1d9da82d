"""Read a store into a Network."""

from collections.abc import Mapping

import pandas as pd
from scipy.sparse import csr_array

from graphrepo.errors import StoreError
from graphrepo.network import Network
from graphrepo.schema import LIST_COLUMNS, TEXT_COLUMNS, Relation
from graphrepo.sources.merge import placed_views, relation_matrix
from graphrepo.store import kept_sources
from graphrepo.store.graph import Graph, positions


def require_data(graph: Graph) -> None:
    if graph.is_empty:
        raise StoreError("The graph is empty. Load data with `graphrepo load`, or try `graphrepo demo`.")


def network(graph: Graph, details: bool = False) -> Network:
    """The known edges of the graph. Without `details`, nodes have only their name."""
    columns = (*TEXT_COLUMNS, *LIST_COLUMNS) if details else ("name",)
    nodes = {node_type: graph.nodes(node_type, columns) for node_type in graph.catalog.node_types}
    return completed(graph, nodes, {})


def completed(graph: Graph, nodes: Mapping[str, pd.DataFrame], held: Mapping[Relation, csr_array]) -> Network:
    """The network over these nodes. Relations that are not `held` already are read."""
    ids = {node_type: table.index for node_type, table in nodes.items()}
    sizes = {node_type: len(table) for node_type, table in nodes.items()}
    edges = {
        r: held[r] if r in held else relation_matrix(r, *graph.edges(r, ids), sizes)
        for r in graph.catalog.relations
    }
    views = {}
    for name in graph.catalog.sources:
        if kept_sources.view_names(graph, name):
            placed = kept_sources.placement(graph, name)
            places = {node_type: positions(ids[node_type], rows) for node_type, rows in placed.items()}
            views[name] = kept_sources.views(graph, name), places
    return Network(nodes, edges, *placed_views(views, sizes))

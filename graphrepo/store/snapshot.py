"""A packed copy of the network, kept by `train`, from which `predict` and `explain` start in milliseconds.

It is used only while the sources, and the counts of nodes and edges, are as they were. Drugs, diseases
and the edges between them, which people edit by hand, are always read anew.
"""

import json
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo.network import Network
from graphrepo.schema import DISEASE, DRUG, TREATS, Relation
from graphrepo.store import kept_sources, networks
from graphrepo.store.change import Change
from graphrepo.store.graph import Graph
from graphrepo.store.packing import pack_arrays, pack_table, unpack_arrays, unpack_table
from graphrepo.store.statements import quoted

PREFIX = "snapshot|"


def _is_copied(relation: Relation) -> bool:
    return relation != TREATS and not relation.is_flag


def census(graph: Graph) -> str:
    """The sources' digests, and counts that Neo4j looks up rather than makes."""
    patterns = [f"(:{quoted(node_type)})" for node_type in graph.catalog.node_types]
    patterns += [
        f"()-[:{quoted(kind)}]->()"
        for kind in sorted({r.type for r in graph.catalog.relations if _is_copied(r)})
    ]
    counts = graph.table(
        " UNION ALL ".join(
            f"MATCH {p} WITH count(*) AS n RETURN {at} AS place, n" for at, p in enumerate(patterns)
        )
    )
    digests = sorted(
        key for name, key in graph.catalog.attachments.items() if name.startswith(kept_sources.PREFIX)
    )
    return json.dumps([digests, counts.sort_by("place")["n"].to_pylist()])


def keep(change: Change, network: Network, taken_at: str) -> None:
    """`taken_at` is the census of the state from which `network` was read."""
    arrays = {
        "census": np.array(taken_at),
        "sizes": np.array([len(table) for table in network.nodes.values()]),
    }
    for relation, matrix in network.edges.items():
        if _is_copied(relation):
            arrays |= {f"{relation} indptr": matrix.indptr, f"{relation} indices": matrix.indices}
    change.attach(f"{PREFIX}edges", pack_arrays(arrays))
    change.attach(f"{PREFIX}nodes", pack_table(pd.concat(network.nodes.values()).reset_index()))


def network(graph: Graph) -> Network:
    """The same as `networks.network`, and read by it where there is no copy that still holds."""
    if f"{PREFIX}edges" not in graph.catalog.attachments:
        return networks.network(graph)
    arrays = unpack_arrays(graph.attachment(f"{PREFIX}edges"))
    if str(arrays["census"]) != census(graph):
        return networks.network(graph)
    rows, ends = unpack_table(graph.attachment(f"{PREFIX}nodes")).set_index("id"), np.cumsum(arrays["sizes"])
    copied = {
        t: rows.iloc[end - size : end]
        for t, size, end in zip(graph.catalog.node_types, arrays["sizes"], ends, strict=True)
    }
    nodes = copied | {node_type: graph.nodes(node_type) for node_type in (DRUG, DISEASE)}
    if not all(nodes[node_type].index.equals(copied[node_type].index) for node_type in (DRUG, DISEASE)):
        return networks.network(graph)
    return networks.completed(
        graph, nodes, {r: _matrix(r, arrays, nodes) for r in graph.catalog.relations if _is_copied(r)}
    )


def _matrix(
    relation: Relation, arrays: Mapping[str, np.ndarray], nodes: Mapping[str, pd.DataFrame]
) -> csr_array:
    indices, indptr = arrays[f"{relation} indices"], arrays[f"{relation} indptr"]
    return csr_array(
        (np.ones(len(indices)), indices, indptr), shape=(len(nodes[relation.head]), len(nodes[relation.tail]))
    )

"""Ask a store which sources hold given edges."""

import pandas as pd

from graphrepo.network import Network
from graphrepo.schema import Relation
from graphrepo.sources.labels import LABEL_SEPARATOR
from graphrepo.store.graph import Graph

# Beyond this many edges it is quicker to read their whole relation.
_FEW = 200


def edge_sources(
    graph: Graph, network: Network, relation: Relation, edges: list[tuple[int, int]]
) -> list[list[str]]:
    ids = {node_type: nodes.index for node_type, nodes in network.nodes.items()}
    if len(edges) <= _FEW:
        pairs = [(ids[relation.head][head], ids[relation.tail][tail]) for head, tail in edges]
        held = graph.edge_sources(relation, pairs)
        return [held.get(pair, []) for pair in pairs]
    loaded = graph.loaded_edges(relation, ids)
    if relation.symmetric:
        loaded = pd.concat([loaded, loaded.rename(columns={"head": "tail", "tail": "head"})])
    wanted = pd.DataFrame(edges, columns=["head", "tail"])
    labels = wanted.merge(loaded.drop_duplicates(["head", "tail"]), how="left")["label"]
    return [label.split(LABEL_SEPARATOR) if isinstance(label, str) else [] for label in labels.tolist()]

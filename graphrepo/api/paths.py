"""List meta-paths, and count their instances."""

import numpy as np
import pandas as pd

from graphrepo import metapaths
from graphrepo.api.graph import looking
from graphrepo.dwpc import path_counts
from graphrepo.errors import InputError
from graphrepo.lookup import LOOKUP_COLUMNS, find_node
from graphrepo.metapaths import MetaPath
from graphrepo.network import Network
from graphrepo.progress import log
from graphrepo.schema import DISEASE, DRUG
from graphrepo.store import Target, networks
from graphrepo.store.counting import count_in_cypher, suits_cypher
from graphrepo.store.graph import Graph

MAX_LENGTH = 6
MAX_PAIRS = 50_000_000


def paths(
    metapath: str | None = None,
    *,
    db: Target = None,
    drug: str | None = None,
    disease: str | None = None,
    damping: float = 0.4,
    walks: bool = True,
    max_length: int = 3,
) -> pd.DataFrame:
    """Each pair's `count` and degree-weighted count (`dwpc`) for a meta-path, highest `dwpc` first.

    With no meta-path, lists those from Drug to Disease. With `walks` false, an instance that visits a
    node twice does not count.
    """
    if not 1 <= max_length <= MAX_LENGTH or not 0 <= damping <= 1:
        raise InputError(f"The greatest length is from 1 to {MAX_LENGTH}, and the damping from 0 to 1.")
    if metapath is None and (drug or disease):
        raise InputError(
            "Name the meta-path to count, or use `graphrepo explain` for all the paths of a pair."
        )

    def look(graph: Graph) -> pd.DataFrame:
        network = networks.network(graph)
        if metapath is None:
            listed = [
                (str(p), len(p.steps), int(metapaths.instances(network, p)))
                for p in metapaths.allowed(network, max_length)
            ]
            return pd.DataFrame(listed, columns=["metapath", "length", "walks"])
        path = metapaths.parse(network, str(metapath))
        starts = _chosen(graph, network, path.steps[0].start, DRUG, drug)
        ends = _chosen(graph, network, path.steps[-1].end, DISEASE, disease)
        return _counted(graph, network, path, starts, ends, damping, walks)

    return looking(db, look)


def _chosen(graph: Graph, network: Network, node_type: str, wanted_type: str, text: str | None) -> slice:
    if text is None:
        return slice(0, len(network.nodes[node_type]))
    if node_type != wanted_type:
        raise InputError(
            f"That end of the meta-path is a {node_type}, so it cannot be limited to a {wanted_type}."
        )
    place = network.nodes[node_type].index.get_loc(
        find_node(graph.nodes(node_type, LOOKUP_COLUMNS), text, node_type)
    )
    return slice(place, place + 1)


def _counted(
    graph: Graph, network: Network, path: MetaPath, starts: slice, ends: slice, damping: float, walks: bool
) -> pd.DataFrame:
    pairs = min(metapaths.instances(network, path), (starts.stop - starts.start) * (ends.stop - ends.start))
    if pairs > MAX_PAIRS:
        raise InputError(
            f"{path} may link {pairs:,.0f} pairs, and the limit is {MAX_PAIRS:,}. Add --drug or --disease."
        )
    if in_cypher := walks and suits_cypher(network, path):
        counts = count_in_cypher(graph, network, path)[starts, ends].tocoo()
    else:
        counts = path_counts(network, path, 0, walks, starts, ends).tocoo()
    log.info(
        f"{path}: {counts.sum():,.0f} instances, counted {'in Cypher' if in_cypher else 'by sparse products'}."
    )
    weighted = path_counts(network, path, damping, walks, starts, ends).sorted_indices()
    first, last = path.steps[0].start, path.steps[-1].end
    labels = (first.lower(), last.lower()) if first != last else ("start", "end")
    dwpc = weighted[counts.row, counts.col] if counts.nnz else np.empty(0)
    order = np.lexsort((counts.col, counts.row, -dwpc))
    columns: dict[str, object] = {}
    for label, node_type, at in zip(
        labels, (first, last), (counts.row + starts.start, counts.col + ends.start), strict=True
    ):
        nodes = network.nodes[node_type].iloc[at[order]]
        columns |= {f"{label}_id": nodes.index, f"{label}_name": nodes["name"].array}
    return pd.DataFrame(
        {**columns, "count": counts.data[order].round().astype(np.int64), "dwpc": dwpc[order]}
    )

"""Count meta-path instances in Cypher, with the same text on both stores."""

from importlib.resources import files

import numpy as np
from scipy.sparse import csr_array

from graphrepo.errors import StoreError
from graphrepo.metapaths import PAPER_PATHS, MetaPath, count, instances, sharing_a_protein
from graphrepo.network import Network
from graphrepo.store.base import Store
from graphrepo.store.graph import Graph, positions
from graphrepo.store.statements import is_known, quoted

# A database visits each instance, at about a million a second, and a sparse product does not.
MAX_CYPHER_INSTANCES = 1_000_000


def shipped(name: str) -> str:
    return files("graphrepo.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def count_query(path: MetaPath) -> str:
    """The shipped query, or one written after its pattern."""
    if path in PAPER_PATHS:
        return shipped(f"metapath_{PAPER_PATHS.index(path) + 1}")
    lines = []
    for hop, step in enumerate(path.steps):
        if hop:
            kept = [*(f"id{stop}" for stop in range(hop - 1)), f"n{hop - 1}.id AS id{hop - 1}", f"n{hop}"]
            lines.append(f"WITH DISTINCT {', '.join(kept)}")
        edge = f"-[r{hop}:{quoted(step.relation.type)}]-"
        edge = edge if step.relation.symmetric else f"<{edge}" if step.backward else f"{edge}>"
        lines.append(
            f"MATCH (n{hop}:{quoted(step.start)}){edge}(n{hop + 1}:{quoted(step.end)}) "
            f"WHERE {is_known(step.relation, f'r{hop}')}"
        )
    stops = range(len(path.steps) + 1)
    kept = [*(f"id{stop}" for stop in stops[:-2]), *(f"n{stop}.id AS id{stop}" for stop in stops[-2:])]
    lines.append(f"WITH DISTINCT {', '.join(kept)}")
    lines.append("WHERE " + " AND ".join(f"id{stop} > ''" for stop in stops))
    return "\n".join([*lines, f"RETURN id0, id{stops[-1]}, count(*) AS walks"])


def _matrix(graph: Graph, query: str, network: Network, path: MetaPath) -> csr_array:
    rows = graph.table(query)
    starts, ends = (network.nodes[node_type].index for node_type in (path.steps[0].start, path.steps[-1].end))
    at = positions(starts, rows[0]), positions(ends, rows[1])
    values = np.asarray(rows[2].cast("float64")) if rows.num_columns > 2 else np.ones(rows.num_rows)
    inside = (at[0] >= 0) & (at[1] >= 0)
    return csr_array((values[inside], (at[0][inside], at[1][inside])), shape=(len(starts), len(ends)))


def count_in_cypher(graph: Graph, network: Network, path: MetaPath) -> csr_array:
    """`network` is the graph as it was read. A store that has changed since is refused."""
    counts = _matrix(graph, count_query(path), network, path)
    if counts.sum() != instances(network, path):
        raise StoreError("The graph changed while its paths were being counted. Run the command again.")
    return counts


def suits_cypher(network: Network, path: MetaPath) -> bool:
    """The database may start from any step, so no stretch of the path may have too many instances."""
    ends = range(len(path.steps) + 1)
    stretches = (MetaPath(path.steps[start:end]) for end in ends for start in range(end))
    return all(instances(network, stretch) <= MAX_CYPHER_INSTANCES for stretch in stretches)


class StoreCounts:
    """What `train` gives a model in place of the sparse products."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def count(self, network: Network, path: MetaPath) -> csr_array:
        if not suits_cypher(network, path):
            return count(network, path)
        return self._store.read(lambda graph: count_in_cypher(graph, network, path))

    def sharing_a_protein(self, network: Network) -> csr_array:
        if not suits_cypher(network, PAPER_PATHS[1]):
            return sharing_a_protein(network)
        return self._store.read(
            lambda graph: _matrix(graph, shipped("common_protein"), network, PAPER_PATHS[1])
        )

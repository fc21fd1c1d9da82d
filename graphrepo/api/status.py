"""What a store holds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from graphrepo.network import Network
from graphrepo.progress import log
from graphrepo.schema import DISEASE, DRUG
from graphrepo.store import Target, networks, open_store
from graphrepo.store.graph import Graph

Line = tuple[str, str, int | None, str]


def status(*, db: Target = None) -> pd.DataFrame:
    """`section`, `name`, `count` and `detail` of the nodes, edges, similarities, sources and runs."""
    with open_store(db) as store:
        lines = store.read(lambda graph: list(_lines(graph)))
    if not any(line[2] for line in lines):
        log.info("The graph is empty. Add data with `graphrepo load`.")
    return pd.DataFrame(lines, columns=["section", "name", "count", "detail"]).astype({"count": "Int64"})


def _lines(graph: Graph) -> Iterator[Line]:
    network = networks.network(graph)
    for node_type, table in network.nodes.items():
        yield "nodes", node_type, len(table), f"{(table['name'] != '').sum():,} with a name"
    for node_type, axis in ((DRUG, 1), (DISEASE, 0)):
        untreated = (network.treats.sum(axis=axis) == 0).sum()
        yield (
            "isolated",
            node_type,
            _isolated(network, node_type),
            f"with no edge; {untreated:,} have no known TREATS edge",
        )
    for relation, matrix in network.edges.items():
        yield "edges", str(relation), matrix.nnz // (2 if relation.symmetric else 1), ""
    for view, similarity in network.similarities.items():
        yield "similarity", " ".join(view), len(similarity.nodes), "nodes covered"
    for view, profile in network.profiles.items():
        covered = int(np.count_nonzero(np.diff(profile.matrix.indptr)))
        yield "profile", " ".join(view), covered, f"nodes covered, by {len(profile.features):,} features"
    for name, source in graph.catalog.sources.items():
        yield "source", name, None, f"loaded {source['loaded']}; licence: {source['licence'] or 'not given'}"
        if source["citation"]:
            yield "citation", name, None, source["citation"]
    if graph.catalog.runs:
        yield from _runs(graph, network)


def _runs(graph: Graph, network: Network) -> Iterator[Line]:
    fingerprint = network.fingerprint()
    counted = graph.table(
        "MATCH (:Drug)-[t:TREATS]->(:Disease) WHERE t.predicted = true AND t.run > '' "
        "RETURN t.run AS run, count(*) AS edges"
    )
    edges = dict(zip(*counted.to_pydict().values(), strict=True))
    for run in graph.catalog.runs:
        age = "up to date" if run["fingerprint"] == fingerprint else "older than the data"
        yield (
            "run",
            run["id"],
            edges.get(run["id"], 0),
            f"predicted edges; seed {run['seed']}; {run['time']}; {age}",
        )


def _isolated(network: Network, node_type: str) -> int:
    degree = np.zeros(len(network.nodes[node_type]))
    for relation, matrix in network.edges.items():
        for end, axis in ((relation.head, 1), (relation.tail, 0)):
            if end == node_type:
                degree += matrix.sum(axis=axis)
    return int((degree == 0).sum())

"""Each source is kept as it was read, so that the graph can be joined again when another comes or goes."""

import json

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo.network import Profile, Similarity, View
from graphrepo.schema import Relation
from graphrepo.sources.merge import Views
from graphrepo.sources.source import Source
from graphrepo.store.change import Change
from graphrepo.store.graph import Graph
from graphrepo.store.packing import pack, pack_arrays, pack_table, unpack, unpack_arrays, unpack_table

PREFIX = "source|"


def prefix(name: str) -> str:
    """A source's name holds no bar, so no prefix starts another."""
    return f"{PREFIX}{name}|"


def keep(change: Change, name: str, source: Source) -> None:
    nodes = [table.assign(type=node_type) for node_type, table in source.nodes.items()]
    change.attach(f"{prefix(name)}nodes", pack_table(pd.concat(nodes)))
    arrays: dict[str, np.ndarray] = {}
    for number, matrix in enumerate(source.edges.values()):
        arrays |= {f"{number} indptr": matrix.indptr, f"{number} indices": matrix.indices}
    listed = np.array(json.dumps([[relation, matrix.shape] for relation, matrix in source.edges.items()]))
    change.attach(f"{prefix(name)}edges", pack_arrays({"relations": listed, **arrays}))
    for view, similarity in source.similarities.items():
        # One vector a node, after the list of the nodes.
        vectors = [similarity.nodes.astype("<i8"), *similarity.values.astype("<f8")]
        change.attach(f"{prefix(name)}similarity|{'|'.join(view)}", [vector.tobytes() for vector in vectors])
    for view, profile in source.profiles.items():
        matrix = profile.matrix
        arrays = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
        labels = {"features": profile.features.to_numpy(str), "measure": np.array(profile.measure)}
        change.attach(f"{prefix(name)}profile|{'|'.join(view)}", pack_arrays(arrays | labels))


def keep_placement(change: Change, name: str, placement: dict[str, list[str]]) -> None:
    change.attach(f"{prefix(name)}placement", pack(json.dumps(placement, sort_keys=True).encode()))


def placement(graph: Graph, name: str) -> dict[str, list[str]]:
    """For each of the source's rows, the id of its node in the graph, or ""."""
    return json.loads(unpack(graph.attachment(f"{prefix(name)}placement")))


def nodes(graph: Graph, name: str) -> dict[str, pd.DataFrame]:
    rows = unpack_table(graph.attachment(f"{prefix(name)}nodes"))
    return {
        str(node_type): table.drop(columns="type").reset_index(drop=True)
        for node_type, table in rows.groupby("type")
    }


def edges(graph: Graph, name: str) -> dict[Relation, csr_array]:
    arrays = unpack_arrays(graph.attachment(f"{prefix(name)}edges"))
    found = {}
    for number, (relation, shape) in enumerate(json.loads(str(arrays["relations"]))):
        indices, indptr = arrays[f"{number} indices"], arrays[f"{number} indptr"]
        found[Relation(*relation)] = csr_array(
            (np.ones(len(indices), bool), indices, indptr), shape=tuple(shape)
        )
    return found


def view_names(graph: Graph, name: str) -> list[tuple[str, View]]:
    """Each view of a source, after "similarity" or "profile"."""
    own = [
        key.removeprefix(prefix(name)) for key in graph.catalog.attachments if key.startswith(prefix(name))
    ]
    return [(form, View(*view)) for form, *view in (key.split("|", 2) for key in own) if view]


def views(graph: Graph, name: str) -> Views:
    similarities, profiles = {}, {}
    for form, view in view_names(graph, name):
        parts = graph.attachment(f"{prefix(name)}{form}|{'|'.join(view)}")
        if form == "similarity":
            rows = np.frombuffer(parts[0], "<i8")
            similarities[view] = Similarity(
                rows, np.frombuffer(b"".join(parts[1:]), "<f8").reshape(len(rows), -1)
            )
        else:
            arrays = unpack_arrays(parts)
            shape = len(arrays["indptr"]) - 1, len(arrays["features"])
            matrix = csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=shape)
            profiles[view] = Profile(matrix, pd.Index(arrays["features"]), arrays["measure"].item())
    return similarities, profiles

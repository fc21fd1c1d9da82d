"""Decide which rows of which sources are one node, for one node type.

Rows with the same key are one node. Cross-references join further, unless that would fuse two nodes of
one namespace: such a mapping is reported and not used. The outcome follows from the sources alone, so
a mapping may be loaded before or after the data that it joins, and removing it parts the nodes again.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from graphrepo.network import Positions, adjacency
from graphrepo.schema import SEPARATOR
from graphrepo.sources.identifiers import identify
from graphrepo.sources.labels import relabel, unlabelled
from graphrepo.sources.source import combine_rows


class Ambiguity(NamedTuple):
    """Nodes that a cross-reference would fuse, and the sources of the nodes and of the cross-reference."""

    keys: tuple[str, ...]
    sources: frozenset[str]


class Joined(NamedTuple):
    nodes: pd.DataFrame
    """Indexed by sorted id, with a source's text and list columns, and `sources`."""
    places: dict[str, Positions]
    """For each source, the row of `nodes` that each of its rows describes, or -1."""
    ambiguities: list[Ambiguity]


def join(tables: Mapping[str, pd.DataFrame]) -> Joined:
    """Earlier sources come first. A `placed` column holds the id that a row's node has had so far."""
    rows = pd.concat(
        [table.assign(source=name, placed=table.get("placed", "")) for name, table in tables.items()],
        ignore_index=True,
    )
    rows[["namespace", "key"]] = _identified(rows["id"], rows["namespace"])
    _adopt_namespaces(rows)
    rows["cluster"], ambiguities = _clusters(rows)
    rows.loc[_disowned(rows), "placed"] = ""
    rows["node"] = _node_ids(rows[rows["creates"]]).reindex(rows["cluster"]).array
    nodes = _described(rows[rows["node"].notna()])
    ends = np.cumsum([len(table) for table in tables.values()])
    places = dict(zip(tables, np.split(nodes.index.get_indexer(rows["node"]), ends[:-1]), strict=True))
    nodes["sources"] = relabel(unlabelled(len(nodes)), {name: at[at >= 0] for name, at in places.items()})
    return Joined(nodes.astype("str"), places, ambiguities)


def _identified(ids: pd.Series, namespaces: pd.Series | None = None) -> pd.DataFrame:
    given = [""] * len(ids) if namespaces is None else namespaces.tolist()
    pairs = list(map(identify, ids.tolist(), given))
    return pd.DataFrame(pairs, index=ids.index, columns=["namespace", "key"], dtype="str")


def _adopt_namespaces(rows: pd.DataFrame) -> None:
    """An id with no namespace means the node whose id is written the same."""
    bare = rows["namespace"] == ""
    spaced = rows[~bare & rows["id"].isin(rows["id"][bare].unique())]
    if spaced.empty:
        return
    created = spaced[spaced["creates"]]
    undisputed = spaced.drop_duplicates(["id", "key"]).drop_duplicates("id", keep=False)
    owners = (
        pd.concat([created[created["placed"] == created["id"]], created, undisputed])
        .drop_duplicates("id")
        .set_index("id")
    )
    found = rows["id"][bare & rows["id"].isin(owners.index)]
    for column in ("namespace", "key"):
        rows.loc[found.index, column] = owners[column].reindex(found).array


def _clusters(rows: pd.DataFrame) -> tuple[Positions, list[Ambiguity]]:
    from scipy.sparse.csgraph import connected_components  # Slow to import, and only loads need it.

    xrefs = rows["xrefs"][rows["xrefs"] != ""].str.split(SEPARATOR).explode().astype("str")
    links = _identified(xrefs)
    codes, keys = pd.factorize(pd.concat([rows["key"], links["key"]]))
    own = codes[: len(rows)]
    links = links.assign(
        start=own[links.index], end=codes[len(rows) :], source=rows["source"].array[links.index]
    )
    live = rows.assign(code=own)[rows["creates"]]
    # A source vouches that its own ids differ, even where they have no namespace.
    live["group"] = pd.factorize(
        live["namespace"].where(live["namespace"] != "", SEPARATOR + live["source"])
    )[0]
    links["indirect"] = ~np.isin(links["end"], live["code"])
    links["order"] = pd.factorize(links["source"])[0]
    cluster = np.arange(len(keys))
    ambiguities: list[Ambiguity] = []
    # One vocabulary at a time, so that a vague one does not spoil an exact one.
    for _, batch in links.groupby(["indirect", "order", "namespace"]):
        graph = adjacency(cluster[batch["start"]], cluster[batch["end"]], (len(keys), len(keys)))
        component = connected_components(graph, directed=False)[1]
        members = live[["key", "source", "group"]].assign(cluster=cluster[live["code"]])
        members["component"] = component[members["cluster"]]
        distinct = members[["component", "group", "cluster"]].drop_duplicates()
        disputed = distinct["component"][distinct.duplicated(["component", "group"])].unique()
        ambiguities += _ambiguities(members[members["component"].isin(disputed)], batch["source"].iloc[0])
        lowest = np.unique(component, return_index=True)[1][component]
        cluster = np.where(np.isin(component, disputed), np.arange(len(keys)), lowest)[cluster]
    return cluster[own], list(dict.fromkeys(ambiguities))


def _ambiguities(members: pd.DataFrame, mapping_source: str) -> list[Ambiguity]:
    groups: dict[int, list[tuple[str, str]]] = {}
    for component, key, source in members[["component", "key", "source"]].to_numpy().tolist():
        groups.setdefault(component, []).append((key, source))
    return [
        Ambiguity(
            tuple(sorted({key for key, _ in group})), frozenset({mapping_source, *(s for _, s in group)})
        )
        for group in groups.values()
    ]


def _disowned(rows: pd.DataFrame) -> pd.Index:
    """The rows whose node has its id from a source that has gone, and that no source links to it any more."""
    settled = rows["cluster"][rows["creates"] & (rows["placed"] == rows["id"])]
    rows = rows[~rows["cluster"].isin(settled)]
    lent = rows[rows["creates"] & (rows["placed"] != "")]
    kin = rows[rows["cluster"].isin(lent["cluster"])]
    keys: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for cluster, namespace, key, xrefs in kin[["cluster", "namespace", "key", "xrefs"]].to_numpy().tolist():
        keys[cluster] |= {(namespace, key), *map(identify, xrefs.split(SEPARATOR))}
    vouched = [
        any(
            identify(placed, namespace)[1] == key or placed.startswith(f"{key} (")
            for namespace, key in keys[cluster]
        )
        for cluster, placed in zip(lent["cluster"].tolist(), lent["placed"].tolist(), strict=True)
    ]
    return lent.index[~np.array(vouched, bool)]


def _node_ids(rows: pd.DataFrame) -> pd.Series:
    """An id for each cluster: the one it has had, else as first written, else with its namespace."""
    placed = rows["placed"]
    wishes = [placed.where(placed == rows["id"], ""), placed, rows["id"], rows["key"]]
    wishes.append(rows["key"] + " (" + rows["source"] + ")")
    granted: dict[int, str] = {}
    taken = {""}
    clusters = rows["cluster"].tolist()
    for wish in wishes:
        for cluster, wanted in zip(clusters, wish.tolist(), strict=True):
            if cluster not in granted and wanted not in taken:
                granted[cluster] = wanted
                taken.add(wanted)
    return pd.Series(granted, dtype="str")


def _described(rows: pd.DataFrame) -> pd.DataFrame:
    """What the rows say of each node. Those that create it, then those with its own key, come first."""
    gives_id = (rows["id"] == rows["node"]) | (rows["key"] == rows["node"])
    direct = pd.Series(rows["creates"]).groupby(rows["key"]).transform("any")
    rows = rows.assign(
        id=rows["node"],
        namespace=rows["namespace"].where(gives_id & direct, ""),
        xrefs=rows["xrefs"].where(
            gives_id | ~(rows["creates"] | (rows["namespace"] != "")), rows["xrefs"] + SEPARATOR + rows["key"]
        ),
    )
    nodes = combine_rows(rows.iloc[np.lexsort((~direct, ~rows["creates"]))])
    return nodes.drop(columns="creates").set_index("id")

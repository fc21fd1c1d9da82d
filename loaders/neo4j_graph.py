"""A user's own Neo4j graph, under a mapping of its labels and types. Every query here only reads.

Labels, types and property names are passed as parameters, so none can change a query.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.schema import (
    CONTRAINDICATED,
    CORE_RELATIONS,
    CORE_TYPES,
    HAS_SIDE_EFFECT,
    INTERACTS,
    OFF_LABEL,
    PALLIATES,
    TRIALLED,
    Relation,
)
from graphrepo.sources.source import Source, SourceBuilder

from .files import MAX_ROWS, past_limit
from .triples import add_triples, connects, own_relation
from .typed import cell_text

Query = Callable[[str, Mapping[str, Any]], pd.DataFrame]
Pairs = Mapping[str, str] | None

SHARED = (*CORE_RELATIONS, INTERACTS, HAS_SIDE_EFFECT, PALLIATES, CONTRAINDICATED, TRIALLED, OFF_LABEL)
LEAVE_OUT = "-"

# The store may be in the same database. Reading its copies back would keep a deleted edge alive.
LABEL_COUNTS = """
MATCH (n) WHERE n.graphrepo_sources IS NULL
UNWIND [label IN labels(n) WHERE NOT label STARTS WITH 'Graphrepo'] AS name
RETURN name, count(*) AS number
"""
TYPE_COUNTS = """
MATCH ()-[r]->() WHERE r.graphrepo_sources IS NULL
RETURN type(r) AS name, count(*) AS number
"""
NODES = """
MATCH (n) WHERE n.graphrepo_sources IS NULL
WITH n, head([label IN $labels WHERE label IN labels(n)]) AS label
WHERE label IS NOT NULL
RETURN elementId(n) AS element, label,
       head([key IN $ids WHERE n[key] IS NOT NULL | n[key]]) AS id,
       head([key IN $names WHERE n[key] IS NOT NULL | n[key]]) AS name,
       n.smiles AS smiles, n.sequence AS sequence
"""
EDGES = """
MATCH (a)-[r]->(b)
WHERE type(r) IN $types AND r.graphrepo_sources IS NULL
  AND any(label IN labels(a) WHERE label IN $labels) AND any(label IN labels(b) WHERE label IN $labels)
RETURN elementId(a) AS head, type(r) AS label, collect(elementId(b)) AS tail,
       coalesce(toBooleanOrNull(r.predicted) OR toBooleanOrNull(r.negated), false) AS doubted
"""


def read(
    paths: Sequence[Any],
    *,
    query: Query,
    label: Pairs = None,
    edge: Pairs = None,
    namespace: Pairs = None,
    id_property: str | Sequence[str] = "id",
    name_property: str | Sequence[str] = "name",
) -> Source:
    """Drug, Protein and Disease need no mapping. Of several properties, the first that a node has counts."""
    builder = SourceBuilder("Not stated: the user's own graph.")
    label_counts, type_counts = _counts(query, LABEL_COUNTS), _counts(query, TYPE_COUNTS)
    if max(sum(label_counts.values()), sum(type_counts.values())) > MAX_ROWS:
        raise past_limit("The graph", f"{MAX_ROWS:,} nodes or edges")
    labels = _pairs(label, "--label", label_counts)
    labels |= {name: name for name in CORE_TYPES if name in label_counts and name not in labels}
    labels = {theirs: ours for theirs, ours in labels.items() if ours != LEAVE_OUT}
    if not labels:
        raise InputError(
            "No label of the graph is Drug, Protein or Disease. Map some, as in --label Compound=Drug. "
            f"It has: {', '.join(sorted(label_counts)[:30]) or 'no nodes'}. "
            "To copy what graphrepo itself has stored there, use `graphrepo export`."
        )
    for name in sorted(label_counts.keys() - labels.keys()):
        builder.tally(
            "left out", f"nodes labelled {name}, unless another label is mapped", label_counts[name]
        )
    keys = {"ids": _list(id_property), "names": _list(name_property)}
    nodes = _nodes(builder, query(NODES, {"labels": list(labels), **keys}), labels, keys["ids"])
    namespaces = _pairs(namespace, "--namespace", {*labels, *labels.values()})
    for name, rows in nodes.groupby("label"):
        texts = rows[["name", "smiles", "sequence"]]
        vocabulary = namespaces.get(name) or namespaces.get(labels[name], "")
        builder.add_nodes(labels[name], rows["id"], namespace=vocabulary, **texts)

    mapped = _pairs(edge, "--edge", type_counts)
    types = [name for name in type_counts if mapped.get(name) != LEAVE_OUT]
    edges = query(EDGES, {"labels": list(labels), "types": types})
    edges = edges.reindex(columns=["head", "label", "tail", "doubted"]).explode("tail", ignore_index=True)
    edges = edges[edges["head"].isin(nodes.index) & edges["tail"].isin(nodes.index)]
    for name, number in sorted(type_counts.items()):
        what = f"{name} edges that are mapped to nothing, or have an end that is not loaded"
        builder.tally("left out", what, number - (edges["label"] == name).sum())
    doubted = edges["doubted"].astype(bool)
    builder.tally("left out", "edges marked predicted or negated", doubted.sum())
    for end in ("head", "tail"):
        ends = nodes.loc[edges[end]]
        edges[end], edges[f"{end}_type"] = ends["id"].array, ends["label"].map(labels).array
    _require_fit(mapped, edges)
    add_triples(
        builder, edges[~doubted], lambda head, name, tail: _meaning(head, mapped.get(name, name), tail)
    )
    return builder.finish()


def _meaning(head_type: str, name: str, tail_type: str) -> Relation:
    fitting = (r for r in SHARED if r.type == name.upper() and connects(r, head_type, tail_type))
    return next(fitting, None) or own_relation(head_type, name, tail_type)


def _require_fit(mapped: Mapping[str, str], edges: pd.DataFrame) -> None:
    found = edges[["head_type", "label", "tail_type"]].drop_duplicates().to_numpy().tolist()
    for theirs, ours in mapped.items():
        for relation in (relation for relation in CORE_RELATIONS if relation.type == ours.upper()):
            if not any(name == theirs and connects(relation, head, tail) for head, name, tail in found):
                raise InputError(
                    f"No {theirs} edge joins a {relation.head} and a {relation.tail}, so it cannot be "
                    f"{relation.type}. Map the labels of its ends with --label."
                )


def _nodes(
    builder: SourceBuilder, rows: pd.DataFrame, labels: Mapping[str, str], keys: list[str]
) -> pd.DataFrame:
    nodes = rows.astype(object).map(cell_text).astype("str").set_index("element")
    has_id = nodes["id"] != ""
    for name in sorted(set(nodes["label"]) - set(nodes["label"][has_id])):
        raise InputError(
            f"No {name} node has the property {' or '.join(keys)}. "
            "Name the one that holds its id with --id-property."
        )
    builder.tally("left out", "nodes with no id", (~has_id).sum(), filter(None, nodes["name"][~has_id]))
    nodes = nodes[has_id]
    # Equal ids under two labels may be of two vocabularies, and then are two things.
    keyed = nodes.assign(type=nodes["label"].map(labels))
    shared = keyed.drop_duplicates(["label", "id"]).duplicated(["type", "id"])
    if shared.any():
        first = keyed.loc[shared.idxmax()]
        raise InputError(
            f"The id {first['id']!r} stands under two labels that both map to {first['type']}. Load one "
            "label at a time, each with its own --source and --namespace."
        )
    repeats = keyed.duplicated(["type", "id"])
    builder.tally("merged", "nodes that repeat an id", repeats.sum(), nodes["id"][repeats])
    return nodes


def _counts(query: Query, cypher: str) -> dict[str, int]:
    return {name: int(number) for name, number in query(cypher, {}).to_numpy().tolist()}


def _pairs(given: Pairs, option: str, known: Collection[str]) -> dict[str, str]:
    for theirs in given or ():
        if theirs not in known:
            near = get_close_matches(theirs, list(known)) or sorted(known)[:30]
            raise InputError(f"{option} names {theirs!r}, which the graph lacks. It has: {', '.join(near)}.")
    return dict(given or {})


def _list(value: str | Sequence[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)

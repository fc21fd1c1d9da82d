"""Reading one finished state of a store. Node order comes from the ids, never from the store."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrepo.errors import StoreError
from graphrepo.network import Positions
from graphrepo.schema import SEPARATOR, TREATS, Relation
from graphrepo.sources.labels import LABEL_SEPARATOR
from graphrepo.store.base import Reader
from graphrepo.store.catalog import Catalog
from graphrepo.store.change import NODE_COLUMNS, SOURCES
from graphrepo.store.packing import Parts
from graphrepo.store.statements import edge_pattern, is_known, quoted

TEXT = pa.large_string()


def positions(ids: pd.Index, values: Any) -> Positions:
    """Where each text stands in `ids`, or -1. Arrow does this without making a Python object of each."""
    texts = values if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values, TEXT)
    found = pc.index_in(
        texts.cast(TEXT), value_set=pa.chunked_array(pa.array(ids, TEXT), TEXT).combine_chunks()
    )
    return np.asarray(found.fill_null(-1))


class Graph:
    def __init__(self, reader: Reader, catalog: Catalog) -> None:
        self.catalog = catalog
        self.query, self.table = reader.query, reader.table
        self._reader = reader

    def attachment(self, name: str) -> Parts:
        parts = self._reader.attachment(self.catalog.attachments[name])
        if not parts:
            raise StoreError(f"The store has lost its copy of {name}. Load the data into a new store.")
        return parts

    def nodes(self, node_type: str, columns: Iterable[str] = ("name",)) -> pd.DataFrame:
        """Indexed by sorted id, with lists joined. Other people's nodes show only a name."""
        ours = [column for column in columns if column != "name"]
        owned = [f"CASE WHEN n.{SOURCES} IS NOT NULL THEN n.{quoted(c)} END AS {quoted(c)}" for c in ours]
        returned = ", ".join(["n.id AS id", "CASE WHEN n.name > '' THEN n.name END AS name", *owned])
        rows = self.table(f"MATCH (n:{quoted(node_type)}) WHERE n.id > '' RETURN {returned}")
        table = pd.DataFrame({name: _text(rows[name]) for name in rows.column_names})
        if not table["id"].is_unique:
            repeated = table["id"][table["id"].duplicated()].iloc[0]
            raise StoreError(
                f"Several {node_type} nodes have the id {repeated!r}. Merge them, or change an id."
            )
        return table.fillna({name: "" for name in table if name != SOURCES}).set_index("id").sort_index()

    def whole_nodes(self, node_type: str) -> pd.DataFrame:
        """With every property. The sources of other people's nodes are missing, not empty."""
        return self.nodes(node_type, NODE_COLUMNS[1:])

    def undeclared_nodes(self, node_type: str) -> pd.DataFrame:
        """The same for a type that is new to the catalog, of which only a server can hold nodes."""
        if self._reader.holds(node_type):
            return self.whole_nodes(node_type)
        return pd.DataFrame(columns=NODE_COLUMNS, dtype="str").set_index("id")

    def edges(self, relation: Relation, ids: Mapping[str, pd.Index]) -> tuple[Positions, Positions]:
        """Known edges, whoever made them, as positions in `ids`."""
        rows = self._grouped_edges(relation, is_known(relation), ids)
        return rows["head"].to_numpy(), rows["tail"].to_numpy()

    def loaded_edges(self, relation: Relation, ids: Mapping[str, pd.Index]) -> pd.DataFrame:
        """`head`, `tail` and the `label` of sources, for the edges that loads made."""
        return self._grouped_edges(relation, f"r.{SOURCES} IS NOT NULL", ids, f"r.{SOURCES}")

    def predicted_edges(self, runs: Iterable[str], ids: Mapping[str, pd.Index]) -> pd.DataFrame:
        """`head`, `tail` and the run as `label`, for the edges of these runs still marked as predicted."""
        rows = self._grouped_edges(TREATS, "r.predicted = true AND r.run > ''", ids, "r.run")
        return rows[rows["label"].isin(list(runs))]

    def edge_sources(
        self, relation: Relation, pairs: Iterable[tuple[str, str]]
    ) -> dict[tuple[str, str], list[str]]:
        """The sources of those of a few pairs of ids that have a known edge. One made by hand has none."""
        wanted = set(pairs)
        if not wanted:
            return {}
        pattern = edge_pattern(relation).replace("->", "-" if relation.symmetric else "->")
        rows = self.table(
            f"MATCH {pattern} WHERE a.id IN $heads AND b.id IN $tails AND {is_known(relation)} "
            f"RETURN a.id AS head, b.id AS tail, r.{SOURCES} AS label",
            {"heads": sorted({head for head, _ in wanted}), "tails": sorted({tail for _, tail in wanted})},
        )
        found: dict[tuple[str, str], list[str]] = {}
        for head, tail, label in zip(*rows.to_pydict().values(), strict=True):
            if (head, tail) in wanted:
                found.setdefault((head, tail), []).extend(label.split(LABEL_SEPARATOR) if label else [])
        return found

    def with_edges_by_hand(self, node_type: str, ids: Iterable[str]) -> list[str]:
        """Those of these nodes with an edge that someone else made or confirmed."""
        rows = self.table(
            f"MATCH (n:{quoted(node_type)})-[r]-() WHERE n.id IN $ids AND r.{SOURCES} IS NULL "
            f"AND {is_known(TREATS)} RETURN DISTINCT n.id AS id",
            {"ids": list(ids)},
        )
        return rows["id"].to_pylist()

    @cached_property
    def is_empty(self) -> bool:
        any_drug = "MATCH (n:Drug) WHERE n.id > '' RETURN n.id AS id LIMIT 1"
        return not self.catalog.sources and not self.table(any_drug).num_rows

    def _grouped_edges(
        self, relation: Relation, condition: str, ids: Mapping[str, pd.Index], label: str = "''"
    ) -> pd.DataFrame:
        # A row for each head, since a driver spends far more on a row than on an item of a list.
        # Ids are tested after WITH. Within MATCH, that makes Neo4j try every head against every tail.
        rows = self.table(
            f"MATCH {edge_pattern(relation)} WHERE {condition} "
            f"WITH a.id AS head, {label} AS label, b.id AS tail WHERE head > '' AND tail > '' "
            "RETURN head, label, collect(tail) AS tails"
        )
        tails = rows["tails"].cast(pa.large_list(TEXT)).combine_chunks()
        row = np.asarray(pc.list_parent_indices(tails))
        edges = pd.DataFrame(
            {
                "head": positions(ids[relation.head], rows["head"])[row],
                "tail": positions(ids[relation.tail], tails.flatten()),
                "label": pd.Categorical(_text(rows["label"]))[row],
            }
        )
        return edges[(edges["head"] >= 0) & (edges["tail"] >= 0)]


def _text(column: pa.ChunkedArray) -> Any:
    if pa.types.is_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), SEPARATOR)
    return pd.array(column.cast(TEXT), dtype="str")

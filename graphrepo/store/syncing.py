"""Plan the change that adds, refreshes or removes one source.

All sources' nodes are joined again, and the graph is brought to match. Edges are compared only for that
source and for any whose nodes have moved, so the edges of the others stay as they are.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo.network import Positions
from graphrepo.schema import CONTRAINDICATIONS, DISEASE, DRUG, TREATS, Relation
from graphrepo.sources.joining import Joined
from graphrepo.sources.labels import relabel
from graphrepo.sources.merge import NO_ROWS, all_relations, join_all, placed_edges, places_of
from graphrepo.sources.source import Source, Tally
from graphrepo.sources.summary import joining_tallies
from graphrepo.store import kept_sources, snapshot
from graphrepo.store.change import NODE_COLUMNS, SOURCES, Change
from graphrepo.store.graph import Graph, positions

# Nodes that someone else made join as a source of their own, first, so that they keep their ids.
BY_HAND = ""


class Sync:
    """`change` is the write, with its report. With no `source`, the source `name` is removed."""

    def __init__(self, graph: Graph, name: str, source: Source | None, about: Mapping[str, Any]) -> None:
        self._graph, self._name, self._source = graph, name, source
        self.change = Change(graph.catalog)
        self.change.tallies = list(source.tallies) if source else []
        self._enter_in_catalog(about)
        self._present = {node_type: graph.whole_nodes(node_type) for node_type in graph.catalog.node_types}
        self._placed = {known: kept_sources.placement(graph, known) for known in graph.catalog.sources}
        tables = self._node_tables()
        self.joined = join_all(tables, graph.catalog.node_types)
        if sum(self._favour_edited_nodes(node_type, tables) for node_type in graph.catalog.node_types):
            self.joined = join_all(tables, graph.catalog.node_types)
        if source:
            self.change.tallies += joining_tallies(name, source, self.joined)
        moved = self._place_sources()
        # Old and new nodes in one numbering, as an edge that goes may end at a node that goes.
        self._ids = {
            node_type: joined.nodes.index.append(
                self._present[node_type].index.difference(joined.nodes.index)
            )
            for node_type, joined in self.joined.items()
        }
        gone = {node_type: self._sync_nodes(node_type, joined) for node_type, joined in self.joined.items()}
        settled = self._sync_edges(moved)
        self._withdraw_predictions(settled)
        for node_type, ids in gone.items():
            self.change.add("release_nodes", node_type, ids.to_frame(index=False, name="id"))
            self.change.add("delete_nodes", node_type, ids.to_frame(index=False, name="id"))
        if not self.change.is_void:
            self.change.catalog.forget(snapshot.PREFIX)
        if source and not self.change.is_void:
            self.change.catalog.sources[name]["loaded"] = datetime.now(UTC).isoformat(timespec="seconds")

    def _enter_in_catalog(self, about: Mapping[str, Any]) -> None:
        catalog, source = self.change.catalog, self._source
        catalog.forget(kept_sources.prefix(self._name))
        if source:
            catalog.sources.setdefault(self._name, {}).update(
                about,
                licence=source.licence,
                citation=source.citation,
                node_types=list(source.nodes),
                relations=[list(relation) for relation in source.edges],
            )
            kept_sources.keep(self.change, self._name, source)
        else:
            del catalog.sources[self._name]
        core = catalog.node_types[:3]
        catalog.node_types = core + sorted(
            {t for s in catalog.sources.values() for t in s["node_types"]} - {*core}
        )
        relations = {Relation(*relation) for s in catalog.sources.values() for relation in s["relations"]}
        catalog.relations = all_relations(relations, catalog.node_types)

    def _node_tables(self) -> dict[str, dict[str, pd.DataFrame]]:
        for node_type in set(self.change.catalog.node_types) - self._present.keys():
            self._present[node_type] = self._graph.undeclared_nodes(node_type)
        tables = {BY_HAND: {node_type: _by_hand(nodes) for node_type, nodes in self._present.items()}}
        for name in self.change.catalog.sources:
            kept = kept_sources.nodes(self._graph, name) if name in self._placed else {}
            tables[name] = {t: table.assign(placed=self._placed[name][t]) for t, table in kept.items()}
        if self._source:
            before = {t: table.set_index("id")["placed"] for t, table in tables[self._name].items()}
            tables[self._name] = {
                t: table.assign(placed=before[t].reindex(table["id"], fill_value="").array)
                if t in before
                else table
                for t, table in self._source.nodes.items()
            }
        return tables

    def _favour_edited_nodes(self, node_type: str, tables: dict[str, dict[str, pd.DataFrame]]) -> bool:
        """Of nodes that become one, one with someone's own edge must live on, as that edge is not ours to move.

        Returns whether other rows of `tables` gave up their ids for that.
        """
        own = {name: held[node_type] for name, held in tables.items() if "placed" in held.get(node_type, ())}
        places = self.joined[node_type].places
        nodes = pd.concat(
            (rows[["placed"]].assign(place=places[name]) for name, rows in own.items()), ignore_index=True
        )
        nodes = nodes[(nodes["placed"] != "") & (nodes["place"] >= 0)].drop_duplicates()
        nodes = nodes[nodes["place"].duplicated(keep=False)]
        if nodes.empty:
            return False
        edited = nodes["placed"].isin(self._graph.with_edges_by_hand(node_type, nodes["placed"]))
        fixed = edited | nodes["placed"].isin(own[BY_HAND]["id"])
        left = nodes["placed"][fixed][nodes["place"][fixed].duplicated(keep=False)]
        if len(left):
            what = f"{node_type} nodes that are one thing, yet both stay for their edits; merge them by hand"
            self.change.tallies.append(Tally.of("ambiguous", what, len(left), left))
        yielding = nodes["placed"][~fixed & nodes["place"].isin(nodes["place"][edited])]
        for name, rows in own.items():
            tables[name][node_type] = rows.assign(
                placed=rows["placed"].mask(rows["placed"].isin(yielding), "")
            )
        return len(yielding) > 0

    def _place_sources(self) -> list[str]:
        """Keep where each source's rows now lie. Returns the sources whose edges must be compared."""
        moved = [self._name]
        for name, entry in self.change.catalog.sources.items():
            placement = {
                t: np.append(self.joined[t].nodes.index, "")[self.joined[t].places[name]].tolist()
                for t in entry["node_types"]
            }
            if name == self._name or placement != self._placed[name]:
                kept_sources.keep_placement(self.change, name, placement)
                moved.append(name)
        return list(dict.fromkeys(moved))

    def _sync_nodes(self, node_type: str, joined: Joined) -> pd.Index:
        """Returns the ids of our nodes that no source holds any longer."""
        present = self._present[node_type]
        ours = present[present[SOURCES].notna()]
        wanted = joined.nodes.rename(columns={"sources": SOURCES})[list(NODE_COLUMNS[1:])].rename_axis("id")
        new = wanted[positions(present.index, wanted.index) < 0]
        at = positions(ours.index, wanted.index)
        staying = wanted[at >= 0]
        altered = staying[(staying != ours.iloc[at[at >= 0]][staying.columns]).any(axis=1)]
        gone = ours[positions(wanted.index, ours.index) < 0]
        self.change.add("create_nodes", node_type, new.reset_index())
        self.change.add("update_nodes", node_type, altered.reset_index())
        self._tally("added", f"{node_type} nodes", len(new))
        self._tally("updated", f"{node_type} nodes", len(altered))
        self._tally("removed", f"{node_type} nodes", (gone[SOURCES] != "").sum())
        return gone.index

    def _sync_edges(self, moved: list[str]) -> Positions:
        """Returns the keys of the pairs that these sources rule out as candidates."""
        edges = {
            name: self._source.edges
            if self._source and name == self._name
            else kept_sources.edges(self._graph, name)
            for name in moved
            if name in self.change.catalog.sources
        }
        held = self._graph.catalog.sources.get(self._name, {}).get("relations", [])
        settled: list[Positions] = [np.empty(0, np.int64)]
        relations = {*(Relation(*r) for r in held), *(r for own in edges.values() for r in own)}
        # One that goes comes first: with a direction and without, a relation's edges look the same.
        for relation in sorted(relations, key=lambda r: (r in self.change.catalog.relations, r)):
            wanted = {
                name: self._keys(name, relation, own[relation])
                for name, own in edges.items()
                if relation in own
            }
            self._sync_relation(relation, wanted, moved)
            if relation in (TREATS, *CONTRAINDICATIONS):
                settled += wanted.values()
        return np.concatenate(settled)

    def _keys(self, name: str, relation: Relation, matrix: csr_array) -> Positions:
        heads, tails = placed_edges(relation, matrix, places_of(self.joined, name))
        if name == self._name:
            self._tally(
                "left out", f"{relation} edges with an end that is not in the graph", matrix.nnz - len(heads)
            )
        return self._key(relation, heads, tails)

    def _key(self, relation: Relation, heads: Any, tails: Any) -> Positions:
        return np.asarray(heads, np.int64) * len(self._ids[relation.tail]) + np.asarray(tails)

    def _pairs(self, relation: Relation, keys: Positions) -> pd.DataFrame:
        heads, tails = np.divmod(keys, max(len(self._ids[relation.tail]), 1))
        return pd.DataFrame(
            {
                "head": pd.Categorical.from_codes(heads, self._ids[relation.head], validate=False),
                "tail": pd.Categorical.from_codes(tails, self._ids[relation.tail], validate=False),
            }
        )

    def _sync_relation(self, relation: Relation, wanted: Mapping[str, Positions], moved: list[str]) -> None:
        present = pd.DataFrame({"head": 0, "tail": 0, "label": pd.Categorical([])})
        if relation in self._graph.catalog.relations:
            present = self._graph.loaded_edges(relation, self._ids)
        present_keys = self._key(relation, present["head"], present["tail"])
        keys = np.sort(np.concatenate([present_keys, *wanted.values()]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        codes = np.zeros(len(keys), np.int32)
        codes[np.searchsorted(keys, present_keys)] = present["label"].cat.codes.to_numpy(np.int32) + 1
        before = pd.Categorical.from_codes(codes, ["", *present["label"].cat.categories])
        after = relabel(before, {name: np.searchsorted(keys, own) for name, own in wanted.items()}, moved)
        was, stays = codes > 0, np.asarray(after != "")
        differs = after.categories.get_indexer(before.categories)[codes] != after.codes
        rows = self._pairs(relation, keys).assign(**{SOURCES: after})
        new, altered = rows[~was & stays], rows[was & stays & differs]
        self.change.add("delete_edges", relation, rows.loc[was & ~stays, ["head", "tail"]])
        self.change.add("update_edges", relation, altered)
        self.change.add("create_edges", relation, new.assign(predicted=False) if relation == TREATS else new)
        self._tally("added", f"{relation} edges", len(new))
        self._tally("shared", f"{relation} edges that another source holds too", len(altered))
        self._tally("removed", f"{relation} edges", (was & ~stays).sum())

    def _withdraw_predictions(self, settled: Positions) -> None:
        """A prediction goes when its pair becomes known or contraindicated, or one of its nodes goes."""
        if not self._graph.catalog.runs:
            return
        edges = self._graph.predicted_edges((run["id"] for run in self._graph.catalog.runs), self._ids)
        keys = self._key(TREATS, edges["head"], edges["tail"])
        gone = (edges["head"] >= len(self.joined[DRUG].nodes)) | (
            edges["tail"] >= len(self.joined[DISEASE].nodes)
        )
        void = np.isin(keys, settled) | gone.to_numpy()
        self.change.add(
            "delete_predictions",
            TREATS,
            self._pairs(TREATS, keys[void]).assign(run=edges["label"].array[void]),
        )
        self._tally("removed", "predicted edges that are now known, ruled out or without a node", void.sum())

    def _tally(self, outcome: str, what: str, number: int) -> None:
        if number:
            self.change.tallies.append(Tally.of(outcome, what, number))


def _by_hand(nodes: pd.DataFrame) -> pd.DataFrame:
    theirs = nodes[nodes[SOURCES].isna()].reset_index()
    return theirs.assign(creates=True)[NO_ROWS.columns].assign(placed=theirs["id"])

"""What one source says, in its own ids. Loaders fill a SourceBuilder; joining to the graph comes later."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo.errors import InputError
from graphrepo.network import Positions, Profile, Similarity, View, adjacency
from graphrepo.schema import (
    CONTRAINDICATIONS,
    CORE_RELATIONS,
    LIST_COLUMNS,
    SEPARATOR,
    TEXT_COLUMNS,
    Relation,
)

# Neo4j's indexes hold keys of about 8 kB, and a character takes up to four bytes.
MAX_ID_LENGTH = 1000


class Tally(NamedTuple):
    """One line of a load's report. `outcome` is read, merged, left out, joined, ambiguous or the like."""

    outcome: str
    what: str
    number: int
    examples: str = ""

    @classmethod
    def of(cls, outcome: str, what: str, number: int, examples: Iterable[object] = ()) -> "Tally":
        first = [str(example) for example, _ in zip(examples, range(3), strict=False)]
        return cls(outcome, what, int(number), "; ".join(first))


@dataclass(frozen=True)
class Source:
    """Edges, similarities and profiles refer to nodes by their row in `nodes`, which is sorted by id.

    Each node table has `id`, the text and list columns, and `creates`.
    """

    licence: str
    citation: str
    nodes: dict[str, pd.DataFrame]
    edges: dict[Relation, csr_array] = field(default_factory=dict)
    similarities: dict[View, Similarity] = field(default_factory=dict)
    profiles: dict[View, Profile] = field(default_factory=dict)
    tallies: tuple[Tally, ...] = ()


class SourceBuilder:
    """Collects nodes and edges in any order and any number of chunks. An id names one node of its type."""

    def __init__(self, licence: str = "", citation: str = "") -> None:
        self.licence, self.citation = licence, citation
        self._nodes: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self._edges: dict[Relation, list[tuple[pd.Categorical, pd.Categorical]]] = defaultdict(list)
        self._similarities: dict[View, pd.DataFrame] = {}
        self._profiles: dict[View, tuple[pd.Index, Profile]] = {}
        self._tallies: dict[tuple[str, str], Tally] = {}

    def add_nodes(self, node_type: str, ids: Any, *, creates: bool = True, **columns: Any) -> None:
        """Each of `columns` is one text for all the nodes, or a text per node; "" is missing.

        Lists are joined by SEPARATOR, and cross-references have a prefix. With no `namespace`, the id's
        own prefix or pattern gives it. With `creates` false the rows only describe nodes that a source
        creates, now or later. Rows of one id merge: the first text wins, and lists add up.
        """
        _require_name(node_type)
        table = pd.DataFrame({"id": _texts(ids), "creates": creates})
        for column in (*TEXT_COLUMNS, *LIST_COLUMNS):
            value = columns.pop(column, "")
            table[column] = value if isinstance(value, str) else _texts(value)
        if columns:
            raise TypeError(f"Nodes have no {', '.join(columns)}.")
        self._nodes[node_type].append(table)

    def add_edges(self, relation: Relation, heads: Any, tails: Any) -> None:
        """An end that `add_nodes` never lists is created. Repeats and self-loops are dropped and counted."""
        for name in relation[:3]:
            _require_name(str(name))
        # These mean the same either way round, and count only in their usual direction.
        turned = Relation(relation.tail, relation.type, relation.head)
        if turned in (*CORE_RELATIONS, *CONTRAINDICATIONS):
            relation, heads, tails = turned, tails, heads
        if len(heads):
            self._edges[relation].append((_coded(heads), _coded(tails)))

    def add_similarity(self, view: View, matrix: pd.DataFrame) -> None:
        """`matrix` has the same distinct ids, in the same order, as index and columns. It creates no node."""
        self.add_nodes(view.node_type, matrix.index, creates=False)
        self._similarities[view] = matrix

    def add_profile(self, view: View, ids: Any, profile: Profile) -> None:
        """`ids` are distinct and name the profile's rows. It creates no node."""
        self.add_nodes(view.node_type, ids, creates=False)
        self._profiles[view] = (pd.Index(_texts(ids)), profile)

    def tally(self, outcome: str, what: str, number: int, examples: Iterable[object] = ()) -> None:
        """Add to a line of the load's report."""
        if number:
            line = self._tallies.get((outcome, what)) or Tally.of(outcome, what, 0, examples)
            self._tallies[outcome, what] = line._replace(number=line.number + int(number))

    def finish(self, *, edges_create_nodes: bool = True) -> Source:
        """With `edges_create_nodes` false, an edge counts only while other sources hold both its ends."""
        ends: dict[str, list[pd.Index]] = defaultdict(list)
        for relation, chunks in self._edges.items():
            for heads, tails in chunks:
                ends[relation.head].append(heads.categories)
                ends[relation.tail].append(tails.categories)
        for node_type, parts in ends.items():
            self.add_nodes(node_type, parts[0].append(parts[1:]).unique(), creates=edges_create_nodes)
        nodes = {name: combine_rows(pd.concat(tables)) for name, tables in sorted(self._nodes.items())}
        nodes = {name: table for name, table in nodes.items() if len(table)}
        if not nodes:
            raise InputError("The files hold nothing to load. Check the format, and any filter that you set.")
        for node_type, table in nodes.items():
            _require_ids(node_type, table["id"])
        ids = {name: pd.Index(table["id"]) for name, table in nodes.items()}
        edges = {relation: self._matrix(relation, ids) for relation in sorted(self._edges)}
        similarities = {
            view: _sorted_similarity(ids[view.node_type].get_indexer(matrix.index), matrix.to_numpy(float))
            for view, matrix in sorted(self._similarities.items())
        }
        profiles = {
            view: moved_profile(profile, ids[view.node_type].get_indexer(rows), len(ids[view.node_type]))
            for view, (rows, profile) in sorted(self._profiles.items())
        }
        tallies = tuple(self._tallies.values())
        return Source(self.licence, self.citation, nodes, edges, similarities, profiles, tallies)

    def _matrix(self, relation: Relation, ids: dict[str, pd.Index]) -> csr_array:
        heads, tails = (
            np.concatenate([ids[name].get_indexer(end.categories).astype("i4")[end.codes] for end in chunks])
            for name, chunks in zip(
                (relation.head, relation.tail), zip(*self._edges[relation], strict=True), strict=True
            )
        )
        self.tally("read", f"{relation} rows", len(heads))
        if relation.head == relation.tail:
            loops = heads == tails
            self.tally("left out", f"{relation} self-loops", loops.sum(), ids[relation.head][heads[loops]])
            heads, tails = heads[~loops], tails[~loops]
        if relation.symmetric:
            heads, tails = np.minimum(heads, tails), np.maximum(heads, tails)
        matrix = adjacency(heads, tails, (len(ids[relation.head]), len(ids[relation.tail])))
        self.tally("merged", f"{relation} rows that repeat or mirror another", len(heads) - matrix.nnz)
        return matrix


def combine_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """One row an id, sorted. The first text wins, lists add up, and further names become synonyms."""
    codes, ids = pd.factorize(rows["id"], sort=True)
    table = pd.DataFrame({"id": ids, "creates": np.bincount(codes, rows["creates"], len(ids)) > 0})

    def filled(column: str) -> pd.Series:
        values = rows[column].set_axis(codes)
        return values[values != ""]

    for column in TEXT_COLUMNS:
        values = filled(column)
        table[column] = values[~values.index.duplicated()].reindex(table.index, fill_value="")
    names = filled("name")
    other_names = names[names.array != table["name"].array[names.index]]
    for column, values in (
        ("synonyms", pd.concat([filled("synonyms"), other_names])),
        ("xrefs", filled("xrefs")),
    ):
        items: dict[int, set[str]] = defaultdict(set)
        for code, cell in zip(values.index.tolist(), values.tolist(), strict=True):
            items[code].update(cell.split(SEPARATOR))
        joined = {code: SEPARATOR.join(sorted(found - {""})) for code, found in items.items()}
        table[column] = pd.Series(joined, dtype="str").reindex(table.index, fill_value="")
    return table


def moved_profile(profile: Profile, rows: Positions, size: int) -> Profile:
    """Row i goes to `rows[i]`, or nowhere if that is negative. Of rows that meet, the first filled one stays."""
    kept = np.flatnonzero((rows >= 0) & (np.diff(profile.matrix.indptr) > 0))
    targets, first = np.unique(rows[kept], return_index=True)
    matrix = adjacency(targets, kept[first], (size, len(rows))) @ profile.matrix
    return replace(profile, matrix=matrix.sorted_indices())


def moved_similarity(similarity: Similarity, rows: Positions) -> Similarity:
    """The similarity after node i has gone to `rows[i]`, by the rules of `moved_profile`."""
    return _sorted_similarity(rows[similarity.nodes], similarity.values)


def _sorted_similarity(nodes: Positions, values: Any) -> Similarity:
    targets, first = np.unique(nodes, return_index=True)
    kept = first[targets >= 0]
    return Similarity(nodes[kept], values[np.ix_(kept, kept)])


def _texts(values: Any) -> Any:
    return pd.Series(values).astype("str").fillna("").array


def _coded(values: Any) -> pd.Categorical:
    codes, distinct = pd.factorize(pd.Series(values), use_na_sentinel=False)
    return pd.Categorical.from_codes(codes, pd.Index(_texts(distinct)), validate=False)


def _require_name(name: str) -> None:
    # Cypher takes no parameter for a label or a type, so these become part of a query's text.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,199}", name):
        raise InputError(
            f"{name!r} cannot name a node or edge type. Use a letter, then letters, digits and underscores."
        )


def _require_ids(node_type: str, ids: pd.Series) -> None:
    bad = ids[~ids.str.len().between(1, MAX_ID_LENGTH)]
    if len(bad):
        raise InputError(
            f"The {node_type} id {bad.iloc[0][:40]!r} is empty or longer than {MAX_ID_LENGTH} characters. "
            "Check that the right column holds the ids."
        )

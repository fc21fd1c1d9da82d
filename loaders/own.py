"""Add a user's own tables to a source. A bad row is refused with its line, never skipped."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from graphrepo.errors import InputError
from graphrepo.network import Profile, View
from graphrepo.schema import DISEASE, LIST_COLUMNS, SEPARATOR, TEXT_COLUMNS, TREATS, Relation
from graphrepo.sources.source import SourceBuilder

from .cells import Decoder, as_lists, trimmed
from .matrices import as_numbers, read_labelled, read_similarity
from .naming import Content, Nodes, ProfileOf, end_headings
from .reader import Columns, Table, has_columns, read_chunks, require_ids

FOOTER = r"(?i)(grand )?totals?:?|```"
# Ids that a spreadsheet or pandas has rewritten: each would become a node that joins nothing.
DAMAGED = r"#(N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!)|\d{4,}\.0|\d[.,]\d+E\+\d\d|[1-9]\d{0,2}([,\xa0]\d{3})+"
TRUE = ("true", "1", "1.0", "yes", "positive")
FALSE = ("false", "0", "0.0", "-1", "-1.0", "no", "negative")

# A row of TREATS with one of these values is no known treatment.
NOT_KNOWN = {"predicted": TRUE, "label": FALSE}


@dataclass
class OwnTables:
    builder: SourceBuilder
    decode: Decoder = trimmed
    namespaces: Mapping[str, str] = field(default_factory=dict)
    """For the ids of each node type, unless a row gives another."""
    creates: bool = True

    def add(self, table: Table, content: Content) -> None:
        if isinstance(content, Nodes):
            self.add_nodes(table, content.node_type)
        elif isinstance(content, Relation):
            ends = end_headings(content)
            types = {"head": content.head, "tail": content.tail} if content.head != content.tail else {}
            names = {f"{end} name": (f"{node_type}_name",) for end, node_type in types.items()}
            self.add_edges(table, content, ends, optional=names)
        elif isinstance(content, View):
            similarity = read_similarity(table, self.decode)
            self._describe(content.node_type, similarity.index.to_series(), creates=False)
            self.builder.add_similarity(content, similarity)
        else:
            self._add_profile(table, content)

    def add_nodes(self, table: Table, node_type: str) -> None:
        prefix = node_type.lower()
        optional = {column: (column, f"{prefix}_{column}") for column in (*TEXT_COLUMNS, *LIST_COLUMNS)}
        optional["synonyms"] = ("synonyms", "synonym")
        optional["tree_numbers"] = ("tree_numbers", "tree_number")
        trees, described = [], []
        for rows in self.rows(table, {"id": ("id", f"{prefix}_id", prefix)}, optional):
            rows = rows.drop_duplicates()
            ids = self._ids(table, rows, "id", "id")
            columns = {column: self.decode(rows[column]) for column in TEXT_COLUMNS}
            columns |= {column: self.decode(as_lists(rows[column])) for column in LIST_COLUMNS}
            columns["namespace"] = columns["namespace"].replace("", self.namespaces.get(node_type, ""))
            self.builder.add_nodes(node_type, ids, **columns)
            described.append(pd.DataFrame({"id": ids, **{name: columns[name] for name in TEXT_COLUMNS}}))
            trees.append(trimmed(as_lists(rows["tree_numbers"])).set_axis(ids)[lambda cells: cells != ""])
        self._check_repeats(table, node_type, pd.concat(described))
        numbers = pd.concat(trees).str.split(SEPARATOR).explode()
        if node_type == DISEASE and len(numbers):
            from .names import add_hierarchy

            add_hierarchy(self.builder, numbers)

    def _check_repeats(self, table: Table, node_type: str, rows: pd.DataFrame) -> None:
        """Rows of one id become one node, which the user must hear of if they disagree."""
        rows = rows[rows["id"].duplicated(keep=False)]
        for column in TEXT_COLUMNS:
            values = rows[["id", column]][rows[column] != ""]
            values = values.assign(**{column: values[column].str.lower()}).drop_duplicates()
            others = values["id"][values["id"].duplicated()]
            if column == "namespace" and len(others):
                raise InputError(
                    f"{table}:{others.index[0]}: the id {others.iloc[0]!r} has another namespace above, so an "
                    "edge could mean either. Give such ids their prefix in every table, as in OMIM:114480."
                )
            what = f"{node_type} rows that repeat an id with another {column}; the first counts"
            self.builder.tally("merged", what, len(others), others)

    def add_edges(
        self,
        table: Table,
        relation: Relation,
        columns: Mapping[str, Sequence[str]],
        optional: Mapping[str, Sequence[str]],
        where: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`columns` has `head` and `tail`; it or `optional` may have `head name` and `tail name`."""
        checks = NOT_KNOWN if relation == TREATS else {}
        for rows in self.rows(table, columns, {**optional, **{name: (name,) for name in checks}}, where):
            for column, values in checks.items():
                if rows[column].any():
                    if column == "label":
                        _require_clear_labels(table, trimmed(rows[column]))
                    unknown = trimmed(rows[column]).str.lower().isin(values)
                    what = f"TREATS rows whose {column} column is {values[0]}"
                    self.builder.tally("left out", what, unknown.sum(), _lines(table, rows[unknown]))
                    rows = rows[~unknown]
            ends = []
            for end, node_type in (("head", relation.head), ("tail", relation.tail)):
                ends.append(self._ids(table, rows, end, columns[end][0]))
                self._describe(node_type, ends[-1], rows.get(f"{end} name"), self.creates)
            self.builder.add_edges(relation, *ends)

    def rows(
        self,
        table: Table,
        columns: Mapping[str, Sequence[str]],
        optional: Columns = (),
        where: Mapping[str, Sequence[str]] | None = None,
    ) -> Iterator[pd.DataFrame]:
        """The rows in which each column of `where` has one of its values, in any letter case."""
        where = where or {}
        for rows in read_chunks(table, {**columns, **{f"where {name}": (name,) for name in where}}, optional):
            for name, values in where.items():
                kept = trimmed(rows[f"where {name}"]).str.lower().isin([value.lower() for value in values])
                what = f"rows whose {name} is not {' or '.join(values)}"
                self.builder.tally("left out", what, (~kept).sum(), rows[f"where {name}"][~kept].unique())
                rows = rows[kept]
            yield rows

    def _ids(self, table: Table, rows: pd.DataFrame, column: str, heading: str) -> pd.Series:
        ids = self.decode(rows[column])
        require_ids(ids.to_frame(heading), table, heading)
        self._require_sound(table, ids)
        return ids

    def _require_sound(self, table: Table, ids: pd.Series) -> None:
        if self.decode is not trimmed:
            return
        distinct = ids.drop_duplicates()
        for found, fault in (
            (ids.iloc[-1:].str.fullmatch(FOOTER), "is a footer. Delete the row"),
            (
                distinct.str.fullmatch(DAMAGED),
                "was rewritten by a spreadsheet or pandas. Save the ids as text",
            ),
        ):
            if found.any():
                raise InputError(
                    f"{table}:{found.idxmax()}: it seems that {ids[found.idxmax()]!r} {fault}, "
                    "or pass --as-written if it is an id."
                )

    def _describe(
        self, node_type: str, ids: pd.Series, names: pd.Series | None = None, creates: bool = True
    ) -> None:
        namespace, has_names = self.namespaces.get(node_type, ""), names is not None and names.any()
        if namespace or has_names:
            rows = pd.DataFrame(
                {"id": ids, "name": self.decode(names) if has_names else ""}
            ).drop_duplicates()
            self.builder.add_nodes(
                node_type, rows["id"], name=rows["name"], namespace=namespace, creates=creates
            )

    def _add_profile(self, table: Table, content: ProfileOf) -> None:
        node_type = content.view.node_type
        columns = {"id": ("id", node_type, f"{node_type}_id"), "feature": ("feature",)}
        if has_columns(table, columns):
            ids, features, matrix = self._listed_profile(table, columns)
        else:
            ids, features, matrix, lines = read_labelled(table, self.decode)
            self._require_sound(table, ids.to_series(lines))
        self._describe(node_type, ids.to_series(), creates=False)
        self.builder.add_profile(content.view, ids, Profile(matrix, features, content.measure))

    def _listed_profile(
        self, table: Table, columns: Mapping[str, Sequence[str]]
    ) -> tuple[pd.Index, pd.Index, csr_array]:
        """Features keep the order in which they first appear."""
        weighted, parts = has_columns(table, {**columns, "weight": ("weight", "value")}), []
        for rows in self.rows(table, columns, {"weight": ("weight", "value")}):
            part = pd.DataFrame({column: self._ids(table, rows, column, column) for column in columns})
            weights = pa.chunked_array(pa.table(rows[["weight"]])["weight"]).combine_chunks()
            part["weight"] = (
                as_numbers(table, weights, rows.index.to_numpy(), ["weight"]) if weighted else 1.0
            )
            parts.append(part.drop_duplicates())
        cells = pd.concat(parts).drop_duplicates()
        for line in cells.index[cells.duplicated(["id", "feature"])][:1]:
            raise InputError(f"{table}:{line}: this id and feature have another weight above. Keep one row.")
        if cells.empty:
            raise InputError(f"{table} has a header and no rows. The file may be cut short.")
        (rows, ids), (places, features) = pd.factorize(cells["id"]), pd.factorize(cells["feature"])
        matrix = csr_array((cells["weight"].to_numpy(), (rows.astype(np.int32), places.astype(np.int32))))
        matrix.eliminate_zeros()
        return ids, features, matrix


def _lines(table: Table, rows: pd.DataFrame) -> Iterator[str]:
    return (f"{table.name}:{line}" for line in rows.index)


def _require_clear_labels(table: Table, labels: pd.Series) -> None:
    """A column of mere captions says nothing. Among ones and zeros, any other value is no treatment for sure."""
    clear = labels.str.lower().isin((*TRUE, *FALSE))
    if clear.any() and not clear.all():
        raise InputError(
            f"{table}:{clear.idxmin()}: the label {labels[clear.idxmin()]!r} is neither 1 nor 0. "
            "Write 1 for a known treatment, and 0 for any other pair."
        )

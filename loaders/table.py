"""One table whose columns the user names: edges of any type, or outside evidence."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from graphrepo.errors import InputError
from graphrepo.schema import CORE_RELATIONS, DISEASE, DRUG, EVIDENCE_PREFIX, PROTEIN, Relation
from graphrepo.sources.source import Source, SourceBuilder

from .cells import decoder
from .files import one_path
from .naming import end_headings, usual_node_type, usual_relation
from .own import OwnTables
from .tables import finish, namespaces_of

Filters = Mapping[str, str | Sequence[str]] | None


def read(
    paths: Sequence[Path],
    *,
    drug: str = "",
    protein: str = "",
    disease: str = "",
    head: str = "",
    tail: str = "",
    type: str = "",
    undirected: bool = False,
    names: Mapping[str, str] | None = None,
    where: Filters = None,
    namespace: Mapping[str, str] | None = None,
    licence: str = "",
    citation: str = "",
    as_written: bool = False,
) -> Source:
    """`head` and `tail` are TYPE=COLUMN, and `names` gives the column of names for an id column's type."""
    core = [(DRUG, drug), (PROTEIN, protein), (DISEASE, disease)]
    ends = [*_end("head", head), *(end for end in core if end[1]), *_end("tail", tail)]
    if len(ends) != 2:
        raise InputError(
            "Name the columns of an edge's two ends: two of --drug, --protein and --disease, or "
            "--head TYPE=COLUMN and --tail TYPE=COLUMN with --type. Load a table again for other edges."
        )
    usual = {(relation.head, relation.tail): relation.type for relation in CORE_RELATIONS}
    reverse = usual.get((ends[1][0], ends[0][0]))
    if reverse and type.upper() in ("", reverse):
        ends.reverse()
    (head_type, head_column), (tail_type, tail_column) = ends
    edge_type = type or usual.get((head_type, tail_type))
    if not edge_type:
        raise InputError(f"Name the type of the edges from {head_type} to {tail_type} with --type.")
    if undirected and head_type != tail_type:
        raise InputError("--undirected is for edges between two nodes of one type.")
    relation = usual_relation(Relation(head_type, edge_type, tail_type, undirected))

    columns = {"head": (head_column,), "tail": (tail_column,)}
    for of, column in (names or {}).items():
        found = [
            end
            for end, pair in zip(columns, ends, strict=False)
            if of == pair[1] or usual_node_type(of) == pair[0]
        ]
        if len(found) != 1:
            raise InputError(f"Write --names {of}={column} with {head_column} or {tail_column} on the left.")
        columns[f"{found[0]} name"] = (column,)
    tables = OwnTables(SourceBuilder(licence, citation), decoder(as_written), namespaces_of(namespace))
    return _edges(paths, tables, relation, columns, where)


def read_evidence(
    paths: Sequence[Path],
    *,
    name: str = "",
    drug: str = "",
    disease: str = "",
    where: Filters = None,
    namespace: Mapping[str, str] | None = None,
    licence: str = "",
    citation: str = "",
    as_written: bool = False,
) -> Source:
    """Flags on pairs of drugs and diseases that other sources hold. No model sees them."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_ -]{0,99}", name):
        raise InputError("Name the evidence with letters and digits, as in --name ctd.")
    relation = usual_relation(Relation(DRUG, EVIDENCE_PREFIX + name, DISEASE))
    usual = end_headings(CORE_RELATIONS[0])
    columns = {"head": (drug,) if drug else usual["head"], "tail": (disease,) if disease else usual["tail"]}
    tables = OwnTables(
        SourceBuilder(licence, citation), decoder(as_written), namespaces_of(namespace), creates=False
    )
    return _edges(paths, tables, relation, columns, where)


def _end(option: str, value: str) -> list[tuple[str, str]]:
    node_type, _, column = value.partition("=")
    if value and not column:
        raise InputError(f"Write --{option} {value} as TYPE=COLUMN, such as --{option} Pathway=pathway_id.")
    return [(usual_node_type(node_type), column)] if value else []


def _edges(
    paths: Sequence[Path],
    tables: OwnTables,
    relation: Relation,
    columns: Mapping[str, Sequence[str]],
    where: Filters,
) -> Source:
    if columns["head"] == columns["tail"]:
        raise InputError(f"Both ends are the column {columns['head'][0]!r}. Name two columns.")
    filters = {
        name: list(map(str, values if isinstance(values, list | tuple | set) else [values]))
        for name, values in (where or {}).items()
    }
    tables.add_edges(one_path(paths, "the table"), relation, columns, {}, filters)
    return finish(tables.builder, tables.namespaces, tables.creates)

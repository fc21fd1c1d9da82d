"""What the loaders of public graphs share: typed triples, readable type names and doubtful mappings."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.schema import CORE_RELATIONS, Relation
from graphrepo.sources.identifiers import identify
from graphrepo.sources.source import SourceBuilder

from .cells import trimmed
from .files import plain_name
from .grid import Row
from .reader import Columns, grid_of, read_chunks
from .relations import SYMMETRIC_TYPES

TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx", ".parquet")
UNLISTED = "nodes that an edge names and the node file lacks"

# From a head's node type, the source's word for an edge and a tail's node type, to the relation that the
# edge means, or to the reason for leaving it out.
Meaning = Callable[[str, str, str], Relation | str]


def files_in(
    paths: Sequence[Path], what: str, pattern: str = "*", suffixes: Sequence[str] = TABLE_SUFFIXES
) -> list[Path]:
    """The files given, and those of each folder that match."""
    if not paths or not all(isinstance(path, Path) for path in paths):
        raise InputError(f"Give {what}.")
    files = []
    for path in paths:
        found = [path]
        if path.is_dir():
            visible = (file for file in path.glob(pattern) if not file.name.startswith((".", "_", "~$")))
            found = sorted(file for file in visible if file.is_file() and plain_name(file).suffix in suffixes)
        if not found:
            raise InputError(f"{path} holds nothing to load. Give {what}.")
        files += found
    return list(dict.fromkeys(files))


def width(path: Path) -> int:
    return len(_first(path).cells)


def is_quoted(path: Path) -> bool:
    """Published tab-separated files have no quoting, so a quote is text. R's copies quote every row."""
    row = _first(path)
    return row.reading != "\t" or any(cell.startswith('"') for cell in row.cells)


def _first(path: Path) -> Row:
    """The first row that has several cells, under the likeliest separator."""
    top = grid_of(path, quoted=False).top()
    if not top:
        raise InputError(f"{path} is empty. Copy or fetch it again.")
    tabbed = (row for row in top if row.reading == "\t" and len(row.cells) > 1)
    return next(tabbed, None) or next((row for row in top if len(row.cells) > 1), top[0])


def published_rows(
    path: Path, columns: Columns, optional: Columns = (), **layout: Any
) -> Iterator[pd.DataFrame]:
    """Chunks of trimmed cells."""
    if "header" in layout:
        layout["separator"] = _first(path).reading
    for rows in read_chunks(path, columns, optional, quoted=is_quoted(path), **layout):
        yield rows.assign(**{column: trimmed(rows[column]) for column in rows})


def without(
    builder: SourceBuilder, rows: pd.DataFrame, unwanted: pd.Series, what: str, path: Path
) -> pd.DataFrame:
    """The other rows. These are counted, with their first lines as examples."""
    if not unwanted.any():
        return rows
    builder.tally("left out", what, unwanted.sum(), (f"{path.name}:{line}" for line in rows.index[unwanted]))
    return rows[~unwanted]


def with_ids(builder: SourceBuilder, rows: pd.DataFrame, path: Path, *columns: str) -> pd.DataFrame:
    rows = rows.assign(**{column: trimmed(rows[column]) for column in columns})
    return without(builder, rows, (rows[list(columns)] == "").any(axis=1), "rows with an empty id", path)


def require_pattern(cells: pd.Series, pattern: str, path: Path, what: str) -> None:
    bad = ~cells.str.fullmatch(pattern)
    if bad.any():
        raise InputError(
            f"{path}:{bad.idxmax()}: {cells[bad].iloc[0][:60]!r} is not {what}. "
            "Check that this is the right file, and that it is whole."
        )


def add_triples(builder: SourceBuilder, rows: pd.DataFrame, meaning: Meaning) -> None:
    """`rows` has head_type, head, label, tail_type and tail. An edge is turned to suit its relation."""
    for (head_type, label, tail_type), edges in rows.groupby(["head_type", "label", "tail_type"], sort=False):
        relation, ends = meaning(head_type, label, tail_type), (edges["head"], edges["tail"])
        if isinstance(relation, str):
            builder.tally(
                "left out", relation, len(edges), (f"{a} {label} {b}" for a, b in zip(*ends, strict=True))
            )
        else:
            builder.add_edges(relation, *(ends if relation.head == head_type else ends[::-1]))


def connects(relation: Relation, one_type: str, other_type: str) -> bool:
    return sorted((relation.head, relation.tail)) == sorted((one_type, other_type))


def own_relation(head_type: str, label: str, tail_type: str) -> Relation:
    """An edge under its source's word. A core type's name is kept for the core relation."""
    name = "_".join(_words(label)).upper()
    if name in {relation.type for relation in CORE_RELATIONS}:
        name = "_".join([name, *_words(tail_type)]).upper()
    return Relation(head_type, name, tail_type, head_type == tail_type and name in SYMMETRIC_TYPES)


def own_type(kind: str) -> str:
    """`Side Effect` and `side_effect` are SideEffect."""
    return "".join(word[0].upper() + word[1:] for word in _words(kind))


def _words(text: str) -> list[str]:
    words = re.findall(r"[A-Za-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text))
    if not words or not words[0][0].isalpha():
        raise InputError(f"{text[:60]!r} cannot name a node or edge type. Start it with a letter.")
    return words


def items_of(cells: pd.Series, separator: str = "|") -> pd.Series:
    """A row for each item of each cell, under the cell's index."""
    items = cells[cells != ""].str.split(separator, regex=False).explode().astype("str").str.strip()
    return items[items != ""]


def one_to_one(builder: SourceBuilder, ids: Any, xrefs: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Plain cross-references, as `id` and `xref`: those that may join nodes, and the ambiguous ones.

    Ontologies also refer to broader and narrower terms, which shows as several ids of one vocabulary for
    a term, or as one id under several terms. Vocabularies that no source joins on are passed over.
    """
    keys = pd.DataFrame(map(identify, list(xrefs)), columns=["namespace", "xref"], dtype="str")
    links = keys.assign(id=pd.array(list(ids), "str")).drop_duplicates()
    unknown = links["namespace"] == ""
    builder.tally("left out", "cross-references to other vocabularies", unknown.sum(), links["xref"][unknown])
    links = links[~unknown]
    vague = links.duplicated(["id", "namespace"], keep=False) | links.duplicated("xref", keep=False)
    examples = (
        f"{node} and {xref}" for node, xref in zip(links["id"][vague], links["xref"][vague], strict=True)
    )
    builder.tally(
        "ambiguous", "cross-references that are not one to one, and join nothing", vague.sum(), examples
    )
    return links[~vague], links[vague]

"""The reader that every loader shares: named columns of any table, as text, indexed by line number."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from graphrepo.errors import InputError
from graphrepo.progress import log, track
from graphrepo.sources.source import MAX_ID_LENGTH

from .delimited import Delimited
from .files import MAX_COLUMNS, past_limit, plain_name
from .grid import Grid, Row
from .typed import Frame, Parquet
from .workbook import Workbook

Table = Path | Frame

# Names, or for each name the headings that it may have, the preferred one first.
Columns = Sequence[str] | Mapping[str, Sequence[str]]


def grid_of(table: Table, separator: str | None = None, quoted: bool = True) -> Grid:
    if isinstance(table, Frame):
        return table
    suffix = plain_name(table).suffix
    if suffix in (".xls", ".xlsb", ".ods", ".numbers", ".zip"):
        raise InputError(f"{table}: {suffix} files are not read. Save or unpack the table as .xlsx or .csv.")
    if suffix == ".xlsx":
        return Workbook(table)
    return Parquet(table) if suffix == ".parquet" else Delimited(table, separator, quoted)


def heading_key(heading: str) -> str:
    """`Drug ID`, `drug_id` and `drugId` are one heading."""
    return re.sub(r"[\W_]+", "", heading).casefold()


def read_table(table: Table, columns: Columns, optional: Columns = (), **layout: Any) -> pd.DataFrame:
    """All of `read_chunks` at once."""
    return pd.concat(read_chunks(table, columns, optional, **layout))


def read_chunks(
    table: Table,
    columns: Columns,
    optional: Columns = (),
    *,
    separator: str | None = None,
    quoted: bool = True,
    header: Sequence[str] | None = None,
    ragged: bool = False,
) -> Iterator[pd.DataFrame]:
    """At least one chunk. An empty cell is "", as is every cell of an optional column that is absent.

    The header is the first row with all of `columns`, under a tab, comma or semicolon unless `separator`
    says which. For a text file that has none, `header` names all its columns. With `ragged`, a row of
    a text file may end after the last of `columns`.
    """
    grid, required = grid_of(table, separator, quoted), _headings(columns)
    wanted = required | _headings(optional)
    row = Row(0, list(header), separator or "\t") if header else _find_header(table, grid, required)
    places = _places(table, row, wanted)
    if ragged and isinstance(grid, Delimited):
        grid = replace(grid, least_cells=1 + max(places[name] for name in required))
    distinct = sorted(set(places.values()))
    empty = True
    for block in track(grid.below(row, distinct), f"Reading {table.name}"):
        cells = {name: block.columns[distinct.index(place)] for name, place in places.items()}
        rows = pa.table(cells).to_pandas().set_axis(pd.Index(block.lines))
        # Files that were joined end to end repeat their header.
        if row.line:
            repeats = rows
            for name, place in places.items():
                repeats = repeats[repeats[name].str.removeprefix("\ufeff") == row.cells[place]]
            rows = rows.drop(repeats.index) if len(repeats) and len(row.cells) > 1 else rows
        empty = False
        yield rows.assign(**dict.fromkeys(wanted.keys() - places.keys(), ""))[list(wanted)]
    if empty:
        yield pd.DataFrame(columns=list(wanted), index=pd.RangeIndex(0), dtype="str")


def has_columns(table: Table, columns: Columns, separator: str | None = None, quoted: bool = True) -> bool:
    """For telling one kind of file from another."""
    return any(not _absent(row, _headings(columns)) for row in grid_of(table, separator, quoted).top())


def require_ids(rows: pd.DataFrame, table: Table, *columns: str) -> None:
    for column in columns:
        lengths = rows[column].str.len()
        for bad, fault, remedy in (
            (lengths == 0, "is empty", "Fill it in or delete the row."),
            (lengths > MAX_ID_LENGTH, f"has over {MAX_ID_LENGTH} characters", "Check that it is an id."),
        ):
            if bad.any():
                raise InputError(f"{table}:{bad.idxmax()}: the {column} cell {fault}. {remedy}")


def _headings(columns: Columns) -> dict[str, Sequence[str]]:
    return dict(columns) if isinstance(columns, Mapping) else {name: (name,) for name in columns}


def _absent(row: Row, required: Mapping[str, Sequence[str]]) -> list[str]:
    keys = set(map(heading_key, row.cells[:MAX_COLUMNS]))
    return [headings[0] for headings in required.values() if keys.isdisjoint(map(heading_key, headings))]


def _find_header(table: Table, grid: Grid, required: Mapping[str, Sequence[str]]) -> Row:
    top = grid.top()
    if not top:
        raise InputError(f"{table} is empty. It needs a header and rows.")
    row = min(top, key=lambda row: len(_absent(row, required)))
    if absent := _absent(row, required):
        found = ", ".join(repr(cell[:40]) for cell in row.cells[:12])
        raise InputError(
            f"{table}:{row.line}: there is no column {' and no '.join(map(repr, absent))}; the row has "
            f"{found}. Add a header row with that name, or check that this is the right file."
        )
    if len(row.cells) > MAX_COLUMNS:
        raise past_limit(table, f"{MAX_COLUMNS:,} columns")
    if isinstance(grid, Workbook):
        rivals = {other.reading for other in top if not _absent(other, required)}
        require_one_sheet(table, rivals)
    note_unread(table, grid, top, row)
    return row


def require_one_sheet(table: Table, sheets: set[str]) -> None:
    if len(sheets) > 1:
        names = " and ".join(map(repr, sorted(sheets)))
        raise InputError(f"{table}: the sheets {names} each hold such a table. Keep one, or join them.")


def note_unread(table: Table, grid: Grid, top: list[Row], header: Row) -> None:
    above = [row for row in top if row.reading == header.reading and row.line < header.line]
    if not all(row.cells[0].startswith("#") for row in above):
        log.info("%s: the header is on line %d, so what stands above it is not read.", table, header.line)
    if isinstance(grid, Workbook) and any(row.reading != header.reading for row in top):
        log.info("%s: only the sheet %r is read.", table, header.reading)


def _places(table: Table, row: Row, wanted: Mapping[str, Sequence[str]]) -> dict[str, int]:
    keys = [heading_key(cell) for cell in row.cells]
    places = {}
    for name, headings in wanted.items():
        for heading in headings:
            found = [place for place, key in enumerate(keys) if key == heading_key(heading)]
            found = [place for place in found if row.cells[place] == heading] or found
            if len(found) > 1:
                raise InputError(f"{table}:{row.line}: two columns are called {heading!r}. Rename one.")
            if found:
                places[name] = found[0]
                break
    return places

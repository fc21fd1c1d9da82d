"""Tables of numbers: similarities, profiles and the papers' matrices of ones and zeros."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from graphrepo.errors import InputError
from graphrepo.network import Floats, Positions
from graphrepo.progress import track

from .cells import Decoder, trimmed
from .files import MAX_COLUMNS, past_limit
from .grid import Block, Grid, Row, is_blank
from .reader import Table, grid_of, note_unread, require_ids, require_one_sheet
from .workbook import Workbook

MAX_SIMILARITY_IDS = 25_000

NUMBER = r"^[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?$"
THOUSANDS = r"^\s*[+-]?[1-9]\d{0,2}[.,]\d{3}\s*$"

ID_HEADING = re.compile(r"id|drug|disease|protein")
OTHER_HEADING = re.compile(r"|index|name|unnamed: \d+")


class Labelled(NamedTuple):
    ids: pd.Index
    columns: pd.Index
    matrix: csr_array
    lines: pd.Index


def read_unlabelled(table: Table, shape: tuple[int, int]) -> Floats:
    """A matrix with no header and no ids, whose shape other files give."""
    grid = grid_of(table, "\t")
    first = next(iter(grid.top()), Row(0, []))
    width = len(first.cells) - (first.cells[-1:] == [""])
    names = [str(place + 1) for place in range(width)]
    blocks = grid.below(first._replace(line=0), range(width)) if width == shape[1] else ()
    values = np.vstack([np.empty((0, width)), *(_numbers(table, block, names) for block in blocks)])
    if values.shape != shape:
        found = f"{len(values):,} rows" if width == shape[1] else f"{width:,} columns"
        raise InputError(
            f"{table} has {found}, but the id lists call for {shape[0]:,} rows of {shape[1]:,}. "
            "It may be cut short: copy or fetch it again."
        )
    return values


def read_labelled(table: Table, decode: Decoder = trimmed) -> Labelled:
    """A matrix with a header, and ids in its first column."""
    columns, blocks = _labelled_blocks(table, MAX_COLUMNS, decode)
    ids, parts = zip(*((ids, csr_array(values)) for ids, values in blocks), strict=True)
    rows = pd.concat(ids)
    return Labelled(_distinct(table, rows), columns, csr_array(vstack(parts)), rows.index)


def read_similarity(table: Table, decode: Decoder = trimmed) -> pd.DataFrame:
    """A square matrix whose columns are put in the order of its rows."""
    columns, blocks = _labelled_blocks(table, MAX_SIMILARITY_IDS, decode)
    values, parts, done = np.empty((len(columns), len(columns))), [], 0
    for ids, block in blocks:
        strangers = ids[~ids.isin(columns)]
        if len(strangers):
            raise InputError(
                f"{table}:{strangers.index[0]}: the row {strangers.iloc[0]!r} has no column. A similarity is "
                "square, with the same ids in its header and its first column."
            )
        values[columns.get_indexer(ids)] = block
        parts.append(ids)
        done += len(ids)
    absent = columns.difference(_distinct(table, pd.concat(parts)), sort=False)
    if len(absent):
        raise InputError(
            f"{table} is not square: it has {done:,} rows and {len(columns):,} columns, and no row for "
            f"{absent[0]!r}. The file may be cut short."
        )
    return pd.DataFrame(values, columns, columns, copy=False)


def ones(table: Table, matrix: Floats | csr_array) -> tuple[Positions, Positions]:
    """The rows and columns of the ones in a matrix that may hold only ones and zeros."""
    cells = csr_array(matrix).tocoo()
    for place in np.flatnonzero(cells.data != 1)[:1]:
        raise InputError(
            f"{table}: row {cells.row[place] + 1}, column {cells.col[place] + 1} of the matrix holds "
            f"{cells.data[place]:g}, where only 0 or 1 can stand."
        )
    return cells.row, cells.col


def _labelled_blocks(
    table: Table, limit: int, decode: Decoder
) -> tuple[pd.Index, Iterator[tuple[pd.Series, Floats]]]:
    grid = grid_of(table)
    header, id_place, places = _layout(table, grid)
    if len(places) > limit:
        raise past_limit(table, f"{limit:,} columns")
    headings = decode(pd.Series([header.cells[place] for place in places], [header.line] * len(places)))
    require_ids(headings.to_frame("header"), table, "header")
    names = headings.tolist()

    def blocks() -> Iterator[tuple[pd.Series, Floats]]:
        rows = 0
        for block in track(grid.below(header, [id_place, *places]), f"Reading {table.name}"):
            ids = decode(block.columns[0].to_pandas().set_axis(block.lines))
            require_ids(ids.to_frame("id"), table, "id")
            _distinct(table, ids)
            rows += len(ids)
            yield ids, _numbers(table, Block(block.lines, block.columns[1:]), names)
        if not rows:
            raise InputError(f"{table} has a header and no rows. The file may be cut short.")

    return _distinct(table, headings), blocks()


def _layout(table: Table, grid: Grid) -> tuple[Row, int, list[int]]:
    """The header, the place of the ids, and the places of the numbers."""
    top = grid.top()
    rows = _rows_with_numbers(table, grid, top)
    widest = max(rows, key=_filled)
    # A title fills fewer cells than a header, which may leave blank those above the ids and an index.
    least = _filled(widest) - (2 if _filled(widest) > 4 else 1)
    header = next(row for row in rows if _filled(row) >= least and len(row.cells) >= len(widest.cells) - 1)
    note_unread(table, grid, top, header)
    if len(header.cells) < len(widest.cells) and widest.cells[-1].strip():
        header = header._replace(cells=["", *header.cells])  # R writes no corner cell.
    body = next((row.cells for row in rows if row.line > header.line), header.cells)
    headings = [cell.strip().lower() for cell in header.cells]
    named = [place for place, heading in enumerate(headings) if ID_HEADING.fullmatch(heading)]
    others = [place for place, heading in enumerate(headings) if OTHER_HEADING.fullmatch(heading)]
    filled = [place for place in others if not is_blank(body[place : place + 1])]
    # Where ids follow an index from pandas, neither may have a heading.
    filled = [place for place in filled if headings[place] != "name"][::-1] + filled
    id_place = next(iter(named + filled), 0)
    places = sorted(set(range(len(headings))) - {id_place, *others})
    for place in filled:
        if id_place < place and headings[place] == "":
            raise InputError(f"{table}:{header.line}: column {place + 1} has no heading. Give it its id.")
    if not places:
        raise InputError(f"{table} holds no matrix. It needs ids as its header and as its first column.")
    return header, id_place, places


def _rows_with_numbers(table: Table, grid: Grid, top: list[Row]) -> list[Row]:
    """The top rows, under the separator or on the sheet that gives the most numbers."""
    readings = {row.reading: [other for other in top if other.reading == row.reading] for row in top}
    if not readings:
        raise InputError(f"{table} is empty. It needs ids as its header and as its first column.")
    numbers = {
        reading: sum(bool(re.match(NUMBER, cell.strip())) for row in rows[-3:] for cell in row.cells[:1000])
        for reading, rows in readings.items()
    }
    best = max(readings, key=lambda reading: (numbers[reading], reading != ","))
    if isinstance(grid, Workbook):
        require_one_sheet(table, {sheet for sheet in readings if numbers[sheet] * 2 > numbers[best]})
    return readings[best]


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _distinct(table: Table, ids: pd.Series) -> pd.Index:
    repeats = ids[ids.duplicated()]
    if len(repeats):
        raise InputError(
            f"{table}:{repeats.index[0]}: {repeats.iloc[0]!r} stands twice. Keep one of the two."
        )
    return pd.Index(ids.array)


def _numbers(table: Table, block: Block, names: Sequence[str]) -> Floats:
    chunks = [chunk for column in block.columns for chunk in column.chunks]
    cells = pa.concat_arrays(chunks or [pa.array([], pa.string())])
    return as_numbers(table, cells, block.lines, names).reshape(len(names), len(block.lines)).T


def as_numbers(table: Table, cells: pa.Array, lines: Positions, names: Sequence[str]) -> Floats:
    """`cells` holds one column after another. A number has a decimal point or a decimal comma."""
    try:
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        text = pc.utf8_trim_whitespace(cells)
        text = pc.if_else(pc.match_substring_regex(text, NUMBER), text, None)
        if (place := _like_thousands(text, ",")) is not None:
            raise _unclear(table, lines[place % len(lines)], text[place], "comma") from None
        values = pc.replace_substring(text, ",", ".").cast(pa.float64())
    if (place := _like_thousands(cells, ".")) is not None and _suggests_decimal_commas(table, cells):
        raise _unclear(table, lines[place % len(lines)], cells[place], "point")
    numbers = values.to_numpy(zero_copy_only=False)
    bad = np.argwhere(~np.isfinite(numbers.reshape(len(names), len(lines)).T))
    for row, column in bad[:1]:
        cell = cells[column * len(lines) + row].as_py()
        found = repr(cell[:40]) if cell else "nothing"
        raise InputError(
            f"{table}:{lines[row]}: the column {names[column]!r} holds {found}, "
            "which is not a finite number. Write a number there, or take that id out of the table."
        )
    return numbers


def _like_thousands(cells: pa.Array, mark: str) -> int | None:
    """The first cell with the mark, if it may stand for thousands in every cell that has it."""
    marked = pc.indices_nonzero(pc.match_substring(cells, mark))
    # The first few nearly always settle it.
    for some in (marked[:100], marked):
        if not pc.all(pc.match_substring_regex(cells.take(some), THOUSANDS)).as_py():
            return None
    return marked[0].as_py()


def _suggests_decimal_commas(table: Table, cells: pa.Array) -> bool:
    """A spreadsheet separates by semicolons where the comma marks decimals, and the point thousands."""
    widest = max(grid_of(table).top(), key=lambda row: (len(row.cells) > 1, row.line, len(row.cells)))
    return widest.reading == ";" or pc.any(pc.match_substring(cells, ",")).as_py()


def _unclear(table: Table, line: int, cell: object, mark: str) -> InputError:
    return InputError(
        f"{table}:{line}: the {mark} in {cell} may mark decimals or thousands. Leave it out, or write "
        "decimals with a point and more or fewer than three digits."
    )

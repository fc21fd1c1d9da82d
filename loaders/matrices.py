"""Tables of numbers: similarities, profiles and the papers' matrices of ones and zeros."""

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

from .files import MAX_COLUMNS, past_limit
from .grid import Block, Grid, Row
from .reader import Table, grid_of, note_titles, require_ids

MAX_SIMILARITY_IDS = 25_000

NUMBER = r"^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$"


class Labelled(NamedTuple):
    ids: pd.Index
    columns: pd.Index
    matrix: csr_array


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


def read_labelled(table: Table) -> Labelled:
    """A matrix with a header, and ids in its first column."""
    columns, blocks = _labelled_blocks(table, MAX_COLUMNS)
    ids, parts = zip(*((ids, csr_array(values)) for ids, values in blocks), strict=True)
    return Labelled(_distinct(table, pd.concat(ids)), columns, csr_array(vstack(parts)))


def read_similarity(table: Table) -> pd.DataFrame:
    """A square matrix whose columns are put in the order of its rows."""
    columns, blocks = _labelled_blocks(table, MAX_SIMILARITY_IDS)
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


def _labelled_blocks(table: Table, limit: int) -> tuple[pd.Index, Iterator[tuple[pd.Series, Floats]]]:
    grid = grid_of(table)
    header, first = _matrix_header(table, grid)
    last = max(place for place, cell in enumerate(header.cells) if cell.strip())
    names = [cell.strip() for cell in header.cells[first + 1 : last + 1]]
    if len(names) > limit:
        raise past_limit(table, f"{limit:,} columns")
    headings = pd.Series(names, [header.line] * len(names), dtype="str")
    require_ids(headings.to_frame("header"), table, "header")

    def blocks() -> Iterator[tuple[pd.Series, Floats]]:
        yield pd.Series([], dtype="str"), np.empty((0, len(names)))
        for block in track(grid.below(header, range(first, last + 1)), f"Reading {table.name}"):
            ids = block.columns[0].to_pandas().set_axis(block.lines).str.strip()
            require_ids(ids.to_frame("first"), table, "first")
            yield ids, _numbers(table, Block(block.lines, block.columns[1:]), names)

    return _distinct(table, headings), blocks()


def _matrix_header(table: Table, grid: Grid) -> tuple[Row, int]:
    """The header, with a cell above the ids, and the place of the ids. Titles fill fewer cells than it."""

    def filled(row: Row) -> int:
        return sum(bool(cell.strip()) for cell in row.cells)

    top = grid.top()
    if not top or max(len(row.cells) for row in top) < 2:
        raise InputError(f"{table} holds no matrix. It needs ids as its header and as its first column.")
    # Decimal commas split a row more often than its semicolons do, but leave the header whole.
    for reading in sorted({row.reading for row in top}, key=lambda reading: (reading == ",", reading)):
        rows = [row for row in top if row.reading == reading]
        widest = max(rows, key=filled)
        if sum(len(row.cells) > 1 for row in rows) * 2 > len(rows):
            break
    header = next(
        row for row in rows if filled(row) >= filled(widest) - 1 and len(row.cells) >= len(widest.cells) - 1
    )
    note_titles(table, top, header)
    if len(header.cells) == len(widest.cells) - 1 and widest.cells[-1].strip():
        header = header._replace(cells=["", *header.cells])  # R writes no corner cell.
    return header, next(
        place for place, cell in enumerate(widest.cells) if cell.strip()
    ) if widest.line != header.line else 0


def _distinct(table: Table, ids: pd.Series) -> pd.Index:
    repeats = ids[ids.duplicated()]
    if len(repeats):
        raise InputError(
            f"{table}:{repeats.index[0]}: {repeats.iloc[0]!r} stands twice. Keep one of the two."
        )
    return pd.Index(ids.array)


def _numbers(table: Table, block: Block, names: Sequence[str]) -> Floats:
    chunks = [chunk for column in block.columns for chunk in column.chunks]
    cells = pa.concat_arrays(chunks) if len(block.lines) else pa.array([], pa.string())
    return as_numbers(table, cells, block.lines, names).reshape(len(names), -1).T


def as_numbers(table: Table, cells: pa.Array, lines: Positions, names: Sequence[str]) -> Floats:
    """`cells` holds one column after another. A number has a decimal point or a decimal comma."""
    try:
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        text = pc.utf8_trim_whitespace(cells)
        text = pc.if_else(pc.match_substring_regex(text, NUMBER), text, None)
        values = pc.replace_substring(text, ",", ".").cast(pa.float64())
    numbers = values.to_numpy(zero_copy_only=False)
    bad = np.argwhere(~np.isfinite(numbers.reshape(len(names), -1).T))
    for row, column in bad[:1]:
        cell = cells[column * len(lines) + row].as_py()
        found = repr(cell[:40]) if cell else "nothing"
        raise InputError(
            f"{table}:{lines[row]}: the column {names[column]!r} holds {found}, "
            "which is not a finite number. Write a number there, or take that id out of the table."
        )
    return numbers

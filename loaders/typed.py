"""Parquet files and DataFrames, whose typed columns become text. Their rows count from 1."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from graphrepo.errors import InputError

from .files import MAX_BYTES, MAX_ROWS, past_limit
from .grid import BLOCK_CELLS, Block, Row

TEXT_TYPES = (pa.string(), pa.large_string())


@dataclass(frozen=True)
class Parquet:
    path: Path

    def top(self) -> list[Row]:
        with self.open() as file:
            return [Row(0, ["" if name.startswith("__index_level_") else name for name in _names(file)])]

    def below(self, header: Row, places: Sequence[int]) -> Iterator[Block]:
        with self.open() as file:
            names, done, size = _names(file), 0, 0
            wanted, ranges = [names[place] for place in places], _ranges(file)
            stored = [name for name in wanted if name not in ranges]
            for batch in file.iter_batches(max(BLOCK_CELLS // len(wanted), 1000), columns=stored):
                for name, numbers in ranges.items():
                    batch = batch.append_column(name, pa.array(numbers[done : done + len(batch)]))
                size += sum(map(_unpacked_size, batch.columns))
                if size > MAX_BYTES:
                    raise past_limit(self.path, f"{MAX_BYTES >> 30} GiB a file, unpacked")
                block = _block(self.path, done, [(name, batch[name]) for name in wanted])
                yield _without_empty_rows(block, lambda: self._filled)
                done += len(batch)

    @cached_property
    def _filled(self) -> NDArray[np.bool_]:
        with self.open() as file:
            batches = file.iter_batches(columns=[*set(file.schema_arrow.names) - set(map(str, _index(file)))])
            return np.concatenate([_filled(batch.columns, len(batch)) for batch in batches])

    @contextmanager
    def open(self) -> Iterator[pq.ParquetFile]:
        try:
            # As a dictionary, a long text that repeats is measured before it is copied into every row.
            texts = [field.name for field in pq.read_schema(self.path) if field.type in TEXT_TYPES]
            with pq.ParquetFile(self.path, read_dictionary=texts) as file:
                groups = map(file.metadata.row_group, range(file.num_row_groups))
                if file.metadata.num_rows > MAX_ROWS:
                    raise past_limit(self.path, f"{MAX_ROWS:,} rows a file")
                if sum(group.total_byte_size for group in groups) > MAX_BYTES:
                    raise past_limit(self.path, f"{MAX_BYTES >> 30} GiB a file, unpacked")
                yield file
        except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{self.path} is cut short, or is not Parquet ({error}). Save it again."
            ) from None


def _index(file: pq.ParquetFile) -> list[Any]:
    return (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])


def _ranges(file: pq.ParquetFile) -> dict[str, range]:
    """pandas stores an index of evenly spaced ids as a note, with no column."""
    notes = [note for note in _index(file) if isinstance(note, dict) and note["name"]]
    return {note["name"]: range(note["start"], note["stop"], note["step"]) for note in notes}


def _names(file: pq.ParquetFile) -> list[str]:
    """pandas stores an index last, and shows it first."""
    index, names = _index(file), file.schema_arrow.names
    return list(dict.fromkeys([*_ranges(file), *sorted(names, key=lambda name: name not in index)]))


def _unpacked_size(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type) and column.type.value_type in TEXT_TYPES:
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return column.nbytes


@dataclass(frozen=True, eq=False)
class Frame:
    """A DataFrame in the place of a file. Messages call it `name`."""

    name: str
    rows: pd.DataFrame

    def __str__(self) -> str:
        return self.name

    def _columns(self) -> list[tuple[str, Any]]:
        index = self.rows.index
        counts_rows = isinstance(index, pd.RangeIndex) and index.name is None
        levels = [] if counts_rows else [index.get_level_values(level) for level in range(index.nlevels)]
        labels = [(str(level.name or ""), level) for level in levels if level.name not in self.rows.columns]
        return [*labels, *((cell_text(name), values) for name, values in self.rows.items())]

    def top(self) -> list[Row]:
        return [Row(0, [name for name, _ in self._columns()])]

    def below(self, header: Row, places: Sequence[int]) -> Iterator[Block]:
        columns = self._columns()
        block = _block(self, 0, [(columns[place][0], _arrow(columns[place][1])) for place in places])
        cells = (_arrow(values) for _, values in self.rows.items())
        yield _without_empty_rows(block, lambda: _filled(cells, len(self.rows)))


def _arrow(values: Any) -> Any:
    if values.dtype == object:
        return pa.array([cell_text(value) for value in values], pa.string())
    return pa.array(values, from_pandas=True)


def cell_text(value: object) -> str:
    """Spreadsheets and pandas both turn the id 114480 into 114480.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | set | np.ndarray):
        return "|".join(map(cell_text, value))
    if pd.isna(value):
        return ""
    return (
        str(int(value))
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53
        else str(value)
    )


def _block(place: object, done: int, columns: list[tuple[str, Any]]) -> Block:
    texts = []
    for name, column in columns:
        try:
            texts.append(pa.chunked_array(_text(column)))
        except pa.ArrowException:
            raise InputError(f"{place}: the column {name!r} holds {column.type}. Save it as text.") from None
    return Block(np.arange(done + 1, done + 1 + len(texts[0])), texts)


def _without_empty_rows(block: Block, whole_rows: Callable[[], NDArray[np.bool_]]) -> Block:
    """`whole_rows` tells which rows of the table have any content. It reads them all, so it waits."""
    filled = _filled(block.columns, len(block.lines))
    if filled.all():
        return block
    filled |= whole_rows()[block.lines - 1]
    return Block(block.lines[filled], [column.filter(filled) for column in block.columns])


def _filled(columns: Iterable[Any], size: int) -> NDArray[np.bool_]:
    filled = np.zeros(size, bool)
    for column in columns:
        held = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        found = pc.not_equal(column, "").fill_null(False) if held in TEXT_TYPES else column.is_valid()
        filled |= found.to_numpy(zero_copy_only=False)
        if filled.all():
            break
    return filled


def _text(column: Any) -> list[pa.Array]:
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), "|")
    elif pa.types.is_floating(column.type):
        column = column.cast(pa.float64())
        if pc.all(pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**53))).as_py():
            column = column.cast(pa.int64())
    text = column.cast(pa.large_string()).fill_null("")
    return text.chunks if isinstance(text, pa.ChunkedArray) and text.num_chunks else [pa.array(text)]

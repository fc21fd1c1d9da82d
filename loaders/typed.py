"""Parquet files and DataFrames, whose typed columns become text. Their rows count from 1."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from graphrepo.errors import InputError

from .files import MAX_BYTES, MAX_ROWS, past_limit
from .grid import BLOCK_CELLS, Block, Row


@dataclass(frozen=True)
class Parquet:
    path: Path

    def top(self) -> list[Row]:
        with self.open() as file:
            return [Row(0, ["" if name.startswith("__index_level_") else name for name in _names(file)])]

    def below(self, header: Row, places: Sequence[int]) -> Iterator[Block]:
        with self.open() as file:
            names, done, size = _names(file), 0, 0
            wanted = [names[place] for place in places]
            for batch in file.iter_batches(max(BLOCK_CELLS // len(wanted), 1000), columns=wanted):
                size += sum(map(_unpacked_size, batch.columns))
                if size > MAX_BYTES:
                    raise past_limit(self.path, f"{MAX_BYTES >> 30} GiB a file, unpacked")
                yield _block(self.path, done, [(name, batch[name]) for name in wanted])
                done += len(batch)

    @contextmanager
    def open(self) -> Iterator[pq.ParquetFile]:
        try:
            # As a dictionary, a long text that repeats is measured before it is copied into every row.
            with pq.ParquetFile(self.path, read_dictionary=pq.read_schema(self.path).names) as file:
                groups = map(file.metadata.row_group, range(file.num_row_groups))
                if file.metadata.num_rows > MAX_ROWS:
                    raise past_limit(self.path, f"{MAX_ROWS:,} rows a file")
                if sum(group.total_byte_size for group in groups) > MAX_BYTES:
                    raise past_limit(self.path, f"{MAX_BYTES >> 30} GiB a file, unpacked")
                yield file
        except (pa.ArrowException, OSError, ValueError, KeyError) as error:
            raise InputError(
                f"{self.path} is cut short, or is not Parquet ({error}). Save it again."
            ) from None


def _names(file: pq.ParquetFile) -> list[str]:
    """pandas stores an index last, and shows it first."""
    schema = file.schema_arrow
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    return sorted(schema.names, key=lambda name: name not in index)


def _unpacked_size(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type) and pa.types.is_string(column.type.value_type):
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
        yield _block(self, 0, [(columns[place][0], _arrow(columns[place][1])) for place in places])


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
    lines = np.arange(done + 1, done + 1 + len(texts[0]))
    filled = np.zeros(len(lines), bool)
    for text in texts:
        filled |= pc.binary_length(text).to_numpy() > 0
        if filled.all():
            return Block(lines, texts)
    return Block(lines[filled], [text.filter(filled) for text in texts])


def _text(column: Any) -> list[pa.Array]:
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), "|")
    elif pa.types.is_floating(column.type):
        column = column.cast(pa.float64())
        if pc.all(pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**53))).as_py():
            column = column.cast(pa.int64())
    text = column.cast(pa.large_string()).fill_null("")
    return text.chunks if isinstance(text, pa.ChunkedArray) and text.num_chunks else [pa.array(text)]

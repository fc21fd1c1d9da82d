"""What delimited text, a workbook, Parquet and a DataFrame have in common: numbered rows of text cells."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from graphrepo.network import Positions

# A header is looked for among this many rows.
TOP_ROWS = 100
BLOCK_CELLS = 2**20


class Row(NamedTuple):
    """A row that may be the header. `reading` is the separator or sheet that gives these cells."""

    line: int
    cells: list[str]
    reading: str = ""


class Block(NamedTuple):
    lines: Positions
    columns: list[pa.ChunkedArray]

    @classmethod
    def of(cls, lines: Sequence[int], rows: Sequence[Sequence[str]], places: Sequence[int]) -> "Block":
        columns = [pa.chunked_array([[row[place] for row in rows]], pa.string()) for place in places]
        return cls(np.array(lines, np.int64), columns)


class Grid(Protocol):
    def top(self) -> list[Row]:
        """The first filled rows under every possible reading, the likeliest header first."""

    def below(self, header: Row, places: Sequence[int]) -> Iterator[Block]:
        """The cells at `places` of the rows below the header, without the rows that are wholly empty."""


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()

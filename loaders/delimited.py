"""Delimited text, in blocks.

The csv module defines what a file means, as it is strict about quotes and knows line numbers. A block
in which every line is one whole row goes to Arrow instead, which reads it alike and many times faster.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from graphrepo.errors import InputError

from .files import MAX_LINE, long_line, not_text, open_text, plain_name, require_text_within_limits
from .grid import TOP_ROWS, Block, Row, is_blank

BLOCK_CHARACTERS = 4 * 2**20


@dataclass(frozen=True)
class Delimited:
    path: Path
    separator: str | None = None
    quoted: bool = True
    least_cells: int | None = None
    """Where a format leaves off empty cells at the end of a row, the number that a row must have."""

    def top(self) -> list[Row]:
        with open_text(self.path) as file:
            lines = list(islice(io.StringIO(file.read(MAX_LINE), newline=""), TOP_ROWS))
        if lines and len(lines[0]) == MAX_LINE:
            raise long_line(self.path, 1)
        if any("\0" in line for line in lines[:1]):
            raise not_text(self.path, 1)
        separators = self.separator or (",;\t" if plain_name(self.path).suffix == ".csv" else "\t,;")
        rows = []
        for separator in separators:
            reader = self._reader(lines, separator, strict=False)
            with suppress(csv.Error):
                rows += [Row(reader.line_num, cells, separator) for cells in reader if not is_blank(cells)]
        return sorted(rows, key=lambda row: (row.line, -len(row.cells)))

    def below(self, header: Row, places: Sequence[int]) -> Iterator[Block]:
        require_text_within_limits(self.path)
        with open_text(self.path) as file:
            done = sum(1 for _ in islice(file, header.line))
            while text := file.read(BLOCK_CHARACTERS):
                # CTD's header is a comment, and so is the line below it.
                if done == header.line and header.cells[0].startswith("#"):
                    text = re.sub(r"\A#(?=\r?\n)", "", text)
                text += next(self._lines(file, done + text.count("\n")), "")
                block = self._regular(text, header, places, done)
                if block is None:
                    block, done = self._irregular(text, file, header, places, done)
                else:
                    done += len(block.lines)
                yield block

    def _lines(self, file: IO[str], done: int) -> Iterator[str]:
        while line := file.readline(MAX_LINE):
            done += 1
            if len(line) == MAX_LINE:
                raise long_line(self.path, done)
            yield line

    def _reader(self, lines: Iterable[str], separator: str, strict: bool = True) -> Any:
        # The default is shorter than some protein sequences and lists of references.
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        spaced = self.quoted and separator != "\t"
        return csv.reader(lines, delimiter=separator, quoting=quoting, strict=strict, skipinitialspace=spaced)

    def _regular(self, text: str, header: Row, places: Sequence[int], done: int) -> Block | None:
        data, separator = text.encode(errors="replace"), header.reading
        has_quotes = self.quoted and b'"' in data
        # Arrow forgives a stray quote, and takes a byte-order mark off any block.
        cell = f'(?:"(?:[^"\r\n]|"")*"| *(?:[^ "{separator}\r\n][^{separator}\r\n]*)?)'
        rows = f"^{cell}(?:[{separator}\r\n]{cell})*$"
        if text[0] == "\ufeff" or (has_quotes and not pc.match_substring_regex(data, rows).as_py()):
            return None
        names = [str(place) for place in range(len(header.cells))]
        wanted = [names[place] for place in places]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                pyarrow.csv.ParseOptions(delimiter=separator, quote_char=has_quotes and '"'),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted, check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        ends = np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        if len(table) != ends + (text[-1] != "\n") or _may_have_blank_row(table):
            return None
        return Block(np.arange(done + 1, done + 1 + len(table)), table.columns)

    def _irregular(
        self, text: str, file: IO[str], header: Row, places: Sequence[int], done: int
    ) -> tuple[Block, int]:
        """Reads on in the file if the text ends inside a quoted cell. Also returns the last line read."""
        own = io.StringIO(text, newline="")
        reader = self._reader(chain(own, self._lines(file, done + text.count("\n"))), header.reading)
        width = len(header.cells)
        named = max(place + 1 for place, cell in enumerate(header.cells) if cell.strip() or place in places)
        lines, rows, line = [], [], done + 1
        try:
            for cells in reader:
                if cells and not is_blank(cells):
                    if len(cells) < (self.least_cells or named) or not is_blank(cells[width:]):
                        raise InputError(
                            f"{self.path}:{line}: the row has {len(cells)} cells where {width} are expected. "
                            "The file may be cut short, or a cell may hold a separator or a line break: "
                            "remove that, or put the cell in double quotes."
                        )
                    lines.append(line)
                    rows.append(cells if len(cells) >= named else cells + [""] * (named - len(cells)))
                line = done + reader.line_num + 1
                if own.tell() == len(text):
                    break
        except csv.Error as error:
            raise InputError(
                f"{self.path}:{line}: a double quote opens a cell and does not close it ({error}). The file "
                'may be cut short. To keep a quote as text, write it twice inside a quoted cell: "a ""b""".'
            ) from None
        return Block.of(lines, rows, places), line - 1


def _may_have_blank_row(table: pa.Table) -> bool:
    for column in table.itercolumns():
        blank = pc.equal(pc.utf8_trim_whitespace(column), "")
        if not pc.any(blank).as_py():
            return False
    return True

"""Excel workbooks. A table's line numbers are its row numbers."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from graphrepo.errors import InputError

from .files import open_bytes, past_limit
from .grid import BLOCK_CELLS, TOP_ROWS, Block, Row, is_blank
from .typed import cell_text

# A sheet is read whole, and takes memory for every cell up to its last row and column.
MAX_WORKBOOK_BYTES = 2**30
MAX_SHEET_CELLS = 50_000_000

# Excel keeps 15 digits of a number.
LARGEST_EXACT = 1e15


class Workbook:
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def _sheets(self) -> dict[str, Any]:
        with open_bytes(self.path) as file:
            content = file.read(MAX_WORKBOOK_BYTES // 4 + 1)
        with self._reading():
            self._require_within_limits(content)
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            sheets = {
                sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            }
        return {name: sheet for name, sheet in sheets.items() if sheet.start}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise InputError(
                f"{self.path} is cut short, locked by a password, or not an .xlsx workbook ({error}). "
                "Save it again."
            ) from None

    def _require_within_limits(self, content: bytes) -> None:
        too_large = past_limit(self.path, f"{MAX_WORKBOOK_BYTES >> 30} GiB a workbook, unpacked")
        if len(content) > MAX_WORKBOOK_BYTES // 4:
            raise too_large
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise too_large
            if sum(_extent(archive, part) for part in archive.infolist()) > MAX_SHEET_CELLS:
                raise past_limit(self.path, f"{MAX_SHEET_CELLS:,} cells a workbook, empty ones included")

    def _rows(self, sheet: str) -> Iterator[tuple[int, list[Any]]]:
        with self._reading():
            yield from enumerate(self._sheets[sheet].iter_rows(), 1)

    def top(self) -> list[Row]:
        rows = [
            Row(line, list(map(cell_text, cells)), sheet)
            for sheet in self._sheets
            for line, cells in islice(self._rows(sheet), TOP_ROWS)
        ]
        return [row for row in rows if not is_blank(row.cells)]

    def below(self, header: Row, places: Sequence[int]) -> Iterator[Block]:
        rows = islice(self._rows(header.reading), header.line, None)
        while some := list(islice(rows, BLOCK_CELLS // len(header.cells) + 1)):
            filled = [(line, cells) for line, cells in some if any(str(cell).strip() for cell in cells)]
            texts = [[self._text(cells[place], line) for place in places] for line, cells in filled]
            yield Block.of([line for line, _ in filled], texts, range(len(places)))

    def _text(self, value: object, line: int) -> str:
        is_date = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
        if is_date or (isinstance(value, int | float) and abs(value) >= LARGEST_EXACT):
            raise InputError(
                f"{self.path}:{line}: a cell holds the {'date' if is_date else 'rounded number'} {value}, as "
                "Excel makes of SEPT9 or of a long id. Format the column as text and enter the value again."
            )
        return cell_text(value)


def _extent(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> int:
    """Rows times columns, up to the furthest cell that has content."""
    rows, columns, rest = 0, 0, b""
    with archive.open(part) as file:
        while block := file.read(2**22):
            cells = re.findall(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]{0,200}>""", rest + block)
            rest = block[-250:]
            rows = max([rows, *(int(number) for number in {number for _, number in cells})])
            columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[::-1]))

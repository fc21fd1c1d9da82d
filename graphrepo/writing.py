"""Write result files: whole or not at all, and with text that stays text in a spreadsheet."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from graphrepo.errors import InputError

SUFFIXES = (".tsv", ".csv", ".parquet", ".xlsx")
EXCEL_ROWS = 1_048_575
EXCEL_CELL = 32_767

# What makes a spreadsheet read a cell of a text file as a formula. A sign does so only before a call
# or a reference, and chemical names such as (+)-catechin or "-ase" should stay as they are.
FORMULA = r"^([\t\r ]*(?:[=@]|[+\-].*[(!|]))"


def as_text_cells(rows: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    rows = rows.copy(deep=False)
    for place, (_, values) in enumerate(rows.items()):
        if values.dtype == "str":
            rows.isetitem(place, values.str.replace(f"(?s){FORMULA}", r"'\1", regex=True))
    return rows


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A name to write to, which takes the place of `path` if the block ends well."""
    path = Path(path)
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"Cannot write {path}: give a file name in a folder that exists.")
    partial = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def require_table_path(path: str | os.PathLike[str]) -> None:
    """For use before long work whose result goes to `path`."""
    if Path(path).suffix.lower() not in SUFFIXES or not Path(path).parent.is_dir():
        raise InputError(f"Cannot write {path}: give a {', '.join(SUFFIXES)} file in a folder that exists.")


def write_rows(path: str | os.PathLike[str], blocks: Iterable[pd.DataFrame]) -> None:
    """Write blocks of rows as one table, in the format of the path's suffix."""
    require_table_path(path)
    suffix = Path(path).suffix.lower()
    with replacing(path) as partial:
        if suffix == ".xlsx":
            _write_excel(partial, blocks)
        elif suffix == ".parquet":
            _write_parquet(partial, iter(blocks))
        else:
            with partial.open("w", encoding="utf-8", newline="") as file:
                for number, block in enumerate(blocks):
                    as_text_cells(block).to_csv(
                        file, sep="\t" if suffix == ".tsv" else ",", index=False, header=not number
                    )


def _write_parquet(path: Path, blocks: Iterator[pd.DataFrame]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    first = pa.Table.from_pandas(next(blocks), preserve_index=False)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for block in blocks:
            writer.write_table(pa.Table.from_pandas(block, first.schema, preserve_index=False))


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """Always as text: left to itself, the library makes formulas and links of some."""
    if len(text) > EXCEL_CELL:
        raise InputError(f"An Excel cell holds {EXCEL_CELL:,} characters. Write a .csv or .parquet file.")
    return sheet.write_string(row, column, text, *style)


def _write_excel(path: Path, blocks: Iterable[pd.DataFrame]) -> None:
    from xlsxwriter import Workbook

    with path.open("wb") as file, Workbook(file, {"constant_memory": True}) as workbook:
        sheet, line = workbook.add_worksheet(), 0
        sheet.add_write_handler(str, _write_text)
        for block in blocks:
            if line + len(block) > EXCEL_ROWS:
                raise InputError(f"An Excel sheet holds {EXCEL_ROWS:,} rows. Write a .csv or .parquet file.")
            if not line:
                sheet.write_row(0, 0, list(block.columns))
            for row in block.astype(object).where(block.notna(), None).itertuples(index=False):
                line += 1
                sheet.write_row(line, 0, row)

"""Print a DataFrame as a table, TSV, CSV or JSON."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    import pandas as pd


def printable(text: str, keep_lines: bool = False) -> str:
    """Spell out control characters, so that a name from a file cannot drive the terminal."""
    controls = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
    return re.sub(controls, lambda m: m[0] if keep_lines and m[0] == "\n" else ascii(m[0])[1:-1], text)


def print_rows(rows: pd.DataFrame, output_format: str) -> None:
    if output_format == "table":
        click.echo(_table(rows))
    elif output_format == "json":
        import json

        # pandas' own writer rounds, which would tie the tiny scores of DisDrugPred.
        is_json = rows.notna() & ~rows.isin([float("inf"), float("-inf")])
        records = rows.astype(object).where(is_json, None).to_dict("records")
        click.echo(json.dumps(records, indent=1, ensure_ascii=False, default=_plain))
    else:
        from graphrepo.writing import as_text_cells

        separator = "\t" if output_format == "tsv" else ","
        click.echo(as_text_cells(rows).to_csv(sep=separator, index=False, lineterminator="\n"), nl=False)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _table(rows: pd.DataFrame) -> str:
    columns = []
    for name, values in rows.items():
        texts = [
            "" if missing else f"{value:.4g}" if isinstance(value, float) else str(value)
            for value, missing in zip(values.tolist(), values.isna().tolist(), strict=True)
        ]
        cells = [printable(text) for text in (str(name), *texts)]
        width = max(map(len, cells))
        columns.append(
            [cell.rjust(width) if values.dtype.kind in "iuf" else cell.ljust(width) for cell in cells]
        )
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))

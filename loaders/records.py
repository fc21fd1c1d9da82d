"""Nested records, from JSON lines or Parquet."""

import json
from collections.abc import Collection, Generator, Iterator
from pathlib import Path
from typing import Any

from graphrepo.errors import InputError
from graphrepo.progress import track

from .files import MAX_LINE, long_line, open_text, plain_name, require_text_within_limits
from .typed import Parquet

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

Record = dict[str, Any]


def read_records(path: Path, keys: Collection[str]) -> Generator[tuple[int, Record]]:
    """Each record with its line or row, and those of `keys` that have a value."""
    records = _parquet(path, keys) if plain_name(path).suffix == ".parquet" else _json_lines(path)
    for line, record in track(records, f"Reading {path.name}"):
        yield line, {key: value for key, value in record.items() if key in keys and value is not None}


def _parquet(path: Path, keys: Collection[str]) -> Iterator[tuple[int, Record]]:
    with Parquet(path).open() as file:
        batches = file.iter_batches(
            10_000, columns=[name for name in file.schema_arrow.names if name in keys]
        )
        yield from enumerate((record for batch in batches for record in batch.to_pylist()), 1)


def _json_lines(path: Path) -> Iterator[tuple[int, Record]]:
    require_text_within_limits(path)
    with open_text(path) as file:
        for line, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            if len(text) == MAX_LINE:
                raise long_line(path, line)
            if text.strip():
                try:
                    record = json.loads(text)
                except (ValueError, RecursionError):
                    record = None
                if not isinstance(record, dict):
                    raise InputError(
                        f"{path}:{line}: this line is not one whole JSON object. The file must hold an "
                        "object a line, and may be cut short: copy or fetch it again."
                    )
                yield line, record

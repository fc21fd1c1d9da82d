"""Files in, a Source out: one module per format, imported only when it is used."""

from __future__ import annotations

import inspect
import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphrepo.errors import InputError

if TYPE_CHECKING:
    from graphrepo.sources.source import Source

__all__ = ["FORMATS", "function", "read", "read_table"]

# Each is "module" or "module:function". The function, `read` unless named, takes a list of paths
# and its options by keyword.
FORMATS = {
    "tables": "tables",
    "table": "table",
    "evidence": "table:read_evidence",
    "emp-svd": "emp_svd",
    "lrssl": "lrssl",
    "lrssl-extra": "lrssl:read_extra",
    "fdataset": "fdataset",
    "hetionet": "hetionet",
    "kgx": "kgx",
    "primekg": "primekg",
    "drkg": "drkg",
    "drugcentral": "drugcentral",
    "disgenet": "disgenet",
    "sider": "sider",
    "opentargets": "opentargets",
    "repodb": "repodb",
    "neo4j": "neo4j_graph",
    "names": "names",
    "example": "example_network",
}


def function(home: str) -> Any:
    """The function at "module:function" in this package."""
    module, _, name = home.partition(":")
    return getattr(import_module(f"{__name__}.{module}"), name or "read")


def read(
    format: str, paths: Iterable[str | os.PathLike[str]] = (), *, encoding: str = "utf-8", **options: Any
) -> Source:
    """What the files say. `encoding` applies to every text file among them."""
    from .derived import with_derived
    from .files import text_encoding

    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    loader = function(FORMATS[format])
    known = [*list(inspect.signature(loader).parameters)[1:], "encoding"]
    for option in sorted(options.keys() - set(known)):
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in known)
        raise InputError(f"`load {format}` has no option --{option.replace('_', '-')}. It takes {flags}.")
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    with text_encoding(encoding):
        return with_derived(loader([_place(format, path) for path in given], **options))


def _place(format: str, path: str | os.PathLike[str]) -> Any:
    if isinstance(path, str) and "://" in path:
        if format != "neo4j":
            raise InputError(
                f"`load {format}` reads files, not addresses. Download the file and give its path."
            )
        return path
    place = Path(path).expanduser()
    if not place.exists():
        raise InputError(f"{place} does not exist. Check the path.")
    return place


def read_table(path: str | os.PathLike[str], columns: Any, optional: Any = (), **layout: Any) -> Any:
    """The named columns of any table, as text, indexed by line number."""
    return function("reader:read_table")(Path(path), columns, optional, **layout)

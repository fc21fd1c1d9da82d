"""Write the known graph to files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from graphrepo import loaders
from graphrepo.api.graph import looking
from graphrepo.errors import InputError
from graphrepo.network import Network
from graphrepo.progress import log
from graphrepo.store import networks
from graphrepo.store.graph import Graph

FILE_TYPES = {"tables": ("tsv", "csv", "parquet", "xlsx"), "kgx": ("tsv", "jsonl")}


def export(
    layout: str,
    folder: str | os.PathLike[str],
    *,
    file_type: str = "tsv",
    network: Network | None = None,
    db: str | Path | None = None,
) -> pd.DataFrame:
    """Write the store's graph, or `network`, as "tables" or "kgx". Returns each `file` with its `rows`."""
    if file_type not in FILE_TYPES.get(layout, ()):
        choices = "; ".join(f"{name} as {', '.join(types)}" for name, types in FILE_TYPES.items())
        raise InputError(f"Cannot export {layout} as {file_type}. Choose from: {choices}.")
    with _filling(Path(folder).expanduser()) as partial:
        network, sources = looking(db, _whole) if network is None else (network, [])
        if not any(map(len, network.nodes.values())):
            raise InputError("The graph is empty. Load data first, or check --db.")
        if layout == "tables":
            files = list(loaders.function("exporting:write_tables")(partial, network, sources, file_type))
        else:
            files = list(loaders.function("exporting_kgx:write_kgx")(partial, network, file_type))
    if layout == "kgx":
        if network.similarities or network.profiles:
            log.info("KGX has no place for similarities and profiles. `export tables` keeps them.")
        for source in sources:
            log.info("Licence of %s: %s", source["name"], source["licence"] or "not recorded")
    return pd.DataFrame(files, columns=["file", "rows"])


def _whole(graph: Graph) -> tuple[Network, list[dict[str, str]]]:
    sources = [
        {"name": name, "licence": about["licence"], "citation": about["citation"]}
        for name, about in graph.catalog.sources.items()
    ]
    return networks.network(graph, details=True), sources


@contextmanager
def _filling(folder: Path) -> Iterator[Path]:
    """A folder to write in, whose files appear in `folder` if the block ends well."""
    # A file left from an earlier export would be loaded along with the new ones.
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder. Give a new folder, or empty this one.")
    if not folder.parent.is_dir():
        raise InputError(f"Cannot make {folder}: the folder {folder.parent} does not exist.")
    # An existing folder may be a mount point or someone's working directory, so it is filled, not replaced.
    home = folder if folder.exists() else folder.parent
    partial = home / f".{os.getpid()}.export"
    partial.mkdir()
    try:
        yield partial
        if home == folder:
            for file in partial.iterdir():
                file.rename(folder / file.name)
        else:
            partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)

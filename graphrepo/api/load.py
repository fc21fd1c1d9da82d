"""Add, refresh or remove a source."""

import os
from pathlib import Path
from typing import Any

import pandas as pd

from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.progress import log
from graphrepo.sources.labels import LABEL_SEPARATOR
from graphrepo.sources.source import Source, Tally
from graphrepo.store import Target, open_store
from graphrepo.store.change import Change
from graphrepo.store.graph import Graph
from graphrepo.store.syncing import Sync

# There is one of each, wherever its files lie. Other sources are told apart by their files.
DATA_SETS = ("emp-svd", "lrssl", "lrssl-extra", "fdataset", "hetionet", "example")
# The options by which one table gives different sources.
SELECTING = ("name", "drug", "protein", "disease", "head", "tail", "type")
OUTCOMES = (
    "read",
    "merged",
    "created",
    "computed",
    "left out",
    "joined",
    "unjoined",
    "ambiguous",
    "added",
    "shared",
    "updated",
    "removed",
)


def load(
    format: str,
    *paths: str | os.PathLike[str],
    db: Target = None,
    source: str | None = None,
    dry_run: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Add data to the graph, all or nothing. Returns what was read, merged, left out, joined and added.

    Loading a source again makes the graph match its files. `options` are those of `graphrepo load`.
    """
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(
            "Give each file or folder as an argument of its own. For DataFrames, use `from_frames`; "
            "`export` writes its network as tables to load."
        )
    name = source or _default_name(format, paths, options)
    if LABEL_SEPARATOR in name or not name.isprintable():
        raise InputError(
            f"{name!r} cannot name a source. Give --source a name with no {LABEL_SEPARATOR} in it."
        )
    with open_store(db, create=True) as store:
        read = _read(format, paths, options)
        about = {
            "format": format,
            "origin": sorted(map(_origin, paths)) if not _is_data_set(format, paths) else [],
        }

        def plan(graph: Graph) -> Change:
            sync = Sync(graph, name, read, about)
            if not source:
                _require_same_origin(graph, name, about, sync.change)
            if format == "tables":
                _require_known_ids(sync, name, read)
            return sync.change

        change = store.read(plan) if dry_run else store.write(plan)
    outcome = (
        "Dry run: nothing was written for" if dry_run else "No change in" if change.is_void else "Loaded"
    )
    log.info(f"{outcome} the source {name}.")
    return _report(change.tallies)


def remove(source: str, *, db: Target = None, dry_run: bool = False) -> pd.DataFrame:
    """Take one source out of the graph. What another source holds too, or someone made by hand, stays."""

    def plan(graph: Graph) -> Change:
        if source not in graph.catalog.sources:
            raise InputError(
                f"There is no source {source!r}. The graph has: {', '.join(graph.catalog.sources) or 'none'}."
            )
        return Sync(graph, source, None, {}).change

    with open_store(db) as store:
        change = store.read(plan) if dry_run else store.write(plan)
    log.info(f"Dry run: {source} stays." if dry_run else f"Removed the source {source}.")
    return _report(change.tallies)


def _read(format: str, paths: tuple[Any, ...], options: dict[str, Any]) -> Source:
    if format != "neo4j":
        return loaders.read(format, paths, **options)
    if len(paths) != 1 or "://" not in str(paths[0]):
        raise InputError("Give the address of the Neo4j to read, such as bolt://localhost:7687.")
    with open_store(paths[0]) as theirs:
        return loaders.read(format, paths, query=theirs.query, **options)  # type: ignore[attr-defined]


def _origin(path: Any) -> str:
    return str(path) if "://" in str(path) else str(Path(path).expanduser().resolve())


def _is_data_set(format: str, paths: tuple[Any, ...]) -> bool:
    """Other benchmarks are published in Fdataset's format, and must not take its place."""
    files = {Path(path).name.lower() for path in paths if Path(path).suffix.lower() == ".mat"}
    return format in DATA_SETS and files <= {"fdataset.mat"}


def _default_name(format: str, paths: tuple[Any, ...], options: dict[str, Any]) -> str:
    if _is_data_set(format, paths) or not paths:
        return format
    files = "+".join(sorted(Path(_origin(path)).name for path in paths)[:3])
    selection = [str(options[option]) for option in SELECTING if options.get(option)]
    return ":".join([format, files, *selection]).replace(LABEL_SEPARATOR, "-")


def _require_same_origin(graph: Graph, name: str, about: dict[str, Any], change: Change) -> None:
    """Two folders called `data` are probably two sources, and the second must not wipe the first."""
    origin = graph.catalog.sources.get(name, about)["origin"]
    if origin != about["origin"] and change.catalog.attachments != graph.catalog.attachments:
        raise InputError(
            f"The source {name} was loaded from other files: {', '.join(origin)}. To replace it with these, "
            f'add --source "{name}". To keep both, give --source another name.'
        )


def _require_known_ids(sync: Sync, name: str, source: Source) -> None:
    for view, similarity in source.similarities.items():
        unknown = similarity.nodes[sync.joined[view.node_type].places[name][similarity.nodes] < 0]
        if len(unknown):
            raise InputError(
                f"{view.node_type.lower()}_similarity_{view.kind}: the row and column "
                f"{source.nodes[view.node_type]['id'].iloc[unknown[0]]!r} name no {view.node_type} of these "
                f"tables or of the graph ({len(unknown)} such ids). Correct the id, or list it in a node table."
            )


def _report(tallies: list[Tally]) -> pd.DataFrame:
    order = {outcome: place for place, outcome in enumerate(OUTCOMES)}
    ordered = sorted(tallies, key=lambda tally: order.get(tally.outcome, order["left out"]))
    return pd.DataFrame(ordered, columns=list(Tally._fields))

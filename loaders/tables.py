"""A folder of tables whose names say what they hold: a user's own, or an export."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.sources.source import Source, SourceBuilder, Tally

from .cells import decoder, unescaped
from .exported import MANIFEST, add_terms, kept_apart, require_last_line
from .files import plain_name
from .naming import Content, Nodes, ProfileOf, content_of, usual_node_type
from .own import OwnTables
from .reader import Table
from .typed import Frame

SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx", ".parquet")
EXPECTED = "drugs, proteins, diseases, treats, binds, causes or drug_similarity_KIND"


def read(
    paths: Sequence[Path],
    *,
    namespace: Mapping[str, str] | None = None,
    licence: str = "",
    citation: str = "",
    as_written: bool = False,
) -> Source:
    """Each path is a folder or one of its files."""
    if not paths:
        raise InputError(f"Give a folder with tables named {EXPECTED}.")
    builder = SourceBuilder(licence, citation)
    files = [
        file for path in map(Path, paths) for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    ]
    exports = {folder for folder in {file.parent for file in files} if (folder / MANIFEST).is_file()}
    for folder in sorted(exports):
        add_terms(builder, folder / MANIFEST)
    tables: list[tuple[Table, Content]] = []
    for file in dict.fromkeys(files):
        suffix = plain_name(file).suffix
        content = content_of(file.name[: len(plain_name(file).stem)], exact=file.parent in exports)
        if content and suffix in SUFFIXES and not file.is_dir():
            tables.append((file, content))
        # Excel keeps a ~$ file beside an open workbook.
        elif file.name != MANIFEST and not file.name.startswith((".", "~$")):
            builder.tally("left out", f"file {file.name}, whose name is not that of a table", 1)
    if not tables:
        found = ", ".join(file.name for file in files[:5]) or "no files"
        raise InputError(
            f"There is no table named {EXPECTED} ({', '.join(SUFFIXES)}); found {found}. "
            "Rename the files, or use `graphrepo load table FILE` and name its columns."
        )
    return _source(builder, tables, namespace, as_written, exports)


def read_frames(
    frames: Mapping[str, pd.DataFrame], namespace: Mapping[str, str] | None, as_written: bool
) -> Source:
    """Each DataFrame stands for the file of its name."""
    tables: list[tuple[Table, Content]] = []
    for name, frame in frames.items():
        content = content_of(name)
        if content is None or not isinstance(frame, pd.DataFrame):
            raise InputError(f"{name} is not a DataFrame named {EXPECTED}.")
        tables.append((Frame(name, frame), content))
    return _source(SourceBuilder(), tables, namespace, as_written, set())


def namespaces_of(namespace: Mapping[str, str] | None) -> dict[str, str]:
    return {usual_node_type(node_type): name for node_type, name in (namespace or {}).items()}


def finish(builder: SourceBuilder, namespaces: Mapping[str, str], creates: bool = True) -> Source:
    source = builder.finish(edges_create_nodes=creates)
    for node_type in namespaces.keys() - source.nodes.keys():
        raise InputError(
            f"--namespace names the type {node_type}, but there is only {', '.join(source.nodes)}."
        )
    lookalikes = [
        tally for node_type, nodes in source.nodes.items() for tally in _lookalikes(node_type, nodes)
    ]
    return replace(source, tallies=(*source.tallies, *lookalikes))


def _lookalikes(node_type: str, nodes: pd.DataFrame) -> Iterator[Tally]:
    """Ids are kept as written, so two spellings of an accent or a space make two nodes."""
    ids = nodes["id"]
    if not ids.str.isascii().all():
        twins = ids[ids.str.normalize("NFKC").duplicated(keep=False)]
        if len(twins):
            what = f"{node_type} ids that look alike but differ in Unicode, kept apart"
            yield Tally.of("ambiguous", what, len(twins), map(ascii, twins))


def _source(
    builder: SourceBuilder,
    tables: list[tuple[Table, Content]],
    namespace: Mapping[str, str] | None,
    as_written: bool,
    exports: set[Path],
) -> Source:
    _require_distinct(tables)
    namespaces = namespaces_of(namespace)
    # Node tables come first, as the first name of a node wins.
    for table, content in sorted(tables, key=lambda pair: not isinstance(pair[1], Nodes)):
        exported = isinstance(table, Path) and table.parent in exports
        if isinstance(table, Path) and exported:
            require_last_line(table)
        OwnTables(builder, unescaped if exported else decoder(as_written), namespaces).add(table, content)
    source = finish(builder, namespaces)
    return kept_apart(source) if exports else source


def _require_distinct(tables: list[tuple[Table, Content]]) -> None:
    """A workbook beside its CSV copy may be older or newer, so neither can be preferred."""
    seen: dict[object, Table] = {}
    for table, content in tables:
        first = seen.setdefault(content.view if isinstance(content, ProfileOf) else content, table)
        if first is not table:
            raise InputError(f"{first} and {table} stand for the same table. Keep one, or join them.")

"""What reading an export takes, beyond reading its tables."""

import json
import os
from dataclasses import replace
from pathlib import Path

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.schema import SEPARATOR
from graphrepo.sources.identifiers import identify
from graphrepo.sources.joining import join
from graphrepo.sources.source import Source, SourceBuilder, Tally

from .files import open_text

# Marks a folder as an export, and holds its sources' licences and citations.
MANIFEST = "graphrepo.json"
MANIFEST_VERSION = 1


def add_terms(builder: SourceBuilder, path: Path) -> None:
    try:
        with open_text(path) as file:
            manifest = json.loads(file.read(2**24))
        if manifest["version"] > MANIFEST_VERSION:
            raise InputError(f"{path} comes from a newer graphrepo. Upgrade to read it.")
        for term in ("licence", "citation"):
            texts = [source[term] for source in manifest["sources"] if source[term]]
            if len(manifest["sources"]) > 1:
                texts = [
                    f"{source['name']}: {source[term]}" for source in manifest["sources"] if source[term]
                ]
            setattr(builder, term, " | ".join(filter(None, [getattr(builder, term), *texts])))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is damaged ({error}). Export the graph again.") from None


def require_last_line(path: Path) -> None:
    """An export ends every line, so a cut within the last id shows."""
    if path.suffix in (".tsv", ".csv") and path.stat().st_size:
        with path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            if file.read() != b"\n":
                raise InputError(
                    f"{path} ends within a line, so it may be cut short. Copy it again, or end the line."
                )


def kept_apart(source: Source) -> Source:
    """An export's nodes are distinct, even where they share an ambiguous cross-reference."""
    nodes, tallies = dict(source.nodes), list(source.tallies)
    for node_type in nodes:
        while len(fusing := _fusing(nodes[node_type])):
            table = nodes[node_type].copy()
            for row, xref in fusing.items():
                kept = [other for other in table.loc[row, "xrefs"].split(SEPARATOR) if other != xref]
                table.loc[row, "xrefs"] = SEPARATOR.join(kept)
            nodes[node_type] = table
            what = f"cross-references that would fuse two exported {node_type} nodes"
            tallies.append(Tally.of("left out", what, len(fusing), fusing.unique()))
    return replace(source, nodes=nodes, tallies=tuple(tallies))


def _fusing(table: pd.DataFrame) -> pd.Series:
    """The cross-references, by row, through which two rows become one node."""
    if not table["xrefs"].any():
        return table["xrefs"][:0]
    places = pd.Series(join({"export": table}).places["export"])
    rows = table[places.duplicated(keep=False) & (places >= 0)]
    xrefs = rows["xrefs"][rows["xrefs"] != ""].str.split(SEPARATOR).explode()
    keys = [identify(xref)[1] for xref in xrefs]
    own = [identify(*pair)[1] for pair in zip(rows["id"], rows["namespace"], strict=True)]
    holders = pd.Series([*xrefs.index, *rows.index], [*keys, *own]).groupby(level=0).nunique()
    return xrefs[holders[keys].to_numpy() > 1]

"""KGX: a graph in the Biolink model, as node and edge files, tab-separated or in JSON lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import pandas as pd

from graphrepo.schema import DISEASE, DRUG, OFF_LABEL, PALLIATES, TREATS
from graphrepo.sources.source import Source, SourceBuilder

from . import biolink
from .cells import as_lists
from .files import plain_name
from .reader import has_columns
from .records import JSON_SUFFIXES, read_records
from .relations import CLAIMED, SIDE_EFFECT
from .triples import (
    TABLE_SUFFIXES,
    UNLISTED,
    add_triples,
    files_in,
    is_quoted,
    items_of,
    one_to_one,
    published_rows,
    with_ids,
    without,
)
from .typed import cell_text

Headings = Mapping[str, Sequence[str]]

NODE_COLUMNS = {"id": ["id"], "category": ["category"]}
NODE_DETAILS = {
    "name": ["name"],
    "synonyms": ["synonym", "synonyms"],
    "same": ["same_as", "equivalent_identifiers"],
    "xrefs": ["xref", "has_db_xref"],
    "smiles": ["smiles", ":http://purl.obolibrary.org/obo/chebi/smiles"],
    "sequence": ["has_biological_sequence", "sequence"],
}
EDGE_COLUMNS = {"head": ["subject"], "label": ["predicate", "edge_label"], "tail": ["object"]}
EDGE_DETAILS = {
    "negated": ["negated"],
    "predicted": ["predicted"],
    "approval": ["clinical_approval_status"],
    "level": ["knowledge_level"],
    "agent": ["agent_type"],
    "origin": ["primary_knowledge_source", "knowledge_source", "provided_by"],
}
TRUE = r"(?i)\s*(?:true|t|yes|1(?:\.0)?)\s*"
# Any of these marks a treatment as proposed, and not established.
UNESTABLISHED = {
    "predicted": TRUE,
    "approval": r"(?i).*(?:not_approved|withdraw).*",
    "level": r"(?i).*(?:prediction|statistical|observation|co_occurrence).*",
    "agent": r"(?i).*(?:text_mining|computational_model|data_analysis).*",
    "origin": r"(?i).*(?:semmed|text.?mining).*",
}
JSON_CHUNK = 100_000


def read(paths: Sequence[Path]) -> Source:
    builder = SourceBuilder("Not stated in KGX files: see their publisher's terms.")
    what = "the KGX node and edge files, unpacked, or the folder that holds them"
    found = files_in(paths, what, suffixes=(*TABLE_SUFFIXES, *JSON_SUFFIXES))
    others = [path for path in found if path not in paths and not re.search("(?i)node|edge", path.name)]
    builder.tally(
        "left out", "files named for neither nodes nor edges", len(others), (p.name for p in others)
    )
    files = [path for path in found if path not in others]
    node_files = [path for path in files if _holds_nodes(path)]
    listed = _add_nodes(builder, node_files)
    types, names = dict(listed["type"].items()), listed["name"]
    for path in (path for path in files if path not in node_files):
        for rows in _rows(path, EDGE_COLUMNS, EDGE_DETAILS):
            rows = with_ids(builder, rows, path, *EDGE_COLUMNS)
            rows = _plain(without(builder, rows, rows["negated"].str.fullmatch(TRUE), "negated edges", path))
            for end in ("head", "tail"):
                codes, ids = pd.factorize(rows[end])
                unlisted = {node: biolink.type_of_id(node) for node in ids.tolist() if node not in types}
                builder.tally("created", f"{UNLISTED}, typed by their prefix", len(unlisted), unlisted)
                types.update(unlisted)
                rows[f"{end}_type"] = pd.array([types[node] for node in ids.tolist()], "str").take(codes)
            effects = (rows["label"] == "has_side_effect") & (rows["head_type"] == DRUG)
            rows["tail_type"] = rows["tail_type"].mask(effects, SIDE_EFFECT)
            ids = rows["tail"][effects].unique()
            builder.add_nodes(SIDE_EFFECT, ids, name=names.reindex(ids))
            add_triples(builder, _doubted(rows), biolink.meaning)
    return builder.finish()


def _holds_nodes(path: Path) -> bool:
    if plain_name(path).suffix not in JSON_SUFFIXES:
        quoted = is_quoted(path)
        return has_columns(path, ["id"], quoted=quoted) and not has_columns(path, ["subject"], quoted=quoted)
    with closing(read_records(path, ["subject"])) as records:
        return not next(records, (0, {}))[1]


def _rows(path: Path, columns: Headings, details: Headings) -> Iterator[pd.DataFrame]:
    if plain_name(path).suffix not in JSON_SUFFIXES:
        # Some writers leave off a node's empty last cells. An edge may not lose one: it could be `negated`.
        yield from published_rows(path, columns, details, ragged=columns == NODE_COLUMNS)
        return
    wanted = {**columns, **details}
    records = read_records(path, {key for keys in wanted.values() for key in keys})
    while chunk := dict(islice(records, JSON_CHUNK)):
        cells = {
            name: [
                next((cell_text(record[key]) for key in keys if key in record), "")
                for record in chunk.values()
            ]
            for name, keys in wanted.items()
        }
        yield pd.DataFrame(cells, list(chunk), dtype="str")


def _add_nodes(builder: SourceBuilder, files: Sequence[Path]) -> pd.DataFrame:
    """Returns each id's type and name."""
    chunks = [
        with_ids(builder, rows, path, "id")
        for path in files
        for rows in _rows(path, NODE_COLUMNS, NODE_DETAILS)
    ]
    empty = pd.DataFrame(columns=[*NODE_COLUMNS, *NODE_DETAILS], dtype="str")
    nodes = pd.concat([empty, *chunks]).set_index("id")
    builder.tally("merged", "node rows that repeat an id", nodes.index.duplicated().sum())
    told = nodes["category"].map(
        {cell: biolink.type_of_categories(cell) for cell in nodes["category"].unique()}
    )
    vague = nodes["category"][~nodes.index.isin(told.dropna().index)]
    guessed = pd.Series([biolink.type_of_id(*node) for node in vague.items()], vague.index)
    types = pd.concat([told.dropna().astype("str"), guessed.astype("str")])
    nodes["type"] = types[~types.index.duplicated()].reindex(nodes.index).array
    for node_type, rows in nodes.groupby("type"):
        lists = {"synonyms": as_lists(rows["synonyms"]), "xrefs": as_lists(rows["same"])}
        builder.add_nodes(node_type, rows.index, **rows[["name", "smiles", "sequence"]], **lists)
        xrefs = items_of(rows["xrefs"])
        links, _ = one_to_one(builder, xrefs.index, xrefs)
        builder.add_nodes(node_type, links["id"], xrefs=links["xref"])
    return nodes.loc[~nodes.index.duplicated(), ["type", "name"]]


def _plain(rows: pd.DataFrame) -> pd.DataFrame:
    """Predicates without their prefix, and inverse ones turned round."""
    labels = rows["label"].str.replace(r"^.*:", "", regex=True).str.lower().str.replace(" ", "_")
    inverse = labels.isin(biolink.INVERSES)
    return rows.assign(
        label=labels.mask(inverse, labels[inverse].map(biolink.INVERSES)),
        head=rows["head"].mask(inverse, rows["tail"]),
        tail=rows["tail"].mask(inverse, rows["head"]),
    )


def _doubted(rows: pd.DataFrame) -> pd.DataFrame:
    """Treatments that their own columns call off-label, mined or predicted get a weaker predicate."""
    words = [*biolink.PREDICATES[TREATS], *biolink.PREDICATES[PALLIATES]]
    claims = rows["label"].isin(words) & (rows["head_type"] == DRUG) & (rows["tail_type"] == DISEASE)
    doubted = pd.concat([rows[column].str.fullmatch(mark) for column, mark in UNESTABLISHED.items()], axis=1)
    labels = rows["label"].mask(claims & doubted.any(axis=1), biolink.PREDICATES[CLAIMED][0])
    off_label = claims & rows["approval"].str.contains("off_label")
    return rows.assign(label=labels.mask(off_label, biolink.PREDICATES[OFF_LABEL][0]))

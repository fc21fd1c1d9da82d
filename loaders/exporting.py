"""Write a network as the tables that `load tables` reads back whole."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu

from graphrepo.errors import InputError
from graphrepo.network import Network, Profile, Similarity
from graphrepo.schema import LIST_COLUMNS, TEXT_COLUMNS, Relation
from graphrepo.writing import as_text_cells, write_rows

from .cells import escaped, escaped_lists
from .exported import MANIFEST, MANIFEST_VERSION
from .grid import BLOCK_CELLS
from .naming import Content, Nodes, ProfileOf, end_headings, name_of

EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767

Blocks = Iterable[pd.DataFrame]


def write_tables(
    folder: Path, network: Network, sources: Sequence[Mapping[str, str]], suffix: str
) -> Iterator[tuple[str, int]]:
    """Yields each file's name and number of rows. Each of `sources` has a name, a licence and a citation."""
    for content, rows, blocks in _tables(network):
        if rows:
            path = folder / f"{name_of(content)}.{suffix}"
            write_rows(path, map(_for_excel, blocks) if suffix == "xlsx" else blocks)
            yield path.name, rows
    manifest = {"version": MANIFEST_VERSION, "fingerprint": network.fingerprint(), "sources": sources}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def _tables(network: Network) -> Iterator[tuple[Content, int, Blocks]]:
    ids = {
        node_type: pd.Index(escaped(nodes.index.to_series())) for node_type, nodes in network.nodes.items()
    }
    for node_type, nodes in network.nodes.items():
        yield Nodes(node_type), len(nodes), [_nodes(nodes, ids[node_type])]
    for relation, matrix in network.edges.items():
        head, tail = (headings[0] for headings in end_headings(relation).values())
        ends = edge_ends(relation, matrix)
        yield relation, len(ends[0]), pair_blocks({head: ids[relation.head], tail: ids[relation.tail]}, ends)
    for view, similarity in network.similarities.items():
        yield view, len(similarity.nodes), _square(similarity, ids[view.node_type])
    for view, profile in network.profiles.items():
        rows = _listed(profile, ids[view.node_type])
        yield ProfileOf(view, profile.measure), len(rows), [rows]


def _nodes(nodes: pd.DataFrame, ids: pd.Index) -> pd.DataFrame:
    table = pd.DataFrame({"id": ids.array})
    for column in dict.fromkeys(("name", *TEXT_COLUMNS, *LIST_COLUMNS)):
        if column in nodes and (column == "name" or nodes[column].any()):
            escape = escaped_lists if column in LIST_COLUMNS else escaped
            table[column] = escape(nodes[column].fillna("")).array
    return table


def edge_ends(relation: Relation, matrix: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Each edge once."""
    return (triu(matrix) if relation.symmetric else matrix).nonzero()


def pair_blocks(ids: Mapping[str, pd.Index], ends: Sequence[np.ndarray]) -> Iterator[pd.DataFrame]:
    for start in range(0, len(ends[0]), BLOCK_CELLS):
        places = (end[start : start + BLOCK_CELLS] for end in ends)
        yield pd.DataFrame({name: ids[name][rows] for name, rows in zip(ids, places, strict=True)})


def _square(similarity: Similarity, ids: pd.Index) -> Iterator[pd.DataFrame]:
    ids = ids[similarity.nodes]
    header = as_text_cells(pd.DataFrame({"id": ids.array}))["id"]
    step = 4 * BLOCK_CELLS // len(ids) + 1
    for start in range(0, len(ids), step):
        block = pd.DataFrame(similarity.values[start : start + step], columns=header.array, dtype=float)
        block.insert(0, "id", ids[start : start + step])
        yield block


def _listed(profile: Profile, ids: pd.Index) -> pd.DataFrame:
    """Feature by feature, with a zero for one that no node has, so that their order comes back too."""
    cells = profile.matrix.tocoo()
    unused = np.setdiff1d(np.arange(len(profile.features)), cells.col)
    rows = np.concatenate([cells.row, np.repeat(cells.row[:1], len(unused))])
    columns = np.concatenate([cells.col, unused])
    weights = np.concatenate([cells.data, np.zeros(len(unused))])
    order = np.lexsort((rows, columns))
    features = escaped(profile.features.to_series().astype("str")).array
    return pd.DataFrame(
        {"id": ids[rows[order]].array, "feature": features[columns[order]], "weight": weights[order]}
    )


def _for_excel(block: pd.DataFrame) -> pd.DataFrame:
    """Numbers go in as text, as a workbook keeps only 15 of their digits."""
    texts = block.astype("str")
    if texts.shape[1] > EXCEL_COLUMNS or max(map(len, texts.to_numpy().flat)) > EXCEL_CHARACTERS:
        raise InputError(
            f"An Excel sheet holds {EXCEL_COLUMNS:,} columns and {EXCEL_CHARACTERS:,} characters a cell, "
            "which is too few for this graph. Export it as tsv, csv or parquet."
        )
    return texts

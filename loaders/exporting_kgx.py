"""Write a network as KGX node and edge files. KGX has no place for similarities and profiles."""

import csv
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from graphrepo.network import Network
from graphrepo.schema import SEPARATOR
from graphrepo.sources.identifiers import identify
from graphrepo.writing import as_text_cells

from .biolink import CATEGORIES, PREDICATES
from .exporting import Blocks, edge_ends, pair_blocks

# Where Biolink spells a namespace otherwise.
PREFIXES = {
    "ChEBI": "CHEBI",
    "ChEMBL": "CHEMBL.COMPOUND",
    "DrugBank": "DRUGBANK",
    "Ensembl": "ENSEMBL",
    "Entrez": "NCBIGene",
    "InChIKey": "INCHIKEY",
    "MedDRA": "MEDDRA",
    "MeSH": "MESH",
    "Mondo": "MONDO",
    "PubChem": "PUBCHEM.COMPOUND",
    "Reactome": "REACT",
    "Uberon": "UBERON",
    "UniProt": "UniProtKB",
}
COLUMNS = {
    "name": "name",
    "synonyms": "synonym",
    "xrefs": "same_as",
    "smiles": "smiles",
    "sequence": "has_biological_sequence",
}
LISTS = ("category", "synonym", "same_as")


def write_kgx(folder: Path, network: Network, suffix: str) -> Iterator[tuple[str, int]]:
    """Yields each file's name and number of rows."""
    ids = _unique_ids(network)
    write = _write_json if suffix == "jsonl" else _write_tsv
    for name, blocks in (("nodes", _nodes(network, ids)), ("edges", _edges(network, ids))):
        path = folder / f"{name}.{suffix}"
        yield path.name, write(path, blocks)


def _curie(written: str, namespace: str = "") -> str:
    namespace, key = identify(written, namespace)
    return PREFIXES.get(namespace, namespace) + key.removeprefix(namespace)


def _unique_ids(network: Network) -> dict[str, pd.Index]:
    """KGX has one set of ids for all types, so an id that is taken gets its type before it."""
    ids, taken = {}, set()
    for node_type, nodes in network.nodes.items():
        own = []
        for curie in map(_curie, nodes.index.tolist(), nodes["namespace"].tolist()):
            while curie in taken:
                curie = f"{node_type}:{curie}"
            taken.add(curie)
            own.append(curie)
        ids[node_type] = pd.Index(own, dtype="str")
    return ids


def _nodes(network: Network, ids: dict[str, pd.Index]) -> Blocks:
    for node_type, nodes in network.nodes.items():
        rows = nodes[list(COLUMNS)].rename(columns=COLUMNS).reset_index(drop=True)
        same = [SEPARATOR.join(map(_curie, xrefs.split(SEPARATOR))) for xrefs in rows["same_as"].tolist()]
        rows["same_as"] = pd.array(same, "str")
        rows.insert(0, "id", ids[node_type])
        rows.insert(1, "category", f"biolink:{CATEGORIES.get(node_type, (node_type,))[0]}")
        yield rows


def _edges(network: Network, ids: dict[str, pd.Index]) -> Blocks:
    columns = ["id", "subject", "predicate", "object", "knowledge_level", "agent_type"]
    yield pd.DataFrame(columns=columns, dtype="str")
    done = 0
    for relation, matrix in network.edges.items():
        predicate = f"biolink:{PREDICATES.get(relation, (relation.type.lower(),))[0]}"
        ends = {"subject": ids[relation.head], "object": ids[relation.tail]}
        for rows in pair_blocks(ends, edge_ends(relation, matrix)):
            numbers = "edge:" + pd.RangeIndex(done + 1, done + 1 + len(rows)).astype("str")
            unknown = dict.fromkeys(columns[-2:], "not_provided")
            yield rows.assign(id=numbers, predicate=predicate, **unknown)[columns]
            done += len(rows)


def _write_tsv(path: Path, blocks: Blocks) -> int:
    """KGX quotes nothing, so tabs and line breaks are spelled out."""
    count = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, block in enumerate(blocks):
            for column, cells in block.items():
                for found, spelled in (("\t", r"\t"), ("\n", r"\n"), ("\r", r"\r"), (SEPARATOR, "|")):
                    cells = cells.str.replace(found, spelled, regex=False)
                # A spreadsheet takes the quotes off a cell before it looks for a formula.
                block[column] = cells.str.replace(r'^("+\s*[=@+\-])', r"'\1", regex=True)
            as_text_cells(block).to_csv(
                file, sep="\t", index=False, header=not number, quoting=csv.QUOTE_NONE, lineterminator="\n"
            )
            count += len(block)
    return count


def _write_json(path: Path, blocks: Blocks) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        for block in filter(len, blocks):
            for column in block.columns.intersection(LISTS):
                block[column] = [cell.split(SEPARATOR) if cell else [] for cell in block[column].tolist()]
            block.to_json(file, orient="records", lines=True)
            count += len(block)
    return count

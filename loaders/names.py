"""Names, synonyms, structures and cross-references for nodes that other sources create.

A file's headings tell what it holds, so one description serves the DrugBank vocabulary, HGNC's and
UniProt's tables, MeSH's tree numbers and a user's own list.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.schema import DISEASE, DRUG, PROTEIN
from graphrepo.sources.identifiers import identify
from graphrepo.sources.source import Source, SourceBuilder

from .biolink import OTHER_TYPE, type_of_id
from .cells import as_lists
from .derived import SEMANTIC, tree_links, wang_profile
from .files import open_text, plain_name, require_text_within_limits
from .reader import grid_of, has_columns, heading_key, read_table
from .triples import TABLE_SUFFIXES, files_in, items_of, one_to_one, with_ids, without

LICENCE = "Each file keeps its publisher's terms."
FASTA_SUFFIXES = (".fasta", ".fa", ".faa")

# The headings of each vocabulary's ids.
ID_HEADINGS = {
    DRUG: {
        "DrugBank": ("drugbank_id", "current_drugbank_id"),
        "ChEMBL": ("chembl_id",),
        "ChEBI": ("chebi_id",),
        "DrugCentral": ("drugcentral_id", "struct_id"),
        "PubChem": ("pubchem_id", "pubchem_cid"),
        "InChIKey": ("inchikey", "Standard InChI Key"),
        "UNII": ("unii",),
    },
    PROTEIN: {
        "UniProt": ("uniprot_id", "uniprot_ids", "uniprot", "Entry"),
        "Entrez": ("entrez_gene_id", "entrez_id", "GeneID"),
        "HGNC": ("hgnc_id",),
        "Ensembl": ("ensembl_gene_id",),
    },
    DISEASE: {
        "OMIM": ("omim_id",),
        "Mondo": ("mondo_id",),
        "DOID": ("doid", "doids"),
        "MeSH": ("mesh_id",),
        "UMLS": ("umls_cui",),
        "Orphanet": ("orphanet_id",),
        "EFO": ("efo_id",),
    },
}
DETAILS = {
    "name": ("symbol", "Gene Names (primary)", "name", "Common name", "mesh_name", "drugbank_name", "INN"),
    "synonyms": ("synonyms", "alias_symbol", "lrssl_name"),
    "smiles": ("smiles",),
    "sequence": ("sequence",),
    "tree": ("mesh_tree_number", "tree_numbers", "tree_number"),
    "retired": ("Accession Numbers",),
    "match": ("match",),
}
SSSOM_COLUMNS = ["subject_id", "predicate_id", "object_id"]
DISEASE_ONTOLOGY_COLUMNS = ["doid_code", "doid_name", "resource", "resource_id"]

_VOCABULARIES = {
    heading_key(heading): (node_type, namespace)
    for node_type, vocabularies in ID_HEADINGS.items()
    for namespace, headings in vocabularies.items()
    for heading in headings
}
# DrugCentral's structures call its id just "ID".
_DRUGCENTRAL_STRUCTURES = ["ID", "INN", "SMILES", "InChIKey"]


def read(paths: Sequence[Path]) -> Source:
    builder = SourceBuilder(LICENCE)
    describe(builder, paths)
    return builder.finish()


def describe(builder: SourceBuilder, paths: Sequence[Path]) -> None:
    """Add what the files, or the files of a folder, say. This creates no node."""
    what = "files of names, such as the DrugBank vocabulary, or a folder of them"
    trees = []
    for path in files_in(paths, what, suffixes=(*TABLE_SUFFIXES, *FASTA_SUFFIXES)):
        if plain_name(path).suffix in FASTA_SUFFIXES:
            _add_fasta(builder, path)
        elif has_columns(path, SSSOM_COLUMNS):
            _add_sssom(builder, path)
        elif has_columns(path, DISEASE_ONTOLOGY_COLUMNS):
            _add_disease_ontology(builder, path)
        elif id_columns := _id_columns(path):
            trees.append(_add_table(builder, path, id_columns))
        elif path in paths:
            usual = ", ".join(headings[0] for found in ID_HEADINGS.values() for headings in found.values())
            raise InputError(
                f"{path} is no table of names: it needs ids of either drugs, proteins or diseases, under "
                f"one of the headings {usual}."
            )
        else:
            builder.tally("left out", "files that are no table of names", 1, [path.name])
    if any(map(len, trees)):
        add_hierarchy(builder, pd.concat(trees))


def _id_columns(path: Path) -> dict[str, tuple[str, str]]:
    """The node type and namespace under each heading, from left to right. The first is the table's key."""
    if has_columns(path, _DRUGCENTRAL_STRUCTURES):
        return {"ID": (DRUG, "DrugCentral"), "InChIKey": (DRUG, "InChIKey")}
    for row in grid_of(path).top():
        found = {
            cell: _VOCABULARIES[key] for cell in row.cells if (key := heading_key(cell)) in _VOCABULARIES
        }
        if found:
            # HGNC's table of genes also gives their OMIM and Orphanet ids.
            types = [node_type for node_type, _ in found.values()]
            is_edges = len(found) == len(set(types)) > 1
            return {} if is_edges else {cell: kind for cell, kind in found.items() if kind[0] == types[0]}
    return {}


def _add_table(builder: SourceBuilder, path: Path, id_columns: dict[str, tuple[str, str]]) -> pd.Series:
    """Returns the table's tree numbers, by id."""
    (key, (node_type, namespace)), *others = id_columns.items()
    headings = {f"id {heading}": [heading] for heading in id_columns}
    rows = with_ids(builder, read_table(path, headings, DETAILS), path, f"id {key}")
    builder.tally("read", f"rows of {path.name}", len(rows))
    ids = _keys(items_of(rows[f"id {key}"]), namespace)
    rows = rows.loc[ids.index].set_axis(pd.Index(ids.array))
    if node_type == DISEASE and namespace == "MeSH":
        rows = _without_chemicals(builder, rows)
    texts = {"smiles": rows["smiles"].str.strip(), "sequence": rows["sequence"]}
    # One protein can be the product of several genes.
    names = rows["name"].str.strip()
    synonyms = as_lists(rows["synonyms"] + "|" + names.where(names.str.contains("|", regex=False), ""))
    builder.add_nodes(
        node_type, rows.index, creates=False, name=names.str.replace("|", "/"), synonyms=synonyms, **texts
    )

    inexact = rows["match"] == "xref"
    builder.tally(
        "left out", "cross-references that their file marks as inexact", inexact.sum(), rows.index[inexact]
    )
    for heading, (_, other_namespace) in others:
        xrefs = _keys(items_of(rows[f"id {heading}"][~inexact]), other_namespace)
        _add_links(builder, node_type, xrefs[xrefs != xrefs.index])
    if namespace == "DrugBank":
        _add_drug_aliases(builder, rows[names != ""])
    return items_of(rows["tree"])


def _keys(written: pd.Series, namespace: str) -> pd.Series:
    """A column of numbers with a gap comes back from pandas and spreadsheets as 207.0."""
    ids = written.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    return pd.Series([identify(text, namespace)[1] for text in ids.tolist()], ids.index, "str")


def _add_links(builder: SourceBuilder, node_type: str, xrefs: pd.Series) -> pd.DataFrame:
    """`xrefs` is indexed by id. Returns the ambiguous ones."""
    links, ambiguous = one_to_one(builder, xrefs.index, xrefs)
    builder.add_nodes(node_type, links["id"], creates=False, xrefs=links["xref"])
    return ambiguous


def _without_chemicals(builder: SourceBuilder, rows: pd.DataFrame) -> pd.DataFrame:
    """MeSH's branch D names drugs."""
    chemical = rows["tree"].str.startswith("D")
    builder.add_nodes(DRUG, rows.index[chemical], creates=False, name=rows["name"][chemical])
    return rows[~chemical]


def _add_drug_aliases(builder: SourceBuilder, rows: pd.DataFrame) -> None:
    """Older data use ids since retired. Some, such as LRSSL, have only the common name, in lower case."""
    retired = items_of(rows["retired"])
    retired = retired[retired.str.fullmatch(r"DB\d{5}") & ~retired.duplicated(keep=False)]
    names = rows["name"][~rows.index.duplicated()].str.strip()
    builder.add_nodes(DRUG, retired, creates=False, name=names[retired.index], xrefs=retired.index)
    names = names.str.lower().drop_duplicates(keep=False)
    builder.add_nodes(DRUG, names, creates=False, xrefs=names.index)


def add_hierarchy(builder: SourceBuilder, tree_numbers: pd.Series) -> None:
    terms = tree_numbers.index.unique().tolist()
    profile = wang_profile(terms, tree_links(tree_numbers.index.to_series(), tree_numbers))
    builder.add_profile(SEMANTIC, terms, profile)
    builder.tally("computed", "semantic similarity from MeSH tree numbers", len(terms))
    missing = profile.features[len(terms) :]
    what = "ancestors that the files lack, whose other parents do not count (load all of MeSH's tree numbers)"
    builder.tally("left out", what, len(missing), missing)


def _add_sssom(builder: SourceBuilder, path: Path) -> None:
    rows = read_table(path, SSSOM_COLUMNS, ["subject_label", "object_label", "predicate_modifier"])
    builder.tally("read", f"rows of {path.name}", len(rows))
    rows = with_ids(builder, rows, path, "subject_id", "object_id")
    rows = without(builder, rows, rows["predicate_modifier"] != "", "negated mappings", path)
    rows["type"] = rows["subject_id"].map({node: type_of_id(node) for node in rows["subject_id"].unique()})
    rows = without(builder, rows, rows["type"] == OTHER_TYPE, "mappings of other vocabularies", path)
    rows["name"] = rows["subject_label"].str.removeprefix("obsolete ")
    rows["exact"] = rows["predicate_id"].isin(["skos:exactMatch", "owl:equivalentClass", "owl:sameAs"])
    for (node_type, exact), found in rows.groupby(["type", "exact"]):
        subjects, objects = found["subject_id"], found["object_id"]
        builder.add_nodes(
            node_type, subjects, creates=False, name=found["name"], xrefs=objects if exact else ""
        )
        if exact:
            # The object has its own row, so that it is named even where the mapping is too ambiguous to join.
            builder.add_nodes(
                node_type, objects, creates=False, name=found["name"], synonyms=found["object_label"]
            )
        else:
            builder.add_nodes(node_type, objects, creates=False, name=found["object_label"])
            builder.tally(
                "left out", "mappings that are not exact matches", len(found), subjects + " and " + objects
            )


def _add_disease_ontology(builder: SourceBuilder, path: Path) -> None:
    rows = read_table(path, DISEASE_ONTOLOGY_COLUMNS)
    builder.tally("read", f"rows of {path.name}", len(rows))
    rows = with_ids(builder, rows, path, "doid_code", "resource", "resource_id")
    names = rows.drop_duplicates("doid_code").set_index("doid_code")["doid_name"]
    builder.add_nodes(DISEASE, names.index, creates=False, name=names)
    # Both kinds of table have the same headings. A term has about one MeSH id of its own.
    mesh = rows["doid_code"][rows["resource"].isin(["MSH", "MESH"])]
    if re.search(r"[-_]prop", path.name) or len(mesh) > 1.5 * mesh.nunique() > 15:
        builder.tally("left out", "cross-references propagated from subtypes, which are not exact", len(rows))
        return
    xrefs = (rows["resource"] + ":" + rows["resource_id"]).set_axis(rows["doid_code"])
    ambiguous = _add_links(builder, DISEASE, xrefs)
    # These join nothing, but the term is what a user would look them up by.
    builder.add_nodes(DISEASE, ambiguous["xref"], creates=False, synonyms=names[ambiguous["id"]])


def _add_fasta(builder: SourceBuilder, path: Path) -> None:
    require_text_within_limits(path)
    with open_text(path) as file:
        before, *entries = re.split(r"(?m)^>", file.read())
    if before.strip() or not entries:
        raise InputError(f"{path}:1: a FASTA file starts with `>` and an id, such as >sp|P31749|AKT1_HUMAN.")
    rows = []
    for entry in entries:
        title, _, sequence = entry.partition("\n")
        symbol = re.search(r"\bGN=(\S+)", title)
        protein = re.sub(r"^(?:sp|tr)\|([^|]+).*", r"\1", next(iter(title.split()), ""))
        rows.append((protein, symbol[1] if symbol else "", "".join(sequence.split())))
    ids, symbols, sequences = map(list, zip(*rows, strict=True))
    builder.tally("read", f"sequences of {path.name}", len(ids))
    builder.add_nodes(PROTEIN, ids, creates=False, name=symbols, sequence=sequences)

"""PrimeKG: each row of kg.csv is an edge with both its nodes, and every edge stands in both directions."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from graphrepo.schema import (
    BINDS,
    CAUSES,
    CONTRAINDICATED,
    DISEASE,
    DRUG,
    HAS_SIDE_EFFECT,
    INTERACTS,
    OFF_LABEL,
    PROTEIN,
    TREATS,
    Relation,
)
from graphrepo.sources.source import MAX_ID_LENGTH, Source, SourceBuilder

from . import relations as shared
from .cells import trimmed
from .reader import has_columns, read_chunks
from .relations import PHENOTYPE, SIDE_EFFECT, participates_in
from .triples import add_triples, connects, files_in, own_relation, own_type, with_ids

LICENCE = "MIT for PrimeKG's code. The data keep their sources' terms, and some are non-commercial."
CITATION = (
    "Chandak P, Huang K, Zitnik M (2023). Building a knowledge graph to enable precision medicine. "
    "Scientific Data 10:67."
)

EXPOSURE = "Exposure"
RENAMED_TYPES = {"gene/protein": PROTEIN, "effect/phenotype": PHENOTYPE}
# Exposures come from CTD, which uses MeSH's ids.
RENAMED_NAMESPACES = {"CTD": "MeSH"}
RELATIONS = {
    "indication": TREATS,
    "contraindication": CONTRAINDICATED,
    "off-label use": OFF_LABEL,
    "drug_protein": BINDS,
    "disease_protein": CAUSES,
    "protein_protein": INTERACTS,
    "drug_drug": shared.DRUG_INTERACTION,
    "drug_effect": HAS_SIDE_EFFECT,
    "disease_phenotype_positive": shared.HAS_PHENOTYPE,
    "disease_phenotype_negative": Relation(DISEASE, "LACKS_PHENOTYPE", PHENOTYPE),
    "phenotype_protein": Relation(PROTEIN, "ASSOCIATED_WITH", PHENOTYPE),
    "anatomy_protein_present": shared.EXPRESSES,
    "anatomy_protein_absent": Relation(shared.ANATOMY, "DOES_NOT_EXPRESS", PROTEIN),
    "bioprocess_protein": participates_in(shared.BIOLOGICAL_PROCESS),
    "cellcomp_protein": participates_in(shared.CELLULAR_COMPONENT),
    "molfunc_protein": participates_in(shared.MOLECULAR_FUNCTION),
    "pathway_protein": participates_in(shared.PATHWAY),
    "exposure_disease": Relation(EXPOSURE, "LINKED_TO", DISEASE),
    "exposure_protein": Relation(EXPOSURE, "AFFECTS", PROTEIN),
    "exposure_bioprocess": Relation(EXPOSURE, "AFFECTS", shared.BIOLOGICAL_PROCESS),
    "exposure_cellcomp": Relation(EXPOSURE, "AFFECTS", shared.CELLULAR_COMPONENT),
    "exposure_molfunc": Relation(EXPOSURE, "AFFECTS", shared.MOLECULAR_FUNCTION),
}

_PARTS = {"": "id", "_type": "type", "_name": "name", "_source": "source"}
NODE_COLUMNS = {f"node{part}": [f"node_{heading}"] for part, heading in _PARTS.items()}
EDGE_COLUMNS = {"label": ["relation"]} | {
    f"{end}{part}": [f"{side}_{heading}"]
    for end, side in (("head", "x"), ("tail", "y"))
    for part, heading in _PARTS.items()
}


def read(paths: Sequence[Path]) -> Source:
    """kg.csv, or a table in the layout of nodes.csv."""
    builder = SourceBuilder(LICENCE, CITATION)
    seen: dict[str, set[str]] = {}
    for path in files_in(paths, "PrimeKG's kg.csv, or the folder that holds it", "kg.*"):
        ends = ("node",) if has_columns(path, NODE_COLUMNS) else ("head", "tail")
        for rows in read_chunks(path, NODE_COLUMNS if len(ends) == 1 else EDGE_COLUMNS):
            rows = with_ids(builder, rows, path, *ends)
            if "label" in rows:
                rows["label"] = _recoded(rows["label"])
            for end in ends:
                rows[end], rows[f"{end}_type"] = _ids(rows[end]), _types(rows, end)
                _add_new_nodes(builder, rows, end, seen)
            if "label" in rows:
                add_triples(builder, rows, _meaning)
    return builder.finish()


def _ids(written: pd.Series) -> pd.Series:
    """Copies that went through pandas write 16011.0. The start of a group's long id is unique."""
    if written.str.endswith(".0").any():
        written = written.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    return written.str.slice(stop=MAX_ID_LENGTH) if written.str.len().max() > MAX_ID_LENGTH else written


def _types(rows: pd.DataFrame, end: str) -> pd.Series:
    types = _recoded(rows[f"{end}_type"], lambda kind: RENAMED_TYPES.get(kind) or own_type(kind))
    if "label" in rows:
        return types.mask((rows["label"] == "drug_effect") & (types != DRUG), SIDE_EFFECT)
    return types


def _recoded(cells: pd.Series, rename: Callable[[str], str] = str) -> pd.Series:
    """A column of few distinct words, each trimmed, put in lower case and renamed."""
    codes, words = pd.factorize(cells)
    return pd.Series(
        pd.array([rename(word.strip().lower()) for word in words], "str").take(codes), cells.index
    )


def _add_new_nodes(builder: SourceBuilder, rows: pd.DataFrame, end: str, seen: dict[str, set[str]]) -> None:
    """A node stands in thousands of rows, and only its first is kept."""
    columns = [end, f"{end}_name", f"{end}_source"]
    for node_type, nodes in rows.groupby(f"{end}_type", sort=False)[columns]:
        nodes, known = nodes.drop_duplicates(end), seen.setdefault(node_type, set())
        nodes = nodes[[node not in known for node in nodes[end].tolist()]]
        if len(nodes):
            ids, names, sources = (trimmed(nodes[column]) for column in columns)
            known.update(ids.tolist())
            builder.add_nodes(node_type, ids, name=names, namespace=sources.replace(RENAMED_NAMESPACES))


def _meaning(head_type: str, label: str, tail_type: str) -> Relation:
    relation = RELATIONS.get(label)
    if relation and connects(relation, head_type, tail_type):
        return relation
    # Mirroring has lost the direction: of a hierarchy, such as disease_disease, and of any other relation.
    first, _, second = label.partition("_")
    if first == second:
        return own_relation(head_type, "parent or child of", tail_type)
    return own_relation(min(head_type, tail_type), label, max(head_type, tail_type))

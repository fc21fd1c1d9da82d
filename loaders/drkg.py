"""DRKG: triples with no header and no names, whose relations read `source::name::Head:Tail`."""

from collections.abc import Sequence
from pathlib import Path

from graphrepo.schema import BINDS, CAUSES, INTERACTS, TREATS, Relation
from graphrepo.sources.source import Source, SourceBuilder

from . import hetionet
from .relations import CLAIMED, DRUG_INTERACTION, IN_CLASS
from .triples import (
    add_triples,
    connects,
    files_in,
    own_relation,
    published_rows,
    require_pattern,
    width,
    with_ids,
)

LICENCE = (
    "Apache-2.0 for DRKG's own work. Each relation keeps its source's terms, and some are non-commercial."
)
CITATION = "Ioannidis VN, et al. (2020). DRKG: Drug Repurposing Knowledge Graph for Covid-19."

# What a source's words mean, where the ends fit. None stands for its other words.
SHARED: dict[str, dict[tuple[str | None, ...], tuple[Relation, ...]]] = {
    "DRUGBANK": {
        ("treats",): (TREATS,),
        ("target", "enzyme", "carrier"): (BINDS,),
        ("ddi-interactor-in",): (DRUG_INTERACTION,),
        ("x-atc",): (IN_CLASS,),
    },
    "DGIDB": {("OTHER",): (), (None,): (BINDS,)},
    "INTACT": {("COLOCALIZATION",): (), (None,): (BINDS, INTERACTS)},
    "STRING": {("BINDING",): (INTERACTS,)},
    "bioarx": {(None,): (BINDS, INTERACTS, CAUSES)},
    # GNBR is mined from abstracts, and its T includes drugs that were only tried.
    "GNBR": {("T",): (CLAIMED,), ("A+", "A-", "B", "N"): (BINDS, INTERACTS), ("G", "J", "U", "Y"): (CAUSES,)},
}
READABLE = {
    "ACTIVATION": "activates",
    "CATALYSIS": "catalyzes",
    "COLOCALIZATION": "colocalizes with",
    "EXPRESSION": "affects expression of",
    "INHIBITION": "inhibits",
    "OTHER": "related to",
    "PTMOD": "modifies",
    "REACTION": "reacts with",
    "C": "inhibits growth in",
    "D": "drug target in",
    "E": "affects expression of",
    "E+": "increases expression of",
    "E-": "decreases expression of",
    "H": "in complex with",
    "I": "signals to",
    "J": "has role in",
    "K": "metabolized by",
    "L": "misregulated in",
    "Md": "biomarker of",
    "Mp": "biomarker of",
    "O": "transported by",
    "Pa": "claimed to alleviate",
    "Pr": "claimed to prevent",
    "Q": "produces",
    "Rg": "regulates",
    "Sa": "has adverse event",
    "Te": "may be therapeutic in",
    "Ud": "affects course of",
    "V+": "activates",
    "W": "enhances response to",
    "X": "overexpressed in",
    "Z": "affects enzyme",
    "in_tax": "in taxon",
}


def read(paths: Sequence[Path]) -> Source:
    """drkg.tsv, and entities.tsv if wanted."""
    builder = SourceBuilder(LICENCE, CITATION)
    for path in files_in(paths, "drkg.tsv, or the folder that holds it", "drkg.*"):
        if width(path) == 2:
            for rows in published_rows(path, ["node", "number"], header=["node", "number"]):
                require_pattern(rows["number"], r"\d+", path, "an entity's number, and a triple has 3 cells")
                nodes = with_ids(builder, hetionet.split_ids(rows["node"], path, "node"), path, "node")
                hetionet.add_kinds(builder, nodes["node_type"], nodes["node"])
            continue
        columns = ["head", "label", "tail"]
        for rows in published_rows(path, columns, header=columns):
            require_pattern(
                rows["label"], r"[^:]+::[^:]+:.+", path, "a relation such as GNBR::T::Compound:Disease"
            )
            rows = hetionet.split_ends(builder, rows, path)
            add_triples(builder, rows, _meaning)
            for end in ("head", "tail"):
                nodes = rows[[f"{end}_type", end]].drop_duplicates()
                hetionet.add_kinds(builder, nodes[f"{end}_type"], nodes[end])
    return builder.finish()


def _meaning(head_type: str, label: str, tail_type: str) -> Relation:
    source, _, rest = label.partition("::")
    word = rest.partition(":")[0]
    if source == "Hetionet":
        return hetionet.meaning(head_type, word, tail_type)
    meanings = {key: relations for keys, relations in SHARED.get(source, {}).items() for key in keys}
    for relation in meanings.get(word, meanings.get(None, ())):
        if connects(relation, head_type, tail_type):
            return relation
    return own_relation(head_type, READABLE.get(word, f"{source} {word}"), tail_type)

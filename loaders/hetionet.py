"""Hetionet v1.0: a table of nodes, and edges whose type is an abbreviation such as CtD."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.schema import (
    BINDS,
    CAUSES,
    DISEASE,
    DRUG,
    HAS_SIDE_EFFECT,
    INTERACTS,
    PALLIATES,
    PROTEIN,
    TREATS,
    Relation,
)
from graphrepo.sources.source import Source, SourceBuilder

from . import relations as shared
from .download import Remote, folder_or_download
from .files import require_file
from .relations import ANATOMY, SYMPTOM, participates_in
from .triples import (
    UNLISTED,
    add_triples,
    connects,
    own_relation,
    own_type,
    published_rows,
    require_pattern,
    with_ids,
)

LICENCE = (
    "CC0 for Hetionet's own work. Each node and edge type keeps its source's terms, and some are "
    "non-commercial (DrugBank, SIDER)."
)
CITATION = (
    "Himmelstein DS, et al. (2017). Systematic integration of biomedical knowledge prioritizes drugs for "
    "repurposing. eLife 6:e26726."
)
REPOSITORY = ("hetio/hetionet", "8a6cc0c5604d0e2908786e4de38af67b8e46ee4a")
NODES, EDGES = "hetnet/tsv/hetionet-v1.0-nodes.tsv", "hetnet/tsv/hetionet-v1.0-edges.sif"
REMOTES = (
    Remote(*REPOSITORY, {NODES: "3ad9eb86c031df8bc7d5efefa6edc93562182eb9a6a71e5129d3f18b9d42c50e"}),
    Remote(
        *REPOSITORY,
        {f"{EDGES}.gz": "611f0411ac666be4e0270e54bbca67407e14720bfc3099311f0f5eec25c5a947"},
        large=True,
    ),
)

RENAMED_KINDS = {
    "Compound": DRUG,
    "Gene": PROTEIN,
    "Pharmacologic Class": shared.DRUG_CLASS,
    "Atc": shared.DRUG_CLASS,
    "Tax": "Taxon",
}
# Ids whose shape does not tell their namespace.
BARE_IDS = {PROTEIN: (r"\d+", "Entrez"), SYMPTOM: (r"D\d+", "MeSH")}

METAEDGES = {
    "AdG": Relation(ANATOMY, "DOWNREGULATES", PROTEIN),
    "AeG": shared.EXPRESSES,
    "AuG": Relation(ANATOMY, "UPREGULATES", PROTEIN),
    "CbG": BINDS,
    "CcSE": HAS_SIDE_EFFECT,
    "CdG": Relation(DRUG, "DOWNREGULATES", PROTEIN),
    "CpD": PALLIATES,
    "CrC": Relation(DRUG, "RESEMBLES", DRUG, symmetric=True),
    "CtD": TREATS,
    "CuG": Relation(DRUG, "UPREGULATES", PROTEIN),
    "DaG": CAUSES,
    "DdG": Relation(DISEASE, "DOWNREGULATES", PROTEIN),
    "DlA": Relation(DISEASE, "LOCALIZES_TO", ANATOMY),
    "DpS": Relation(DISEASE, "PRESENTS", SYMPTOM),
    "DrD": Relation(DISEASE, "RESEMBLES", DISEASE, symmetric=True),
    "DuG": Relation(DISEASE, "UPREGULATES", PROTEIN),
    "GcG": Relation(PROTEIN, "COVARIES_WITH", PROTEIN, symmetric=True),
    "GiG": INTERACTS,
    "GpBP": participates_in(shared.BIOLOGICAL_PROCESS),
    "GpCC": participates_in(shared.CELLULAR_COMPONENT),
    "GpMF": participates_in(shared.MOLECULAR_FUNCTION),
    "GpPW": participates_in(shared.PATHWAY),
    "Gr>G": Relation(PROTEIN, "REGULATES", PROTEIN),
    "PCiC": shared.IN_CLASS,
}


def read(paths: Sequence[Path]) -> Source:
    """A folder, the node file and then edge files, or nothing to download the release."""
    if len(paths) > 1:
        node_file, *edge_files = sorted(paths, key=lambda path: "nodes" not in Path(path).name)
    else:
        folder = folder_or_download(paths, "hetionet", REMOTES, LICENCE, CITATION)
        node_file = require_file(folder, Path(NODES).name, NODES, f"tsv/{Path(NODES).name}", "nodes.tsv")
        edge_files = [require_file(folder, Path(EDGES).name, EDGES, f"tsv/{Path(EDGES).name}", "edges.sif")]
    builder = SourceBuilder(LICENCE, CITATION)
    nodes = pd.concat(published_rows(node_file, ["id", "name"]))
    nodes = nodes.join(split_ids(nodes["id"], node_file, "node"))
    nodes = with_ids(builder, nodes, node_file, "node")
    add_kinds(builder, nodes["node_type"], nodes["node"], nodes["name"])
    listed = set(nodes["id"].tolist())
    unlisted: set[str] = set()
    for path in edge_files:
        if path.stat().st_size < 200 and path.read_bytes().startswith(b"version https://git-lfs"):
            raise InputError(
                f"{path} is a Git LFS pointer. Run `git lfs pull`, or give no path to download it."
            )
        for rows in published_rows(path, {"head": ["source"], "label": ["metaedge"], "tail": ["target"]}):
            for end in (rows["head"], rows["tail"]):
                unlisted.update(node for node in end.unique().tolist() if node not in listed)
            add_triples(builder, split_ends(builder, rows, path), meaning)
    ends = split_ids(pd.Series(sorted(unlisted), dtype="str"), node_file, "node").query("node != ''")
    add_kinds(builder, ends["node_type"], ends["node"])
    builder.tally("created", UNLISTED, len(ends), ends["node"])
    return builder.finish()


def meaning(head_type: str, metaedge: str, tail_type: str) -> Relation:
    relation = METAEDGES.get(metaedge)
    if relation and connects(relation, head_type, tail_type):
        return relation
    return own_relation(head_type, metaedge, tail_type)


def split_ids(written: pd.Series, path: Path, column: str) -> pd.DataFrame:
    """`Compound::DB00945` as `column`_type Drug and `column` DB00945. DRKG writes ids in the same way."""
    require_pattern(written, r"[A-Za-z][^:]*::.*", path, "an id such as Compound::DB00945")
    codes, distinct = pd.factorize(written)
    parts = [text.partition("::") for text in distinct.tolist()]
    types = {kind: RENAMED_KINDS.get(kind) or own_type(kind) for kind in {kind for kind, _, _ in parts}}
    split = [(types[kind], local) for kind, _, local in parts]
    return (
        pd.DataFrame(split, columns=[f"{column}_type", column], dtype="str")
        .take(codes)
        .set_axis(written.index)
    )


def split_ends(builder: SourceBuilder, rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    ends = [split_ids(rows[end], path, end) for end in ("head", "tail")]
    return with_ids(builder, pd.concat([*ends, rows["label"]], axis=1), path, "head", "tail")


def add_kinds(
    builder: SourceBuilder, node_types: pd.Series, ids: pd.Series, names: pd.Series | str = ""
) -> None:
    for node_type, nodes in pd.DataFrame({"type": node_types, "id": ids, "name": names}).groupby("type"):
        pattern, namespace = BARE_IDS.get(node_type, ("", ""))
        namespaces = nodes["id"].str.fullmatch(pattern).map({True: namespace, False: ""})
        builder.add_nodes(node_type, nodes["id"], name=nodes["name"], namespace=namespaces)

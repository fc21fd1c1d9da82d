"""The network of the EMP-SVD paper: three id lists, and matrices in the order of those lists."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from graphrepo.errors import InputError
from graphrepo.network import View
from graphrepo.schema import BINDS, CAUSES, DISEASE, DRUG, PROTEIN, TREATS
from graphrepo.sources.source import Source, SourceBuilder

from .download import Remote, fetch, folder_or_download
from .files import find_file, require_file
from .matrices import ones, read_unlabelled
from .open_names import add_open_names
from .reader import read_table, require_ids

LICENCE = "None stated; the authors ask to be cited. Drawn from DrugBank, OMIM and MimMiner."
CITATION = (
    "Wu G, Liu J, Yue X (2019). Prediction of drug-disease associations based on ensemble meta paths and "
    "singular value decomposition. BMC Bioinformatics 20(Suppl 3):134."
)
REPOSITORY = ("wgs666/EMP-SVD", "176425a4d81dbbabd76a9551eaf5c0a08ec8876f")
DATA = Remote(
    *REPOSITORY,
    {
        "data/diseaseList.txt": "3c1360a0042a0f070916a5c33356e2d910a8a4895e2a5c48460c4f3aa48e72aa",
        "data/diseaseProteinInteraction.txt": (
            "2948a8f8b7067a2a2cb247c1ec3291c5e6306987de51cc80da438e14e00db746"
        ),
        "data/diseaseSimilarity.txt": "a7edfc3943063b687e4f91d654873007aa8e6853087e024450e507eb4377c8d7",
        "data/drugDiseaseInteraction.txt": "15a286218df12185f7d66d3fb07cdc10968dcf72177575cabfc5260fbcfd3e34",
        "data/drugList.txt": "3caf99f55fb9f25b0197a368a950cfba264af4d1ded4b11687b7db68a32fc239",
        "data/drugProteinInteraction.txt": "9875c9b5ad8f9679ad22a7d14737a8e450ec19d76d06db28ff659cb2f6c6355c",
        "data/proteinList.txt": "32c6e63e82141dea78066ba9ca94a944a3d8d6c26c7c7290eb9e7be744d5abbb",
    },
)
FOLDS = Remote(
    *REPOSITORY,
    {
        "crossvalidation/test_col1.txt": "4348a524d6e09d3e0ec958d143185f6cbd2efea6bd8ab4e356282efd7f735812",
        "crossvalidation/test_col2.txt": "d7620776a8a573e78d7fd1b210327f9cd83759b3f2f0bdd58f34ff8587417334",
        "crossvalidation/test_col3.txt": "79e1bc68cefc72d3e0488a029e88ff79e280841423ba92b16f0a4a782f35fb35",
        "crossvalidation/test_col4.txt": "2d14936820a52a2638fadfebfcc5b539bbc3a8c984caf5517c03548c2fd45b4d",
        "crossvalidation/test_col5.txt": "0d4a97e7b4061ac52a473f269ab20c4001be2b46147967a91d6201ebdf771ec4",
        "crossvalidation/test_row1.txt": "c8da2271953b920f9229df28d702bb69665608688b2f38631834067ca9083599",
        "crossvalidation/test_row2.txt": "b49581396d57db5610c0b560fcbe59b78d82849d2bc7d4b64555a13ff1e63587",
        "crossvalidation/test_row3.txt": "21c0a658ef15c9b8c87966d7bb190e5eb8f272a4f47e9ba7c9e54b851b163faf",
        "crossvalidation/test_row4.txt": "e29f693dbc70a511159f6a65df5717a72a44aa4be7ee6ede0a9dc80507c643ca",
        "crossvalidation/test_row5.txt": "eeb8f005effa204ff34cb731fa2afd47e4933d00424c1d4bf0cd56ca2ebd5b41",
    },
)

# Each list's file, id column and namespace.
LISTS = {
    DRUG: ("drugList.txt", "DrugBankID", "DrugBank"),
    DISEASE: ("diseaseList.txt", "OMIM ID", "OMIM"),
    PROTEIN: ("proteinList.txt", "UniprotID", "UniProt"),
}
# Each matrix's file, and the node types of its rows and columns.
MATRICES = {
    TREATS: ("drugDiseaseInteraction.txt", DRUG, DISEASE),
    BINDS: ("drugProteinInteraction.txt", DRUG, PROTEIN),
    CAUSES: ("diseaseProteinInteraction.txt", DISEASE, PROTEIN),
}
SIMILARITIES = {
    View(DISEASE, "phenotype"): "diseaseSimilarity.txt",
    View(DRUG, "chemical"): "drugSimilarity.txt",
    View(PROTEIN, "sequence"): "proteinSimilarity.txt",
}


def read(paths: Sequence[Path]) -> Source:
    folder = folder_or_download(paths, "emp-svd", [DATA], LICENCE, CITATION)
    builder = SourceBuilder(LICENCE, CITATION)
    ids = {node_type: _ids(folder, node_type) for node_type in LISTS}
    for node_type, (_, _, namespace) in LISTS.items():
        builder.add_nodes(node_type, ids[node_type], namespace=namespace)
    for relation, (name, down, across) in MATRICES.items():
        path = require_file(folder, name)
        rows, columns = ones(path, read_unlabelled(path, (len(ids[down]), len(ids[across]))))
        ends = {down: ids[down][rows], across: ids[across][columns]}
        builder.add_edges(relation, ends[relation.head], ends[relation.tail])
    for view, name in SIMILARITIES.items():
        if found := find_file(folder, name):
            labels = ids[view.node_type]
            values = read_unlabelled(found, (len(labels), len(labels)))
            builder.add_similarity(view, pd.DataFrame(values, labels, labels))
    if not paths:
        add_open_names(builder)
    return builder.finish()


def read_folds(folder: Path | None = None) -> pd.DataFrame:
    """The test pairs of the authors' five folds, treatments or not: `fold` (from 1), `drug`, `disease`."""
    folder = folder or fetch("emp-svd", DATA, FOLDS)
    folds = []
    for fold in range(1, 6):
        pairs = {}
        for column, node_type, axis in (("drug", DRUG, "row"), ("disease", DISEASE, "col")):
            name, ids = f"test_{axis}{fold}.txt", _ids(folder, node_type)
            path = require_file(
                folder, name, f"folds/{name}", f"crossvalidation/{name}", f"../crossvalidation/{name}"
            )
            places = read_table(path, ["index"], header=["index"])["index"].str.strip()
            rows = pd.RangeIndex(len(ids)).astype("str").get_indexer(places)
            if (rows < 0).any():
                raise InputError(f"{path}:{places.index[rows.argmin()]}: no {column} has this index.")
            pairs[column] = ids[rows]
        if len(pairs["drug"]) != len(pairs["disease"]):
            raise InputError(f"{path} differs in length from test_row{fold}.txt. One of them is cut short.")
        folds.append(pd.DataFrame({"fold": fold, **pairs}))
    return pd.concat(folds, ignore_index=True)


def _ids(folder: Path, node_type: str) -> pd.Index:
    """In the order of the matrices."""
    name, heading, _ = LISTS[node_type]
    path = require_file(folder, name)
    rows = read_table(path, {"id": [heading], "index": ["index"]}).apply(lambda cells: cells.str.strip())
    require_ids(rows, path, "id")
    order = pd.RangeIndex(len(rows)).astype("str").get_indexer(rows["index"])
    bad = (order < 0) | rows["index"].duplicated() | rows["id"].duplicated()
    if bad.any():
        raise InputError(
            f"{path}:{bad.idxmax()}: each id must stand once, with its own index counted from 0."
        )
    return pd.Index(rows["id"].array[np.argsort(order)])

"""The LRSSL benchmark, on which DisDrugPred was published, and more tables about its drugs and diseases."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.network import Profile, View
from graphrepo.schema import BINDS, CAUSES, DISEASE, DRUG, HAS_SIDE_EFFECT, PROTEIN, TREATS
from graphrepo.sources.source import Source, SourceBuilder

from .download import Remote, folder_or_download
from .files import find_file, one_path, require_file
from .matrices import ones, read_labelled, read_similarity
from .reader import read_table, require_ids

LICENCE = "None stated."
CITATION = (
    "Liang X, et al. (2017). LRSSL: predict and interpret drug-disease associations based on data "
    "integration using sparse subspace learning. Bioinformatics 33(8):1187-1196."
)
REMOTES = (
    Remote(
        "LiangXujun/LRSSL",
        "a16a75c028393e7256e3630bc8b7900026061f99",
        {
            "disease_similarity.txt": "9ed4f54f6ec62fa24e132b31497bbb6d681e9e48e3e9b7249ea00df9205d91a7",
            "drug_dis_mat.txt": "5c6bf46936a7c8db933b3ff930df91607791d2a73140ea499b3e5b366ae97a95",
            "drug_pubchem_mat.txt": "117370c139037454f5c558fa31f682f3b9cb5a74880b94b790c60c164a57dbf1",
            "drug_target_domain_mat.txt": "3eaca02b5afd5be6cf60e2827ffa58e04fdbbab48ca01c2434793b8c2cf24dac",
        },
    ),
    Remote(
        "DHUDBlab/MDGCN",
        "7579aa5fa5ad51e28c1423ac951f380ff33f46e9",
        {
            "data/LRSSL/lrssl_simmat_dc_go.txt": (
                "10bd2fd3d6d6c0f1a7a81b2aeb8e0a979483e735f0b96cabd95a9acb10411beb"
            )
        },
    ),
)
EXTRA_LICENCE = "Non-commercial. DrugBank: CC BY-NC 4.0; SIDER: CC BY-NC-SA 4.0; DisGeNET: ODbL 1.0."
EXTRA_CITATION = "DrugBank; SIDER 4.1 (Kuhn et al. 2016); DisGeNET 3.0 (Piñero et al. 2015)."


def read(paths: Sequence[Path]) -> Source:
    """The files share an order but not always a spelling, so they are joined by position."""
    folder = folder_or_download(paths, "lrssl", REMOTES, LICENCE, CITATION)
    builder = SourceBuilder(LICENCE, CITATION)
    path = require_file(folder, "drug_dis_mat.txt")
    drugs, names, treats, _ = read_labelled(path)
    semantic = read_similarity(require_file(folder, "disease_similarity.txt"))
    if len(semantic) != len(names):
        raise InputError(f"{path} has {len(names)} diseases, and disease_similarity.txt {len(semantic)}.")
    builder.add_nodes(DRUG, drugs, name=drugs)
    builder.add_nodes(DISEASE, semantic.index, name=names, namespace="MeSH")
    builder.add_similarity(View(DISEASE, "semantic"), semantic)
    rows, columns = ones(path, treats)
    builder.add_edges(TREATS, drugs[rows], semantic.index[columns])

    profiles = {
        "chemical": require_file(folder, "drug_pubchem_mat.txt"),
        "target_domain": require_file(folder, "drug_target_domain_mat.txt"),
    }
    if ready_made := find_file(folder, "lrssl_simmat_dc_go.txt"):
        similarity = read_similarity(ready_made)
        _require_order(ready_made, similarity.index, drugs)
        builder.add_similarity(View(DRUG, "go"), pd.DataFrame(similarity.to_numpy(), drugs, drugs))
    else:
        profiles["go"] = require_file(folder, "drug_target_go_mat.txt")
    for kind, path in profiles.items():
        ids, features, matrix, _ = read_labelled(path)
        _require_order(path, ids, drugs)
        builder.add_profile(View(DRUG, kind), drugs, Profile(matrix, features))
    return builder.finish()


def _require_order(path: Path, ids: pd.Index, drugs: pd.Index) -> None:
    if len(ids) != len(drugs) or ((ids != drugs) & ids.isin(drugs)).any() or not ids.isin(drugs).any():
        raise InputError(
            f"{path} does not list the {len(drugs)} drugs of drug_dis_mat.txt in the same order; it has "
            f"{len(ids)} rows. One of the two may be cut short: copy or fetch it again."
        )


def read_extra(paths: Sequence[Path]) -> Source:
    """Side effects, targets, disease genes and DrugBank ids, keyed by LRSSL's drug names and MeSH ids."""
    folder = one_path(paths, "the folder with drug_ids.tsv, drug_side_effects.tsv and the other tables")
    builder = SourceBuilder(EXTRA_LICENCE, EXTRA_CITATION)

    def table(name: str, keys: list[str], others: list[str]) -> pd.DataFrame:
        path = require_file(folder, f"{name}.tsv")
        rows = read_table(path, keys + others, separator="\t")
        require_ids(rows, path, *keys)
        return rows

    rows = table("drug_ids", ["drug", "drugbank_id"], ["drugbank_name"])
    xrefs = "DrugBank:" + rows["drugbank_id"]
    builder.add_nodes(DRUG, rows["drug"], synonyms=rows["drugbank_name"], xrefs=xrefs)

    rows = table("drug_side_effects", ["drug", "side_effect_id"], ["side_effect_name"])
    builder.add_edges(HAS_SIDE_EFFECT, rows["drug"], rows["side_effect_id"])
    rows = rows.drop_duplicates("side_effect_id")
    builder.add_nodes(
        HAS_SIDE_EFFECT.tail, rows["side_effect_id"], name=rows["side_effect_name"], namespace="UMLS"
    )

    # Disease genes have Entrez ids, so a target takes its gene's id where it has one.
    rows = table("drug_targets", ["drug", "uniprot_id"], ["entrez_gene_id"])
    has_gene = rows["entrez_gene_id"].str.fullmatch(r"\d+")
    proteins = rows["entrez_gene_id"].where(has_gene, rows["uniprot_id"])
    builder.add_nodes(PROTEIN, proteins, namespace=has_gene.map({True: "Entrez", False: "UniProt"}))
    builder.add_edges(BINDS, rows["drug"], proteins)

    rows = table("disease_genes", ["mesh_id", "entrez_id"], ["symbol"])
    builder.add_nodes(DISEASE, rows["mesh_id"], namespace="MeSH")
    builder.add_nodes(PROTEIN, rows["entrez_id"], name=rows["symbol"], namespace="Entrez")
    builder.add_edges(CAUSES, rows["entrez_id"], rows["mesh_id"])
    return builder.finish()

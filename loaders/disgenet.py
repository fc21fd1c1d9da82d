"""DisGeNET's gene-disease associations, under the headings of any release."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from graphrepo.schema import CAUSES, DISEASE, PROTEIN
from graphrepo.sources.source import Source, SourceBuilder

from .relations import ASSOCIATED
from .triples import files_in, published_rows, require_pattern, with_ids, without

LICENCE = "Differs between releases: see the terms of the one that you fetched."
CITATION = (
    "Piñero J, et al. (2020). The DisGeNET knowledge platform for disease genomics: 2019 update. "
    "Nucleic Acids Research 48:D845-D855."
)
COLUMNS = {"gene": ["geneId", "geneNcbiID"], "disease": ["diseaseId", "diseaseUMLSCUI"]}
OPTIONAL = {
    "symbol": ["geneSymbol", "symbolOfGene"],
    "name": ["diseaseName"],
    "score": ["score"],
    "source": ["source", "sources", "sourceId"],
}
ONLY_TEXT_MINING = r"(?i)(?:(?:befree|lhgdn|textmining\w*)[,;| ]*)+"


def read(paths: Sequence[Path], *, min_score: float = 0) -> Source:
    builder = SourceBuilder(LICENCE, CITATION)
    for path in files_in(paths, "DisGeNET's table of gene-disease associations", "*gene_disease*"):
        # A threshold on a file with no scores must not pass for a filter.
        columns = COLUMNS | ({"score": OPTIONAL["score"]} if min_score else {})
        for rows in published_rows(path, columns, OPTIONAL):
            rows["disease"] = rows["disease"].str.replace(r"(?i)^umls[:_]", "", regex=True)
            rows = with_ids(builder, rows, path, "gene", "disease")
            require_pattern(rows["gene"], r"\d+", path, "an Entrez gene id")
            require_pattern(rows["disease"], r"CN?\d+", path, "a UMLS id such as C0011860")
            if min_score:
                scores = rows["score"].str.replace(",", ".")
                require_pattern(scores, r"\d*\.?\d+(?:[eE]-?\d+)?", path, "a score")
                rows = without(
                    builder,
                    rows,
                    pd.to_numeric(scores) < min_score,
                    f"rows that score below {min_score}",
                    path,
                )
            genes, diseases = rows.drop_duplicates("gene"), rows.drop_duplicates("disease")
            builder.add_nodes(PROTEIN, genes["gene"], name=genes["symbol"], namespace="Entrez")
            builder.add_nodes(DISEASE, diseases["disease"], name=diseases["name"], namespace="UMLS")
            for mined, edges in rows.groupby(rows["source"].str.fullmatch(ONLY_TEXT_MINING)):
                builder.add_edges(ASSOCIATED if mined else CAUSES, edges["gene"], edges["disease"])
    return builder.finish()

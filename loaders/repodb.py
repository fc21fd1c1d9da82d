"""repoDB's full.csv: approved indications, and trials that were stopped, often not for lack of effect."""

from collections.abc import Sequence
from pathlib import Path

from graphrepo.schema import DISEASE, DRUG, TREATS, TRIALLED
from graphrepo.sources.source import Source, SourceBuilder

from .cells import trimmed
from .reader import read_table
from .triples import files_in, require_pattern, with_ids

LICENCE = "CC BY 4.0"
CITATION = "Brown AS, Patel CJ (2017). A standard database for drug repositioning. Scientific Data 4:170029."
COLUMNS = {
    "drug": ["drug_id", "drugbank_id"],
    "drug_name": ["drug_name"],
    "disease": ["ind_id"],
    "disease_name": ["ind_name"],
    "status": ["status"],
}


def read(paths: Sequence[Path]) -> Source:
    builder = SourceBuilder(LICENCE, CITATION)
    for path in files_in(paths, "repoDB's full.csv", "*full.*"):
        # R wrote the file, and NA is its word for a missing value.
        rows = with_ids(
            builder, read_table(path, COLUMNS).apply(trimmed).replace("NA", ""), path, "drug", "disease"
        )
        status = rows["status"].str.casefold()
        require_pattern(
            status, "approved|suspended|terminated|withdrawn", path, "one of repoDB's four statuses"
        )
        builder.add_nodes(DRUG, rows["drug"], name=rows["drug_name"], namespace="DrugBank")
        builder.add_nodes(DISEASE, rows["disease"], name=rows["disease_name"], namespace="UMLS")
        for approved, pairs in rows.groupby(status == "approved"):
            builder.add_edges(TREATS if approved else TRIALLED, pairs["drug"], pairs["disease"])
    return builder.finish()

"""DrugCentral's drug.target.interaction.tsv: a row for each measured or annotated activity."""

from collections.abc import Sequence
from pathlib import Path

from graphrepo.schema import BINDS, DRUG, PROTEIN
from graphrepo.sources.source import Source, SourceBuilder

from .cells import trimmed
from .reader import read_table
from .triples import files_in, items_of, with_ids, without

LICENCE = "CC BY-SA 4.0"
CITATION = "Ursu O, et al. (2017). DrugCentral: online drug compendium. Nucleic Acids Research 45:D932-D939."


def read(paths: Sequence[Path], *, all_organisms: bool = False) -> Source:
    builder = SourceBuilder(LICENCE, CITATION)
    for path in files_in(paths, "DrugCentral's drug.target.interaction.tsv", "*drug.target.interaction*"):
        rows = read_table(path, ["DRUG_NAME", "STRUCT_ID", "ACCESSION", "GENE", "ORGANISM"], ["TARGET_NAME"])
        rows = with_ids(builder, rows.apply(trimmed), path, "STRUCT_ID", "ACCESSION")
        if not all_organisms:
            what = "rows whose target is not human (--all-organisms keeps them)"
            rows = without(builder, rows, rows["ORGANISM"] != "Homo sapiens", what, path)
        builder.add_nodes(DRUG, rows["STRUCT_ID"], name=rows["DRUG_NAME"], namespace="DrugCentral")
        # A complex lists its subunits. Their symbols line up with their accessions only if none is missing.
        accessions = items_of(rows["ACCESSION"])
        subunits = accessions.groupby(level=0).size().reindex(rows.index)
        builder.tally("read", "rows of a complex, which give an edge a subunit", (subunits > 1).sum())
        symbols = rows["GENE"].where(rows["GENE"].str.count(r"\|") + 1 == subunits, subunits.map(_blanks))
        builder.add_nodes(PROTEIN, accessions, name=symbols.str.split("|").explode(), namespace="UniProt")
        alone = rows[subunits == 1]
        builder.add_nodes(PROTEIN, items_of(alone["ACCESSION"]), name=alone["TARGET_NAME"])
        builder.add_edges(BINDS, rows["STRUCT_ID"][accessions.index], accessions)
    return builder.finish()


def _blanks(count: int) -> str:
    return "|" * (count - 1)

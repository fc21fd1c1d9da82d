"""SIDER's side effects and drug names. The files have no header, so their width tells them apart."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.schema import DRUG, HAS_SIDE_EFFECT
from graphrepo.sources.source import Source, SourceBuilder

from .files import find_file, require_file
from .relations import SIDE_EFFECT
from .triples import files_in, published_rows, require_pattern, width, with_ids

LICENCE = "CC BY-NC-SA 4.0: non-commercial."
CITATION = (
    "Kuhn M, et al. (2016). The SIDER database of drugs and side effects. "
    "Nucleic Acids Research 44:D1075-D1079."
)
EFFECT_COLUMNS = ["flat", "stereo", "label", "level", "effect", "name"]
NAME_COLUMNS = ["flat", "name"]


def read(paths: Sequence[Path]) -> Source:
    """meddra_all_se.tsv, and drug_names.tsv if wanted."""
    builder = SourceBuilder(LICENCE, CITATION)
    files = paths
    if len(paths) == 1 and Path(paths[0]).is_dir():
        files = [
            require_file(paths[0], "meddra_all_se.tsv"),
            *filter(None, [find_file(paths[0], "drug_names.tsv")]),
        ]
    files = files_in(files, "SIDER's meddra_all_se.tsv, or the folder that holds it")
    name_files = [path for path in files if width(path) == len(NAME_COLUMNS)]
    if name_files == files:
        raise InputError(f"{files[0]} holds no side effects. Give meddra_all_se.tsv too.")
    names = {flat: name for path in name_files for flat, name in _rows(path, NAME_COLUMNS).to_numpy()}
    for path in (path for path in files if path not in name_files):
        rows = with_ids(builder, _rows(path, EFFECT_COLUMNS), path, "stereo", "effect")
        require_pattern(rows["stereo"], r"CID\d+", path, "a STITCH id such as CID000010917")
        require_pattern(rows["effect"], r"C\d+", path, "a UMLS id such as C0000729")
        preferred = rows["level"].str.upper() == "PT"
        covered = ~preferred & preferred.groupby([rows["stereo"], rows["label"]]).transform("any")
        builder.tally("merged", "lowest-level terms, into their preferred term", covered.sum())
        rows = rows[~covered]
        drugs, effects = rows.drop_duplicates("stereo"), rows.drop_duplicates("effect")
        pubchem = "PubChem:" + drugs["stereo"].str.removeprefix("CID").str.lstrip("0")
        builder.add_nodes(DRUG, drugs["stereo"], name=drugs["flat"].map(names), xrefs=pubchem)
        builder.add_nodes(SIDE_EFFECT, effects["effect"], name=effects["name"], namespace="UMLS")
        builder.add_edges(HAS_SIDE_EFFECT, rows["stereo"], rows["effect"])
    return builder.finish()


def _rows(path: Path, columns: list[str]) -> pd.DataFrame:
    return pd.concat(published_rows(path, columns, header=columns))

"""Fdataset, and the other benchmarks that are published as a MATLAB file with the same variables."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatReadError
from scipy.sparse import issparse

from graphrepo.errors import InputError
from graphrepo.network import Floats, View
from graphrepo.schema import DISEASE, DRUG, TREATS
from graphrepo.sources.source import Source, SourceBuilder

from .download import Remote, folder_or_download
from .files import past_limit, require_file
from .matrices import MAX_SIMILARITY_IDS, ones
from .open_names import add_open_names

LICENCE = "None stated."
CITATION = (
    "Gottlieb A, Stein GY, Ruppin E, Sharan R (2011). PREDICT: a method for inferring novel drug indications "
    "with application to personalized medicine. Molecular Systems Biology 7:496."
)
REMOTE = Remote(
    "BioinformaticsCSU/BNNR",
    "68f8e98c02459189b6eeac68a86306ccc1da0374",
    {"Datasets/Fdataset.mat": "898804861457e1f2c5b888164b422ce459b17aa2ab41f0122a746cfae29f30c7"},
)
VARIABLES = ("didr", "drug", "disease", "Wrname", "Wdname")


def read(paths: Sequence[Path]) -> Source:
    path = folder_or_download(paths, "fdataset", [REMOTE], LICENCE, CITATION)
    if path.is_dir():
        path = require_file(path, "Fdataset.mat", "Datasets/Fdataset.mat")
    variables = _variables(path)
    drugs = _ids(path, variables, "Wrname")
    # The D before each OMIM number makes it look like a MeSH id.
    diseases = _ids(path, variables, "Wdname").str.replace(r"^D(\d{6})$", r"\1", regex=True)

    builder = SourceBuilder(LICENCE, CITATION) if path.name == "Fdataset.mat" else SourceBuilder()
    builder.add_nodes(DRUG, drugs, namespace=np.where(drugs.str.fullmatch(r"DB\d{5}"), "DrugBank", ""))
    builder.add_nodes(DISEASE, diseases, namespace=np.where(diseases.str.fullmatch(r"\d{6}"), "OMIM", ""))
    rows, columns = ones(path, _matrix(path, variables, "didr", diseases, drugs).to_numpy())
    builder.add_edges(TREATS, drugs[columns], diseases[rows])
    builder.add_similarity(View(DRUG, "chemical"), _matrix(path, variables, "drug", drugs, drugs))
    builder.add_similarity(
        View(DISEASE, "phenotype"), _matrix(path, variables, "disease", diseases, diseases)
    )
    if not paths:
        add_open_names(builder)
    return builder.finish()


def _variables(path: Path) -> dict[str, Any]:
    try:
        if any(max(shape) > MAX_SIMILARITY_IDS for name, shape, _ in whosmat(path) if name in VARIABLES):
            raise past_limit(path, f"{MAX_SIMILARITY_IDS:,} drugs or diseases")
        variables = loadmat(path, variable_names=VARIABLES)
    except (
        MatReadError,
        NotImplementedError,
        OSError,
        ValueError,
        TypeError,
        IndexError,
        zlib.error,
    ) as error:
        raise InputError(
            f"{path} is cut short, or is not a MATLAB file of version 7 or older ({error}). Fetch it again."
        ) from None
    if absent := [name for name in VARIABLES if name not in variables]:
        raise InputError(f"{path} lacks the variable {absent[0]}. It needs {', '.join(VARIABLES)}.")
    return variables


def _ids(path: Path, variables: dict[str, Any], name: str) -> pd.Index:
    ids = pd.Index(
        ["".join(map(str, np.ravel(cell))).strip() for cell in np.ravel(variables[name])], dtype="str"
    )
    if ids.has_duplicates:
        raise InputError(f"{path}: {name} holds {ids[ids.duplicated()][0]!r} twice. Keep one of the two.")
    return ids


def _matrix(
    path: Path, variables: dict[str, Any], name: str, down: pd.Index, across: pd.Index
) -> pd.DataFrame:
    values: Floats = variables[name].toarray() if issparse(variables[name]) else variables[name]
    if values.shape != (len(down), len(across)) or values.dtype.kind not in "biuf":
        raise InputError(
            f"{path}: {name} has the shape {values.shape}, but the ids call for {len(down)} rows of "
            f"{len(across)} numbers."
        )
    for row, column in np.argwhere(~np.isfinite(values))[:1]:
        raise InputError(f"{path}: {name} holds no finite number for {down[row]} and {across[column]}.")
    return pd.DataFrame(values.astype(float), down, across)

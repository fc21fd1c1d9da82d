"""Users' tables of drug-disease pairs, as matrices over a network: external labels and given folds."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo.errors import InputError
from graphrepo.network import Network, Positions, adjacency
from graphrepo.progress import log
from graphrepo.schema import DISEASE, DRUG
from graphrepo.sources.identifiers import identify
from graphrepo.sources.source import SEPARATOR

Table = str | Path | pd.DataFrame

COLUMNS = {
    DRUG: ("drug_id", "drug", "compound_id", "drugbank_id", "compound"),
    DISEASE: ("disease_id", "disease", "doid_id", "doid_code"),
}
TRUTHS = {
    "1": True,
    "1.0": True,
    "true": True,
    "yes": True,
    "0": False,
    "0.0": False,
    "false": False,
    "no": False,
}


def read_labels(network: Network, table: Table, column: str | None) -> tuple[csr_array, csr_array | None]:
    """Positives and negatives. A table with no negatives is ranked against every unknown pair."""
    rows, origin = _read(table)
    truths = _truths(rows, origin, column)
    drugs, diseases = (_positions(network, node_type, _ids(rows, origin, node_type)) for node_type in COLUMNS)
    placed = (drugs >= 0) & (diseases >= 0)
    if not placed.any():
        raise InputError(
            f"No pair of {origin} has both its drug and its disease in the graph. Check the ids."
        )
    if not placed.all():
        log.info(
            f"Left out {(~placed).sum():,} rows of {origin}, {truths[~placed].sum():,} of them positive, whose "
            f"drug or disease is not one node of the graph. The first is line {rows.index[~placed][0]}."
        )
    positives, negatives = (
        adjacency(drugs[kept], diseases[kept], network.treats.shape)
        for kept in (placed & truths, placed & ~truths)
    )
    if (both := positives.multiply(negatives)).nnz:
        drug, disease = (ends[0] for ends in both.nonzero())
        raise InputError(
            f"{origin}:{rows.index[(drugs == drug) & (diseases == disease)][-1]}: {network.drugs[drug]} and "
            f"{network.diseases[disease]} are labelled both positive and negative. Keep one row."
        )
    if known := (positives + negatives).multiply(network.treats).nnz:
        log.info(
            f"Left out {known:,} pairs of {origin} that the graph holds as treatments: models train on them."
        )
    return positives, None if truths.all() else negatives


def read_folds(network: Network, table: Table) -> list[csr_array]:
    """The test pairs of each fold, from a table with a `fold` column or from EMP-SVD's folder."""
    from_folder = not isinstance(table, pd.DataFrame) and Path(table).is_dir()
    rows, origin = (_emp_svd_folds(Path(table)), str(table)) if from_folder else _read(table)
    folds = _column(rows, origin, ("fold",))
    ends = []
    for node_type in COLUMNS:
        ids = _ids(rows, origin, node_type)
        ends.append(_positions(network, node_type, ids))
        if len(stray := ids[ends[-1] < 0]):
            raise InputError(
                f"{origin}:{stray.index[0]}: {stray.iloc[0]!r} is not one {node_type.lower()} of the graph "
                f"({len(stray):,} such rows). Load the data that the folds were made for."
            )
    if "label" in rows:
        wrong = _truths(rows, origin, "label") & (network.treats[ends[0], ends[1]] == 0)
        if wrong.any():
            raise InputError(
                f"{origin}:{rows.index[wrong][0]}: the pair is labelled positive, but the graph has no such "
                "treatment. Load it, or give the file as `--labels`."
            )
    # Shorter names first, so that fold 10 follows fold 9.
    codes = pd.Index(sorted(folds.unique(), key=lambda name: (len(name), name))).get_indexer(folds)
    return [
        adjacency(*(end[codes == k] for end in ends), network.treats.shape) for k in range(codes.max() + 1)
    ]


def _read(table: Table) -> tuple[pd.DataFrame, str]:
    """Text cells, indexed by line, and the name for messages."""
    if isinstance(table, pd.DataFrame):
        rows, origin = table.astype("str").fillna("").set_axis(range(1, len(table) + 1)), "the table"
    else:
        rows, origin = pd.read_csv(table, sep="," if ".csv" in str(table) else "\t", dtype=str), str(table)
    if rows.empty:
        raise InputError(f"There are no rows in {origin}.")
    return rows.rename(columns=lambda name: str(name).strip().lower()), origin


def _column(rows: pd.DataFrame, origin: str, names: tuple[str, ...]) -> pd.Series:
    name = next((name for name in names if name in rows), None)
    if name is None:
        raise InputError(
            f"There is no column {' or '.join(names[:2])} in {origin}. It has: {', '.join(rows)}."
        )
    values = rows[name].str.strip()
    if len(blank := values.index[values == ""]):
        raise InputError(f"{origin}:{blank[0]}: the {name} is empty. Fill it in or delete the row.")
    return values


def _ids(rows: pd.DataFrame, origin: str, node_type: str) -> pd.Series:
    return _column(rows, origin, COLUMNS[node_type])


def _truths(rows: pd.DataFrame, origin: str, column: str | None) -> np.ndarray:
    if column is None and "label" not in rows:
        cells = {name: {TRUTHS.get(cell.lower()) for cell in rows[name].unique()} for name in rows}
        if binary := [name for name, found in cells.items() if found == {True, False}]:
            raise InputError(
                f"Which column of {origin} holds the labels? Give `--label-column` as "
                f"{' or '.join(binary)}, or as none if every row is a positive."
            )
        column = "none"
    if column == "none":
        return np.ones(len(rows), bool)
    written = _column(rows, origin, ((column or "label").lower(),))
    truths = written.str.lower().map(TRUTHS)
    if len(other := written[truths.isna()]):
        raise InputError(f"{origin}:{other.index[0]}: the label {other.iloc[0]!r} is neither 1 nor 0.")
    return truths.to_numpy(bool)


def _positions(network: Network, node_type: str, written: pd.Series) -> Positions:
    """By id, else by another spelling of it, else by a cross-reference, else by name; -1 for none or several."""
    nodes = network.nodes[node_type]
    codes, wanted = pd.factorize(written)
    found = nodes.index.get_indexer(wanted)
    if (found < 0).any():
        described = nodes.reindex(columns=["namespace", "xrefs", "name"], fill_value="").reset_index(
            drop=True
        )
        keys = pd.Series(
            [identify(*node)[1] for node in zip(nodes.index, described["namespace"], strict=True)]
        )
        xrefs = described["xrefs"].str.split(SEPARATOR).explode().map(lambda xref: identify(xref)[1])
        wanted_keys = [identify(text)[1].casefold() for text in wanted]
        for spellings in (keys, xrefs, keys.str.split(":", n=1).str[-1], described["name"]):
            distinct = (
                spellings.str.casefold().reset_index().drop_duplicates().set_axis(["node", "text"], axis=1)
            )
            places = distinct.drop_duplicates("text", keep=False).set_index("text")["node"]
            found = np.where(found < 0, places.reindex(wanted_keys, fill_value=-1), found)
    return found[codes]


def _emp_svd_folds(folder: Path) -> pd.DataFrame:
    """Its files hold rows of the authors' lists of ids, which lie beside the folder or in their `data`."""
    homes = [home for home in (folder, folder / "..", folder / "../data") if (home / "drugList.txt").exists()]
    files = sorted(folder.glob("test_row*.txt"))
    if not homes or not files:
        raise InputError(
            f"{folder} is not EMP-SVD's folder of folds, which has test_row1.txt and test_col1.txt, with "
            "drugList.txt in the folder above. Other folds go in one table of drug, disease and fold."
        )
    drugs, diseases = (
        pd.read_csv(homes[0] / f"{name}List.txt", sep="\t", dtype=str).iloc[:, 0]
        for name in ("drug", "disease")
    )
    folds = []
    for file in files:
        other = file.with_name(file.name.replace("row", "col"))
        try:
            rows, columns = (np.loadtxt(path, int, ndmin=1, encoding="utf-8-sig") for path in (file, other))
            pairs = {"drug": drugs.loc[rows].array, "disease": diseases.loc[columns].array}
            folds.append(
                pd.DataFrame(pairs, range(1, len(rows) + 1)).assign(fold=file.stem[len("test_row") :])
            )
        except (OSError, ValueError, KeyError) as error:
            raise InputError(
                f"{file} and {other.name} must hold equally many indices of the authors' lists: {error}"
            ) from None
    return pd.concat(folds)

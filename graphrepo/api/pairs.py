"""Users' tables of drug-disease pairs, as matrices over a network: external labels and given folds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo.errors import InputError
from graphrepo.evaluation.protocols import Mask
from graphrepo.loaders.emp_svd import read_folds as read_emp_svd_folds
from graphrepo.loaders.reader import grid_of, has_columns, heading_key, read_table, require_ids
from graphrepo.loaders.typed import Frame
from graphrepo.network import Network, Positions, adjacency
from graphrepo.progress import log
from graphrepo.schema import DISEASE, DRUG, SEPARATOR
from graphrepo.sources.identifiers import identify

Table: TypeAlias = str | Path | pd.DataFrame

ENDS = {
    DRUG: ("drug_id", "drug", "compound_id", "drugbank_id", "compound"),
    DISEASE: ("disease_id", "disease", "doid_id", "doid_code"),
}
TRUTHS = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(("0", "0.0", "false", "no"), False)


def read_labels(network: Network, table: Table, column: str | None) -> tuple[csr_array, csr_array | None]:
    """Positives and negatives. A table with no negatives is ranked against every unknown pair."""
    origin = _opened(table, "labels")
    column = column or _label_column(origin)
    rows = _read(origin, {} if column == "none" else {"label": [column]})
    truths = _truths(rows, origin) if "label" in rows else np.ones(len(rows), bool)
    drugs, diseases = (positions(network, node_type, rows[node_type]) for node_type in ENDS)
    placed = (drugs >= 0) & (diseases >= 0)
    if not placed.any():
        raise InputError(
            f"No pair of {origin} has both its drug and its disease in the graph. Check the ids."
        )
    if not placed.all():
        log.info(
            f"{origin}: left out {(~placed).sum():,} rows ({truths[~placed].sum():,} positive) whose drug or "
            f"disease is not one node of the graph. The first is line {rows.index[~placed][0]}."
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
        log.info(f"{origin}: left out {known:,} pairs that are known treatments, since models train on them.")
    return positives, None if truths.all() else negatives


def read_folds(network: Network, table: Table) -> list[csr_array]:
    """The test pairs of each fold, from a table with a `fold` column or from EMP-SVD's folder."""
    if not isinstance(table, pd.DataFrame) and (folder := Path(table)).is_dir():
        # The folds hold indices into lists of ids, which lie in the folder above.
        inner = folder.resolve().name in ("folds", "crossvalidation")
        origin = _opened(read_emp_svd_folds(folder.resolve().parent if inner else folder), str(folder))
    else:
        origin = _opened(table, "given_folds")
    labelled = has_columns(origin, ["label"])
    rows = _read(origin, {name: [name] for name in ("fold", "label")[: 1 + labelled]})
    ends = [positions(network, node_type, rows[node_type]) for node_type in ENDS]
    for node_type, places in zip(ENDS, ends, strict=True):
        if len(stray := rows[node_type][places < 0]):
            raise InputError(
                f"{origin}:{stray.index[0]}: {stray.iloc[0]!r} is not one {node_type.lower()} of the graph "
                f"({len(stray):,} such rows). Load the data that the folds were made for."
            )
    if labelled and (wrong := _truths(rows, origin) != (network.treats[ends[0], ends[1]] > 0)).any():
        raise InputError(
            f"{origin}:{rows.index[wrong][0]}: the label differs from the graph, whose treatments are a "
            "fold's positives. Load the data that the folds were made for, or drop the label column."
        )
    # Shorter names first, so that fold 10 follows fold 9.
    names = pd.Index(sorted(rows["fold"].unique(), key=lambda name: (len(name), name)))
    codes = names.get_indexer(rows["fold"])
    return [
        adjacency(ends[0][codes == k], ends[1][codes == k], network.treats.shape) for k in range(len(names))
    ]


def positions(network: Network, node_type: str, written: pd.Series) -> Positions:
    """By id, another spelling of it, a cross-reference or a name, in that order; -1 for none or several."""
    nodes = network.nodes[node_type]
    codes, wanted = pd.factorize(written)
    found = nodes.index.get_indexer(wanted)
    if (found < 0).any() and len(nodes):
        about = nodes.reindex(columns=["namespace", "xrefs", "name"], fill_value="").reset_index(drop=True)
        keys = pd.Series([identify(*node)[1] for node in zip(nodes.index, about["namespace"], strict=True)])
        xrefs = about["xrefs"].str.split(SEPARATOR).explode().map(lambda xref: identify(xref)[1])
        wanted_keys = [identify(text)[1].casefold() for text in wanted]
        for spellings in (keys, xrefs, keys.str.split(":", n=1).str[-1], about["name"]):
            pairs = pd.DataFrame({"node": spellings.index, "text": spellings.str.casefold().array})
            unique = pairs.drop_duplicates().drop_duplicates("text", keep=False).set_index("text")["node"]
            found = np.where(found < 0, unique.reindex(wanted_keys, fill_value=-1), found)
    return found[codes]


def _opened(table: Table, name: str) -> Any:
    return Frame(name, table) if isinstance(table, pd.DataFrame) else Path(table).expanduser()


def _read(origin: Any, others: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    rows = read_table(origin, {**ENDS, **others})
    if rows.empty:
        raise InputError(f"{origin} has a header and no rows.")
    rows = rows.apply(lambda cells: cells.str.strip())
    require_ids(rows, origin, *rows)
    return rows


def _label_column(origin: Any) -> str:
    """Any other column of ones and zeros may or may not be the labels, so the user has to say."""
    if has_columns(origin, ["label"]):
        return "label"
    headings: list[str] = next((row.cells for row in grid_of(origin).top() if _is_header(row.cells)), [])
    rows = read_table(origin, ENDS, [cell for cell in headings if cell and headings.count(cell) == 1])
    found = {
        name: {TRUTHS.get(cell.strip().lower()) for cell in rows[name].unique() if cell} for name in rows
    }
    if binary := [name for name in rows if name not in ENDS and found[name] == {True, False}]:
        raise InputError(
            f"Which column of {origin} holds the labels? Give `--label-column` as {' or '.join(binary)}, "
            "or as none if every row is a positive."
        )
    log.info(f"{origin} has no column of labels, so every row counts as a positive.")
    return "none"


def _is_header(cells: Sequence[str]) -> bool:
    keys = set(map(heading_key, cells))
    return all(keys & set(map(heading_key, headings)) for headings in ENDS.values())


def _truths(rows: pd.DataFrame, origin: Any) -> Mask:
    truths = rows["label"].str.lower().map(TRUTHS)
    if len(other := rows["label"][truths.isna()]):
        raise InputError(f"{origin}:{other.index[0]}: the label {other.iloc[0]!r} is neither 1 nor 0.")
    return truths.to_numpy(bool)

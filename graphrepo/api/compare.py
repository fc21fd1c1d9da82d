"""The top lists of two runs, side by side."""

import os

import numpy as np
import pandas as pd

from graphrepo.api.graph import looking
from graphrepo.api.predict import predict
from graphrepo.errors import InputError
from graphrepo.progress import log
from graphrepo.runs import Run
from graphrepo.store import Target
from graphrepo.writing import require_table_path, write_rows

_PAIR = ["drug_id", "drug_name", "disease_id", "disease_name"]


def compare(
    first: str | Run | None = None,
    second: str | Run | None = None,
    *,
    drug: str | None = None,
    disease: str | None = None,
    top: int = 20,
    agreed: bool = False,
    output: str | os.PathLike[str] | None = None,
    db: Target = None,
) -> pd.DataFrame:
    """The pairs in either run's `top`, those in both first, with `rank_1, score_1, rank_2, score_2`.

    A run is an id, a model's name for its latest run, or the result of `fit`; by default, the last two runs.
    `agreed` keeps only the pairs in both lists. `attrs` has `runs`, `overlap` and `jaccard`.
    """
    if output:
        require_table_path(output)
    if (first is None) != (second is None):
        raise InputError("Name two runs or models, or none for the last two runs.")
    if first is None:
        kept = looking(db, lambda graph: [record["id"] for record in graph.catalog.runs])
        if len(kept) < 2:
            raise InputError("A comparison needs two runs. Add one with `graphrepo train --model NAME`.")
        first, second = kept[-2:]
    lists = [predict(drug=drug, disease=disease, top=top, run=run, db=db) for run in (first, second)]
    runs = [
        rows["run"].iloc[0] if len(rows) else str(run)
        for rows, run in zip(lists, (first, second), strict=True)
    ]
    if runs[0] == runs[1] and isinstance(first, str) and isinstance(second, str):
        raise InputError(f"Both are run {runs[0]}. `graphrepo status` lists the ids of other runs.")

    one, other = (rows[[*_PAIR, "rank", "score", "flags", "reason"]] for rows in lists)
    rows = one.merge(other, "outer", ["drug_id", "disease_id"], suffixes=("_1", "_2"))
    for name in ("drug_name", "disease_name", "flags", "reason"):
        rows[name] = rows[f"{name}_1"].fillna(rows[f"{name}_2"])
    ranks = rows[["rank_1", "rank_2"]].astype(float)
    rows = rows.astype({"rank_1": "Int64", "rank_2": "Int64"}).assign(agreed=ranks.notna().all(axis=1))
    rows = rows.iloc[np.lexsort((ranks["rank_1"], ranks.mean(axis=1), ~rows["agreed"]))]
    rows = rows[[*_PAIR, "agreed", "rank_1", "score_1", "rank_2", "score_2", "flags", "reason"]]
    overlap = int(rows["agreed"].sum())
    figures = {"runs": runs, "overlap": overlap, "jaccard": overlap / max(len(rows), 1)}
    log.info(
        f"{runs[0]} (1) and {runs[1]} (2) agree on {overlap:,} of their top {max(map(len, lists)):,}: "
        f"an overlap of {figures['jaccard']:.0%} of the {len(rows):,} pairs in either list."
    )
    rows = (rows[rows["agreed"]] if agreed else rows).reset_index(drop=True)
    rows.attrs = figures
    if output:
        write_rows(output, [rows])
    return rows

"""Turn a scorer's blocks into the top of each drug's and each disease's list. Ties go to the lower id."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrepo.network import Floats

BLOCK_DRUGS = 512

# Up to this many pairs all scores stay in memory, so a pair gets both ranks even if only one is near the top.
MAX_PAIRS_HELD = 20_000_000


def blocks(drugs: int) -> list[slice]:
    return [slice(start, min(start + BLOCK_DRUGS, drugs)) for start in range(0, drugs, BLOCK_DRUGS)]


def without(scores: Floats, excluded: csr_array) -> Floats:
    """The block, with excluded pairs at minus infinity."""
    scores[excluded.nonzero()] = -np.inf
    return scores


def best_in_rows(scores: Floats, top: int) -> NDArray[np.intp]:
    """The columns of each row's `top` scores, in the order of the columns."""
    top = min(top, scores.shape[1])
    cut = np.partition(scores, -top, axis=1)[:, [-top]]
    chosen = scores >= cut
    for row in np.flatnonzero((surplus := chosen.sum(axis=1) - top) > 0):
        chosen[row, np.flatnonzero(scores[row] == cut[row])[-surplus[row] :]] = False
    return np.nonzero(chosen)[1].reshape(len(scores), top)


def _ranks(scores: Floats) -> NDArray[np.int32]:
    ranks = np.empty(scores.shape, np.int32)
    order = np.argsort(-scores, axis=1, kind="stable")
    np.put_along_axis(ranks, order, np.arange(1, scores.shape[1] + 1, dtype=np.int32)[None], axis=1)
    return ranks


def _listed(own: str, other: str, first: int, columns: NDArray[np.intp], scores: Floats) -> pd.DataFrame:
    rows = np.repeat(np.arange(first, first + len(scores)), scores.shape[1])
    listed = {
        own: rows,
        other: columns.ravel(),
        "score": scores.ravel(),
        f"{own}_rank": _ranks(scores).ravel(),
    }
    return pd.DataFrame(listed)[np.isfinite(scores.ravel())]


def top_lists(scored: Iterable[tuple[slice, Floats]], shape: tuple[int, int], top: int) -> pd.DataFrame:
    """`drug`, `disease`, `score`, the pair's place in the drug's list, and its place in the disease's.

    The blocks come in order, with excluded pairs at minus infinity. The rows go best first.
    """
    of_drugs, held = [], []
    leaders, leading = np.empty((shape[1], 0), np.intp), np.empty((shape[1], 0))
    for drugs, scores in scored:
        columns = best_in_rows(scores, top)
        of_drugs.append(
            _listed("drug", "disease", drugs.start, columns, np.take_along_axis(scores, columns, 1))
        )
        rivals = np.hstack([leading, scores.T])
        winners = best_in_rows(rivals, top)
        numbers = np.broadcast_to(np.arange(drugs.start, drugs.stop), scores.T.shape)
        leaders = np.take_along_axis(np.hstack([leaders, numbers]), winners, 1)
        leading = np.take_along_axis(rivals, winners, 1)
        if shape[0] * shape[1] <= MAX_PAIRS_HELD:
            held.append(scores)
    rows = pd.concat(of_drugs).merge(
        _listed("disease", "drug", 0, leaders, leading), "outer", ["drug", "disease"], suffixes=("", "_")
    )
    rows["score"] = rows["score"].fillna(rows.pop("score_"))
    if held:
        scores = np.vstack(held)
        rows["drug_rank"] = _ranks(scores)[rows["drug"], rows["disease"]]
        rows["disease_rank"] = _ranks(np.ascontiguousarray(scores.T))[rows["disease"], rows["drug"]]
    rows = rows.astype({"drug_rank": "Int64", "disease_rank": "Int64"})
    return best_first(rows)


def best_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.iloc[np.lexsort((rows["disease"], rows["drug"], -rows["score"]))].reset_index(drop=True)


def best_pairs(scored: Iterable[tuple[slice, Floats]], top: int) -> pd.DataFrame:
    """`drug`, `disease` and `score` of the best pairs of all the blocks, best first."""
    best = []
    for drugs, scores in scored:
        flat = best_in_rows(scores.reshape(1, -1), top)[0]
        rows, columns = np.divmod(flat, scores.shape[1])
        best.append(
            pd.DataFrame({"drug": rows + drugs.start, "disease": columns, "score": scores[rows, columns]})
        )
    pairs = pd.concat(best)
    return best_first(pairs[np.isfinite(pairs["score"])]).head(top)

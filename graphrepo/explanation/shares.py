"""The part of a score that each kind of evidence supplies, as the model itself gives it."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrepo.metapaths import PAPER_PATHS
from graphrepo.models.base import Rehearsed, Scorer
from graphrepo.network import Floats, Positions
from graphrepo.ranking import BLOCK_DRUGS


@runtime_checkable
class Ensemble(Protocol):
    """EMP-SVD: the mean of a score for each meta-path, or meta-path 2's alone for a cold drug."""

    @property
    def cold_drugs(self) -> NDArray[np.bool_]: ...

    def by_path(self, drugs: slice, diseases: slice) -> dict[str, Floats]: ...


class Shares(NamedTuple):
    parts: pd.DataFrame
    """A row for each pair, and a column for each kind of evidence."""
    baseline: Floats
    """What each pair's parts leave of its score."""
    meaning: str


def shares_of(scorer: Scorer, model: str, drugs: Positions, diseases: Positions) -> Shares:
    nothing = np.zeros(len(drugs))
    if len(drugs) and isinstance(scorer, Rehearsed):
        parts = scorer.shares(drugs, diseases)
        baseline = parts.pop("baseline").to_numpy()
        meaning = "What each kind of evidence adds to the log-odds of a pair with no evidence, or takes away."
        return Shares(parts, baseline, meaning)
    if len(drugs) and isinstance(scorer, Ensemble):
        meaning = "The score is the mean vote of one forest for each meta-path. These parts add up to it."
        return Shares(_votes(scorer, drugs, diseases), nothing, meaning)
    meaning = f"{model} does not split its score by kind of evidence; ranker and emp-svd do."
    return Shares(pd.DataFrame(index=range(len(drugs))), nothing, meaning)


def _votes(scorer: Ensemble, drugs: Positions, diseases: Positions) -> pd.DataFrame:
    blocks = []
    for pairs in pd.Series(drugs).groupby(drugs // BLOCK_DRUGS).indices.values():
        rows, columns = (slice(ends[pairs].min(), ends[pairs].max() + 1) for ends in (drugs, diseases))
        at = drugs[pairs] - rows.start, diseases[pairs] - columns.start
        blocks.append(pd.DataFrame({path: s[at] for path, s in scorer.by_path(rows, columns).items()}, pairs))
    votes = pd.concat(blocks).sort_index()
    voters = ~scorer.cold_drugs[drugs, None] | np.asarray(votes.columns == str(PAPER_PATHS[1]))
    return votes * voters / voters.sum(axis=1, keepdims=True)

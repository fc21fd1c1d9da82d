"""A fitted ranker: what the full model said of each candidate, and the screen for every other pair."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrepo.models.base import ALL, Arrays
from graphrepo.models.ranker.planes import Pairs
from graphrepo.models.ranker.standin import StandIn
from graphrepo.network import Floats, Positions

BASELINE = "baseline"


@dataclass(frozen=True)
class Candidates:
    """With no `stand_in`, every pair is a candidate, and `starts` and `columns` are empty."""

    shape: Positions
    starts: Positions
    columns: Positions
    scores: Floats
    stand_in: StandIn | None

    def score(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        if self.stand_in is None:
            return self.scores.reshape(self.shape)[drugs, diseases].astype(float)
        block = self.stand_in.block(drugs, diseases)
        listed = self._numbers[drugs, diseases].tocoo()
        block[listed.coords] = self.scores[listed.data - 1]
        return block

    def arrays(self) -> Arrays:
        own = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "stand_in"}
        return {**own, **(self.stand_in.arrays() if self.stand_in else {})}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        own = {field.name: arrays[field.name] for field in fields(cls) if field.name != "stand_in"}
        return cls(**own, stand_in=StandIn.from_arrays(arrays) if "slope" in arrays else None)

    @cached_property
    def _numbers(self) -> csr_array:
        """Each candidate's place in `scores`, from 1."""
        numbers = np.arange(1, len(self.columns) + 1, dtype=np.int32)
        return csr_array((numbers, self.columns, self.starts), shape=tuple(self.shape))

    def _places(self, pairs: Pairs) -> Positions:
        """In `scores`; -1 for a pair that is no candidate."""
        if self.stand_in is None or not len(pairs.drugs):
            return pairs.drugs * self.shape[1] + pairs.diseases
        return self._numbers[pairs.drugs, pairs.diseases] - 1


@dataclass(frozen=True)
class Described(Candidates):
    """With the figures that say how far to trust each score."""

    drug_odds: Floats
    disease_odds: Floats
    """Their sum is the log-odds that degree alone gives."""
    hit_curve: Floats
    """Two rows: scores, and the hit rate at each."""
    ranks: Positions
    thin: NDArray[np.bool_]
    kinds: NDArray[np.str_]
    parts: Floats
    """Candidates by kinds of evidence."""

    def excess(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        return self.score(drugs, diseases) - self.drug_odds[drugs, None] - self.disease_odds[diseases]

    def describe(self, drugs: Positions, diseases: Positions) -> pd.DataFrame:
        pairs = _pairs(drugs, diseases)
        places, scores, _ = self._lookup(pairs)
        others = places < 0
        ranks = self.ranks[places].astype(int)
        if others.any():
            ranks[others] = self._rank_among_others(Pairs(*(ends[others] for ends in pairs)), scores[others])
        return pd.DataFrame(
            {
                "hit_rate": np.interp(scores, *self.hit_curve),
                "excess": scores - self.drug_odds[pairs.drugs] - self.disease_odds[pairs.diseases],
                "rank_low": ranks[:, 0],
                "rank_high": ranks[:, 1],
                "thin_evidence": self.thin[places] | others,
            }
        )

    def shares(self, drugs: Positions, diseases: Positions) -> pd.DataFrame:
        """Rows sum to the score. `baseline` is the score of a pair with no evidence at all."""
        places, scores, screened = self._lookup(_pairs(drugs, diseases))
        parts = self.parts[places].astype(float)
        parts[places < 0] = screened
        return pd.DataFrame(parts, columns=self.kinds).assign(**{BASELINE: scores - parts.sum(axis=1)})

    def _lookup(self, pairs: Pairs) -> tuple[Positions, Floats, Floats]:
        """Places and scores, and the parts of the scores that come from the screen."""
        places = self._places(pairs)
        scores, others = self.scores[places].astype(float), places < 0
        parts = np.zeros((others.sum(), len(self.kinds)))
        if self.stand_in and others.any():
            scores[others], found = self.stand_in.at(Pairs(pairs.drugs[others], pairs.diseases[others]))
            for kind, part in found:
                parts[:, self.kinds == kind] += part[:, None]
        return places, scores, parts

    def _rank_among_others(self, pairs: Pairs, scores: Floats) -> NDArray[Any]:
        """A pair that the screen passed over is not resampled: it may lie anywhere below the candidates ahead."""
        ahead = np.zeros(len(scores), int)
        by_disease = self._numbers.tocsc()
        for disease, members in pd.Series(scores).groupby(pairs.diseases).indices.items():
            listed = self.scores[by_disease.data[slice(*by_disease.indptr[disease : disease + 2])] - 1]
            ahead[members] = len(listed) - np.searchsorted(np.sort(listed), scores[members], "right")
        return np.column_stack([ahead + 1, np.full(len(ahead), self.shape[0])])


def _pairs(drugs: Positions, diseases: Positions) -> Pairs:
    return Pairs(np.asarray(drugs, np.int64), np.asarray(diseases, np.int64))

"""Scores for the pairs of a large graph that are no candidates: the screen, brought to the full model's scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from graphrepo.models.base import Arrays
from graphrepo.models.ranker.planes import Pairs
from graphrepo.models.ranker.screen import POPULARITY, Screen
from graphrepo.network import Floats

_SWEEPS = 8
_LEAST_SLOPE = 0.1


@dataclass(frozen=True)
class StandIn:
    """The logarithm of the screen times a slope, plus a level for the drug and one for the disease.

    Without the levels, a node that the full model rates low would have its candidates outranked by the
    very pairs that the screen passed over.
    """

    screen: Screen
    slope: Floats
    drug_levels: Floats
    disease_levels: Floats

    @classmethod
    def fit(cls, screen: Screen, pairs: Pairs, scores: Floats) -> Self:
        """By least squares to the candidates' scores."""
        logs = np.log(screen.votes.at(pairs) + screen.prior(pairs))
        sizes = len(screen.drug_prior), len(screen.disease_prior)
        (own, rest), (levels, left) = (_levels(values, pairs, sizes) for values in (logs, scores))
        slope = np.maximum(rest @ left / np.maximum(rest @ rest, 1e-9), _LEAST_SLOPE)
        return cls(screen, np.array(slope), levels[0] - slope * own[0], levels[1] - slope * own[1])

    def block(self, drugs: slice, diseases: slice) -> Floats:
        block = self.slope * np.log(self.screen.block(drugs, diseases)).astype(float)
        block += self.drug_levels[drugs, None]
        block += self.disease_levels[diseases]
        return block

    def at(self, pairs: Pairs) -> tuple[Floats, list[tuple[str, Floats]]]:
        """The scores, and what each kind of evidence adds to the lowest score that any pair could have."""
        screen = self.screen
        prior, votes = screen.prior(pairs), screen.terms(pairs)
        bare = (
            self.slope * np.log(prior) + self.drug_levels[pairs.drugs] + self.disease_levels[pairs.diseases]
        )
        total = votes.sum(axis=1)
        lift = self.slope * np.log1p(total / prior)
        sides = (screen.drug_prior, self.drug_levels), (screen.disease_prior, self.disease_levels)
        lowest = sum((self.slope * np.log(priors) + levels).min() for priors, levels in sides)
        parts = votes.T * lift / np.where(total > 0, total, 1)
        return bare + lift, [(POPULARITY, bare - lowest), *zip(screen.kinds, parts, strict=True)]

    def arrays(self) -> Arrays:
        own = {"slope": self.slope, "drug_levels": self.drug_levels, "disease_levels": self.disease_levels}
        return {**own, **self.screen.arrays()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(
            Screen.from_arrays(arrays), arrays["slope"], arrays["drug_levels"], arrays["disease_levels"]
        )


def _levels(values: Floats, pairs: Pairs, sizes: tuple[int, int]) -> tuple[list[Floats], Floats]:
    """A level for each drug and for each disease, and what they leave of the values."""
    levels = [np.full(sizes[0], values.mean(dtype=float)), np.zeros(sizes[1])]
    rest = values - levels[0][pairs.drugs]
    for _ in range(_SWEEPS):
        for level, nodes in zip(levels, pairs, strict=True):
            change = np.bincount(nodes, rest, len(level)) / (np.bincount(nodes, minlength=len(level)) + 1)
            level += change
            rest -= change[nodes]
    return levels, rest

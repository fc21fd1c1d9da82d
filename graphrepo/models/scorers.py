"""The two plain forms that a fitted model takes: a matrix of scores, or a product of two vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from graphrepo.errors import ModelError
from graphrepo.models.base import ALL, Arrays
from graphrepo.network import Floats


@dataclass(frozen=True)
class MatrixScorer:
    scores: Floats

    def __post_init__(self) -> None:
        if not np.isfinite(self.scores).all():
            raise ModelError("The fit diverged. Bring the model's settings nearer to their defaults.")

    def score(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        return self.scores[drugs, diseases].copy()

    def arrays(self) -> Arrays:
        return {"scores": self.scores}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["scores"])


@dataclass(frozen=True)
class ProductScorer:
    drugs: Floats
    diseases: Floats

    def score(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        return np.outer(self.drugs[drugs], self.diseases[diseases])

    def arrays(self) -> Arrays:
        return {"drugs": self.drugs, "diseases": self.diseases}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["drugs"], arrays["diseases"])

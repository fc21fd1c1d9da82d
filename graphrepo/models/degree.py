"""The product of a drug's and a disease's numbers of known treatments."""

from dataclasses import dataclass

from graphrepo.models.base import Context
from graphrepo.models.scorers import ProductScorer
from graphrepo.models.settings import Settings, setting
from graphrepo.network import Network


@dataclass(frozen=True)
class Degree(Settings):
    """Ranks by popularity alone: the floor that a real model has to clear."""

    smoothing: float = setting(1.0, "Added to each count, so that a node with no treatment still ranks.")

    def fit(self, train: Network, context: Context) -> ProductScorer:
        treats = train.treats
        return ProductScorer(treats.sum(axis=1) + self.smoothing, treats.sum(axis=0) + self.smoothing)

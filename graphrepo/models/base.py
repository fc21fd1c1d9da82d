"""What every model is. Settings are the fields of a frozen dataclass; fitting returns a Scorer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrepo.metapaths import Counter, count, sharing_a_protein
from graphrepo.network import Floats, Network, Positions

ALL = slice(None)
Arrays = Mapping[str, NDArray[Any]]


@dataclass
class Context:
    """What one fit is given besides the network, and where it leaves what it has to tell."""

    rng: np.random.Generator
    jobs: int = 1
    """Threads that the fit may use. Scores never depend on it."""
    count: Counter = count
    """`train` passes counts made in Cypher; everything else uses the sparse product."""
    sharing_a_protein: Callable[[Network], csr_array] = sharing_a_protein
    """The filter of reliable negatives, likewise."""
    for_users: bool = False
    """Whether the fit becomes a run, and so needs the confidence figures that evaluation does not."""
    notes: list[str] = field(default_factory=list)
    """Sentences for the user, such as which input was derived because the graph lacks it."""
    details: dict[str, Any] = field(default_factory=dict)
    """JSON values kept with the run, such as `threshold`, `objective` or `reliability`."""


class Scorer(Protocol):
    """A fitted model. It needs no network, and is kept as plain arrays."""

    def score(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        """Finite scores for a block of pairs, in a new array; higher means more likely to treat."""

    def arrays(self) -> Arrays:
        """Numeric or text arrays, never objects, from which `from_arrays` makes the same scorer."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self: ...


@runtime_checkable
class Rehearsed(Protocol):
    """A scorer that has tried itself on hidden treatments, and so can say how far to trust a score."""

    def excess(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        """By how much each pair's log-odds exceed those that degree alone gives."""

    def describe(self, drugs: Positions, diseases: Positions) -> pd.DataFrame:
        """A row per pair: `hit_rate`, `excess`, `rank_low`, `rank_high` and `thin_evidence`.

        The two ranks bound the drug's place among the disease's candidates across resamples.
        """

    def shares(self, drugs: Positions, diseases: Positions) -> pd.DataFrame:
        """A row per pair and a column per kind of evidence: its part of the pair's log-odds."""


class Model(Protocol):
    def fit(self, train: Network, context: Context) -> Scorer: ...

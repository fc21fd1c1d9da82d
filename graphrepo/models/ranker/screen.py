"""A cheap score for every pair: the plain sum of a few votes.

It says which unknown pairs are plausible, so that rehearsal draws more of them and a large graph's
candidates can be picked before the full model sees any.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from graphrepo.models.base import ALL, Arrays
from graphrepo.models.ranker.planes import Pairs, Plane
from graphrepo.models.ranker.sparse import row_blocks, strongest
from graphrepo.network import Floats

POPULARITY = "popularity"

_PRIOR_WEIGHT = 0.3


@dataclass(frozen=True)
class Screen:
    votes: Plane
    kinds: NDArray[np.str_]
    ends: NDArray[Any]
    """Where the columns of each kind end in the left factor of `votes`."""
    drug_prior: Floats
    disease_prior: Floats

    @classmethod
    def of(cls, known: csr_array, terms: list[Plane]) -> Self:
        # Sorted, so that a sparse and a dense product add in the same order.
        left = hstack([term.left for term in terms], format="csr").sorted_indices()
        right = vstack([term.right for term in terms], format="csr")
        return cls(
            Plane("", left, right),
            np.array([term.kind for term in terms]),
            np.cumsum([term.left.shape[1] for term in terms]),
            ((known.sum(axis=1) + 1) * _PRIOR_WEIGHT / known.nnz).astype(np.float32),
            (known.sum(axis=0) + 1).astype(np.float32),
        )

    def block(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        """Always above 0."""
        prior = np.outer(self.drug_prior[drugs], self.disease_prior[diseases])
        return self.votes.block(drugs, diseases) + prior

    def prior(self, pairs: Pairs) -> Floats:
        return self.drug_prior[pairs.drugs] * self.disease_prior[pairs.diseases]

    def terms(self, pairs: Pairs) -> Floats:
        """Pairs by `kinds`."""
        left, right = csr_array(self.votes.left), csr_array(self.votes.right)
        products = left[pairs.drugs].multiply(right[:, pairs.diseases].T).tocoo()
        votes = np.zeros((len(pairs.drugs), len(self.kinds)))
        np.add.at(votes, (products.row, np.searchsorted(self.ends, products.col, "right")), products.data)
        return votes

    def candidates(self, known: csr_array, count: int) -> Pairs:
        """The best `count` unknown pairs of every drug and of every disease."""
        flipped = Screen(
            self.votes.flipped().by_rows(), self.kinds, self.ends, self.disease_prior, self.drug_prior
        )
        chosen = self._best(known, count) + flipped._best(known.T.tocsr(), count).T
        return Pairs(*csr_array(chosen).sorted_indices().nonzero())

    def _best(self, known: csr_array, count: int) -> csr_array:
        parts = []
        for rows in row_blocks(*known.shape):
            block = self.block(rows)
            block[known[rows].nonzero()] = 0
            parts.append(strongest(block, count))
        return vstack(parts, format="csr")

    def arrays(self) -> Arrays:
        found = {name: getattr(self, name) for name in ("kinds", "ends", "drug_prior", "disease_prior")}
        for name in ("left", "right"):
            factor = getattr(self.votes, name)
            found |= {f"{name}_{part}": getattr(factor, part) for part in ("data", "indices", "indptr")}
        return {f"screen_{name}": array for name, array in found.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        kinds, ends, drugs, diseases = (
            arrays[f"screen_{n}"] for n in ("kinds", "ends", "drug_prior", "disease_prior")
        )
        left, right = (
            csr_array(
                tuple(arrays[f"screen_{name}_{part}"] for part in ("data", "indices", "indptr")), shape=shape
            )
            for name, shape in (("left", (len(drugs), ends[-1])), ("right", (ends[-1], len(diseases))))
        )
        return cls(Plane("", left, right), kinds, ends, drugs, diseases)

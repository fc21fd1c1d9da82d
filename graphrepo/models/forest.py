"""A random forest over pairs, scored without a row for each pair.

A split tests the drug or the disease alone, so a leaf is a set of drugs times a set of diseases, and the
scores are a product of leaf memberships. Most leaves vote 0 or 1. Their disease sets are held as bits, and
as the leaves of a tree do not overlap, adding those bits as integers unites them, 64 diseases at a time.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, vstack

from graphrepo.models.base import ALL
from graphrepo.network import Floats, Positions

Bits = NDArray[np.uint64]

_WORD = 64
_CHUNK = 8 * _WORD


class Leaves(NamedTuple):
    """The leaves that vote above 0, by tree, with the nodes of one side that reach them."""

    trees: Positions
    votes: Floats
    members: Bits


class DiseaseSets(NamedTuple):
    """Diseases with equal features share a column: `columns` gives each disease's."""

    whole_votes: Bits
    part_votes: csr_array
    columns: Positions


@dataclass(frozen=True)
class PairForest:
    """Tree nodes are listed level by level, so the children of a level's k-th split are 2k and 2k + 1."""

    drug_features: Floats
    disease_features: Floats
    levels: Positions
    """Where each level starts. The first holds the roots."""
    features: Positions
    """The column that a node tests, the drug's columns first; negative for a leaf."""
    values: Floats
    """A split's threshold, or a leaf's vote."""

    @classmethod
    def of(cls, trees: list[Any], drug_features: Floats, disease_features: Floats) -> Self:
        """From the `tree_` of each scikit-learn tree. The features are float32, as trees read them."""
        starts = np.cumsum([0, *(tree.node_count for tree in trees)])[:-1]
        children = np.concatenate(
            [np.c_[t.children_left, t.children_right] + start for t, start in zip(trees, starts, strict=True)]
        )
        features = np.concatenate([tree.feature for tree in trees])
        exact = np.concatenate([np.where(t.feature < 0, t.value[:, 0, -1], t.threshold) for t in trees])
        values = exact.astype(np.float32)
        # A threshold that was rounded up could take in the next feature value.
        raised = (values > exact) & (features >= 0)
        values[raised] = np.nextafter(values[raised], np.float32(-np.inf))
        levels = [starts]
        while len(splits := levels[-1][features[levels[-1]] >= 0]):
            levels.append(children[splits].ravel())
        order = np.concatenate(levels)
        bounds = np.cumsum([0, *map(len, levels)])
        return cls(drug_features, disease_features, bounds, features[order].astype(np.int16), values[order])

    def score(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        """The mean vote of the trees, as `predict_proba` gives it."""
        rows, columns = self.drug_features[drugs], self.disease_features[diseases]
        if not len(rows) or not len(columns):
            return np.zeros((len(rows), len(columns)))
        rows, places = np.unique(rows, axis=0, return_inverse=True)
        whole = diseases.indices(len(self.disease_features)) == (0, len(self.disease_features), 1)
        sets = self._all_diseases if whole else self._disease_sets(columns)
        leaves = self._leaves(rows, first_feature=0)
        sure = leaves.votes == 1
        trees, words = int(self.levels[1]), sets.whole_votes.shape[1]
        sure_rows = (leaves.trees[sure] * _WORD).astype(np.int32)
        blocks = []
        for members in leaves.members.T:
            leaf, drug = _set_bits(members[sure, None])
            entries = np.ones(len(leaf), np.uint64), (sure_rows[leaf] + drug, leaf)
            united = coo_array(entries, shape=(trees * _WORD, len(sure_rows))) @ sets.whole_votes
            votes = (_sparse(members[~sure, None]).T.tocsr() @ sets.part_votes).toarray()
            # Up to 255 votes add up in a byte.
            for batch in np.split(united.reshape(trees, _WORD, words), range(128, trees, 128)):
                votes += np.unpackbits(batch.view(np.uint8), axis=2).sum(axis=0, dtype=np.uint8)
            blocks.append((votes / trees).take(sets.columns, axis=1))
        return np.concatenate(blocks).take(places.ravel(), axis=0)

    def __getstate__(self) -> dict[str, Any]:
        """A Dask worker builds the cache sooner than it receives it."""
        return {name: value for name, value in vars(self).items() if name != "_all_diseases"}

    @cached_property
    def _all_diseases(self) -> DiseaseSets:
        """Kept, since a large graph is scored in many blocks of drugs."""
        return self._disease_sets(self.disease_features)

    def _disease_sets(self, features: Floats) -> DiseaseSets:
        distinct, columns = np.unique(features, axis=0, return_inverse=True)
        leaves = self._leaves(distinct, first_feature=self.drug_features.shape[1])
        sure = leaves.votes == 1
        parts = np.split(leaves.members[~sure], range(_CHUNK, np.count_nonzero(~sure), _CHUNK))
        part_votes = vstack([_sparse(part) for part in parts], format="csr")
        part_votes.data *= np.repeat(leaves.votes[~sure], np.diff(part_votes.indptr))
        return DiseaseSets(leaves.members[sure], part_votes, columns.ravel())

    def _leaves(self, features: Floats, first_feature: int) -> Leaves:
        """Sends one side down every tree; at a split on the other side it goes both ways."""
        chunks = []
        for start in range(0, len(features), _CHUNK):
            chunk = features[start : start + _CHUNK]
            padded = np.ascontiguousarray(np.pad(chunk, ((0, -len(chunk) % _WORD), (0, 0)), mode="edge").T)
            trees = np.arange(self.levels[1])
            reach = np.tile(_pack(np.arange(padded.shape[1]) < len(chunk)), (len(trees), 1))
            found = []
            for level in map(slice, self.levels[:-1], self.levels[1:]):
                tested, values = self.features[level], self.values[level]
                splits, voting = np.flatnonzero(tested >= 0), np.flatnonzero((tested < 0) & (values > 0))
                found.append((trees[voting], values[voting], reach.take(voting, axis=0)))
                column = tested[splits] - first_feature
                own = np.flatnonzero((column >= 0) & (column < len(padded)))
                left = _pack(padded[column[own]] <= values[splits[own], None])
                trees, reach = trees[splits.repeat(2)], reach.take(splits.repeat(2), axis=0)
                reach[2 * own] &= left
                reach[2 * own + 1] &= ~left
            trees, votes, members = map(np.concatenate, zip(*found, strict=True))
            order = trees.argsort(kind="stable")
            chunks.append(members.take(order, axis=0))
        return Leaves(trees[order], votes[order], np.hstack(chunks))


def _pack(truths: NDArray[np.bool_]) -> Bits:
    return np.packbits(truths, axis=-1).view(np.uint64)


def _set_bits(bits: Bits) -> tuple[Positions, Positions]:
    filled = np.flatnonzero(bits.any(axis=1))
    places = np.flatnonzero(np.unpackbits(bits[filled].view(np.uint8)).view(bool))
    rows = places // (bits.shape[1] * _WORD)
    return filled[rows], places - rows * (bits.shape[1] * _WORD)


def _sparse(bits: Bits) -> csr_array:
    starts = np.r_[0, np.bitwise_count(bits).sum(axis=1, dtype=int).cumsum()]
    return csr_array(
        (np.ones(starts[-1]), _set_bits(bits)[1], starts), shape=(len(bits), bits.shape[1] * _WORD)
    )

"""A graph in memory: sorted ids for each node type, and one sparse matrix for each relation."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from graphrepo.schema import BINDS, CAUSES, DISEASE, DRUG, LEARNABLE_FLAGS, TREATS, Relation

Floats = NDArray[np.floating[Any]]
Positions = NDArray[np.integer[Any]]


class View(NamedTuple):
    """One way in which nodes of a type resemble each other, such as ("Drug", "chemical")."""

    node_type: str
    kind: str


@dataclass(frozen=True)
class Similarity:
    """A square matrix over the nodes at `nodes`. Any other node has no similarity."""

    nodes: Positions
    values: Floats


@dataclass(frozen=True)
class Profile:
    """Nodes by features, with the measure that turns two rows into a similarity.

    For `wang`, a row holds the weights of a term's ancestors, and two rows score the sum of both
    weights over shared ancestors, divided by the sum of all their weights.
    """

    matrix: csr_array
    features: pd.Index
    measure: Literal["cosine", "jaccard", "wang"] = "cosine"


def adjacency(heads: ArrayLike, tails: ArrayLike, shape: tuple[int, int]) -> csr_array:
    """Ones at the given positions, however often each is given."""
    rows, columns = np.asarray(heads, np.int32), np.asarray(tails, np.int32)
    matrix = csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix


@dataclass(frozen=True)
class Network:
    """Known edges only. Each table in `nodes` is indexed by sorted id and has a `name` column.

    Drug, Protein and Disease are always present, as are TREATS, BINDS and CAUSES, if only as empty.
    The matrix of a symmetric relation holds both directions.
    """

    nodes: Mapping[str, pd.DataFrame]
    edges: Mapping[Relation, csr_array]
    similarities: Mapping[View, Similarity] = field(default_factory=dict)
    profiles: Mapping[View, Profile] = field(default_factory=dict)

    @property
    def drugs(self) -> pd.Index:
        return self.nodes[DRUG].index

    @property
    def diseases(self) -> pd.Index:
        return self.nodes[DISEASE].index

    @property
    def treats(self) -> csr_array:
        """Drugs by diseases."""
        return self.edges[TREATS]

    @property
    def binds(self) -> csr_array:
        """Drugs by proteins."""
        return self.edges[BINDS]

    @property
    def causes(self) -> csr_array:
        """Proteins by diseases."""
        return self.edges[CAUSES]

    def learnable(self) -> "Network":
        """What a model may see: no trials, off-label uses or outside evidence."""
        edges = {r: m for r, m in self.edges.items() if not r.is_flag or r in LEARNABLE_FLAGS}
        return replace(self, edges=edges)

    def hiding(self, drugs: ArrayLike, diseases: ArrayLike) -> "Network":
        """The learnable network without any edge between these pairs, so that no other type restates one."""
        hidden = adjacency(drugs, diseases, self.treats.shape)
        edges = dict(self.learnable().edges)
        for relation in {TREATS, *LEARNABLE_FLAGS} & edges.keys():
            edges[relation] = csr_array(edges[relation] - edges[relation].multiply(hidden))
        return replace(self, edges=edges)

    def fingerprint(self) -> str:
        """A digest of all that a model can learn from. Names do not count."""
        digest = hashlib.sha256()

        def add(label: object, *arrays: NDArray[Any]) -> None:
            digest.update(repr(label).encode())
            for array in arrays:
                digest.update(np.ascontiguousarray(array, "<f8").data)

        for node_type, table in sorted(self.nodes.items()):
            add((node_type, table.index.tolist()))
        for relation, matrix in sorted(self.learnable().edges.items()):
            add(tuple(relation), matrix.indptr, matrix.sorted_indices().indices)
        for view, similarity in sorted(self.similarities.items()):
            add(tuple(view), similarity.nodes, similarity.values)
        for view, profile in sorted(self.profiles.items()):
            matrix = profile.matrix.sorted_indices()
            add((*view, profile.measure), matrix.indptr, matrix.indices, matrix.data)
        return digest.hexdigest()[:16]

    def __repr__(self) -> str:
        nodes = ", ".join(f"{len(table):,} {name}" for name, table in self.nodes.items())
        return f"<Network: {nodes}; {self.treats.nnz:,} known treatments>"

"""Evidence that flows to a drug from the drugs that resemble it, or likewise to a disease.

No node is its own neighbour, so a pair's own edge never votes for it.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from graphrepo import similarity
from graphrepo.models.ranker import regression
from graphrepo.models.ranker.planes import (
    Factor,
    Plane,
    places_of,
    row_blocks,
    rows_of,
    scaled,
    strongest,
    with_values,
)
from graphrepo.network import Floats

NEIGHBOURS = 50
_CLOSE = 10
POPULARITY = "popularity"
SHARED = "shared treatments"


class Flow(NamedTuple):
    """What one side yields for one set of visible treatments. Planes have this side's nodes as rows."""

    planes: list[Plane]
    traits: list[Floats]
    """A value for each node."""
    alike: csr_array
    """Rows that sum to about 1 over the most similar nodes."""
    wide: csr_array
    sharing: csr_array
    """The same over the nodes that share treatments."""
    close: csr_array


class Side:
    """The neighbours of each node, among those with a known treatment."""

    def __init__(
        self, noun: str, views: Mapping[str, similarity.Resemblance], links: csr_array, exact: bool
    ) -> None:
        size = links.shape[0]
        self.kind = f"similar {noun}s"
        self.treated = np.flatnonzero(np.diff(links.indptr))
        covered = [similarity.covered(view, size).astype(np.float32) for view in views.values()]
        lists: dict[str, list[csr_array]] = {f"{self.kind} ({name})": [] for name in views}
        blended, kernel = [], []
        for rows in row_blocks(size, size):
            nodes = np.arange(size)[rows]
            others = nodes[:, None] != self.treated
            total = np.zeros(others.shape, np.float32)
            for parts, view in zip(lists.values(), views.values(), strict=True):
                block = similarity.dense(view, size, rows)[:, self.treated].astype(np.float32) * others
                parts.append(strongest(block, NEIGHBOURS))
                total += block
            total /= max(len(covered), 1)
            blended.append(strongest(total, NEIGHBOURS))
            if exact:
                kernel.append(total)
        self.blended = vstack(blended, format="csr")
        self.lists = {kind: vstack(parts, format="csr") for kind, parts in lists.items()}
        if len(views) == 1:
            self.kind = next(iter(self.lists))
        elif views:
            self.lists[self.kind] = self.blended
        self.kernel = regression.valid_kernel(np.vstack(kernel), self.treated) if exact else None

    def flow(self, links: csr_array) -> Flow:
        degrees = links.sum(axis=1).astype(np.float32)
        partners = np.maximum(links.sum(axis=0), 1).astype(np.float32)
        voters = links[self.treated]
        active = (degrees[self.treated] > 0).astype(np.float32)
        planes = []

        def add(kind: str, weights: Factor, root: float = 1, right: csr_array = voters) -> None:
            planes.append(Plane(kind, weights, right, root))

        def vote(matrix: csr_array, weights: Floats, doubt: float) -> csr_array:
            weighted = with_values(matrix, weights)
            return scaled(weighted, 1 / (weighted @ active + doubt))

        def steep(near: csr_array) -> csr_array:
            return vote(near, near.data**2 / (1 + places_of(near)), 0.01)

        def gentle(near: csr_array) -> csr_array:
            return vote(near, near.data / (5 + places_of(near)), 1e-6)

        overlap = self._without_self(links @ voters.T)
        lengths = np.maximum(degrees, 1) ** -0.5
        cosine = scaled(overlap, lengths, lengths[self.treated])
        sharing = vote(cosine, cosine.data**2, 0.1)
        add(SHARED, sharing)
        add(SHARED, cosine, right=scaled(voters, columns=partners**-0.5))
        add(SHARED, with_values(cosine, cosine.data**6), 1 / 3)
        for kind, near in self.lists.items():
            add(kind, steep(near))
            add(kind, gentle(near))
            add(kind, with_values(near, near.data**6), 1 / 3)
        if self.kernel is not None:
            counts = (links @ voters.T).toarray()
            angles = counts * lengths[:, None] * lengths[self.treated]
            solve = regression.Solver(self.treated, active > 0)
            add(SHARED, solve(counts, 5))
            if self.lists:
                add(self.kind, solve(counts + 4 * self.kernel, 8))
                add(self.kind, solve((angles + 0.2) * self.kernel, 0.7))
                add(self.kind, self.kernel * self._others, right=scaled(voters, columns=1 / partners))
        alike = steep(self.blended)
        traits = [degrees, degrees == 0, degrees == 1, alike @ degrees[self.treated]]
        close = with_values(self.blended, places_of(self.blended) < _CLOSE) + with_values(
            cosine, cosine.data >= 0.3
        )
        return Flow(planes, traits, alike, gentle(self.blended), sharing, close.sign())

    @property
    def _others(self) -> Floats:
        return np.arange(self.blended.shape[0])[:, None] != self.treated

    def _without_self(self, matrix: csr_array) -> csr_array:
        matrix.data[rows_of(matrix) == self.treated[matrix.indices]] = 0
        matrix.eliminate_zeros()
        return matrix

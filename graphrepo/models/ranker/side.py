"""Evidence that flows to a drug from the drugs that resemble it, or likewise to a disease.

No node is its own neighbour, so a pair's own edge never votes for it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphrepo.models.ranker import regression
from graphrepo.models.ranker.neighbours import Neighbours
from graphrepo.models.ranker.planes import Plane
from graphrepo.models.ranker.sparse import Mask, as_vote, places_of, pruned, rows_of, scaled, with_values
from graphrepo.network import Floats

SHARED = "shared treatments"

_REGRESSORS = 16
_CLOSE, _CLOSE_COSINE = 10, 0.3


class Flow(NamedTuple):
    """What one side gives for one set of visible treatments. Its own nodes are the rows."""

    planes: list[Plane]
    alike: csr_array
    """A vote of the most similar nodes, mostly the first few."""
    wide: csr_array
    """The same, more evenly spread."""
    sharing: csr_array
    """A vote of the nodes that share treatments."""
    close: Callable[[], csr_array]
    """Ones at the nodes that a reader would take for evidence."""
    steps: csr_array
    """Where a random walk may go next, among all nodes."""


class Side:
    def __init__(self, noun: str, neighbours: Neighbours) -> None:
        self.neighbours, self.treated = neighbours, neighbours.treated
        self.kinds = {view: f"similar {noun}s ({view.replace('_', ' ')})" for view in neighbours.by_view}
        self.kind = next(iter(self.kinds.values())) if len(self.kinds) == 1 else f"similar {noun}s"
        self._local = neighbours.neighbourhoods @ neighbours.neighbourhoods[self.treated].T
        if neighbours.mean is not None:
            self._kernels = regression.valid_kernel(neighbours.mean, self.treated), self._local.toarray()

    def flow(self, links: csr_array) -> Flow:
        voters = links[self.treated]
        active = np.diff(voters.indptr) > 0
        lengths = np.maximum(np.diff(links.indptr), 1, dtype=np.float32) ** -0.5
        overlap = links @ voters.T
        cosine = scaled(overlap, lengths, lengths[self.treated])
        cosine = with_values(cosine, cosine.data * (rows_of(cosine) != self.treated[cosine.indices]))
        sharing = as_vote(cosine, cosine.data**2, 0.1)
        planes = [Plane(SHARED, sharing, voters, tracked=True), _best(SHARED, cosine, voters)]

        blended = scaled(self.neighbours.blended, columns=active)
        alike, wide = _steep(blended), as_vote(blended, blended.data / (5 + places_of(blended)), 1e-6)
        steps = _among_first(blended, 15) / 2
        for view, kind in self.kinds.items():
            near = scaled(self.neighbours.by_view[view], columns=active)
            steps += _among_first(near, 7) / (2 * len(self.kinds))
            if len(self.kinds) > 1:
                planes += [Plane(kind, _steep(near), voters), _best(kind, near, voters)]
        if self.kinds:
            mean = blended if self.neighbours.mean is None else self.neighbours.mean
            per_partner = scaled(voters, columns=1 / np.maximum(voters.sum(axis=0), 1))
            planes += [
                Plane(self.kind, alike, voters, tracked=True),
                Plane(self.kind, wide, voters),
                _best(self.kind, blended, voters),
                Plane(self.kind, mean, per_partner, tracked=True),
            ]
        if self.neighbours.mean is None:
            fitted = self._fit_nearest(overlap, cosine, blended)
        else:
            fitted = self._fit_all(overlap.toarray(), lengths, active)
        for number, weights in enumerate(fitted):
            planes.append(Plane(self.kind if number else SHARED, weights, voters, tracked=not number))

        def close() -> csr_array:
            similar = with_values(blended, places_of(blended) < _CLOSE)
            return (similar + with_values(cosine, cosine.data >= _CLOSE_COSINE)).sign()

        steps = csr_array((steps.data, self.treated[steps.indices], steps.indptr), shape=(len(lengths),) * 2)
        return Flow(planes, alike, wide, sharing, close, steps)

    def _fit_all(self, overlap: Floats, lengths: Floats, active: Mask) -> Iterator[Floats | csr_array]:
        """Kernels of treatments plus similarity, of their product, and of neighbourhoods."""
        similar, local = self._kernels
        yield regression.on_all(overlap + 4 * similar, 8, self.treated, active)
        if self.kinds:
            cosine = overlap * lengths[:, None] * lengths[self.treated]
            yield regression.on_all((cosine + 0.2) * similar, 0.7, self.treated, active)
            yield regression.on_all(local, 0.5, self.treated, active)

    def _fit_nearest(
        self, overlap: csr_array, cosine: csr_array, blended: csr_array
    ) -> Iterator[Floats | csr_array]:
        nearest = pruned(cosine, _REGRESSORS) + _among_first(blended, _REGRESSORS)
        yield regression.on_nearest(overlap + 4 * self._local, 6, self.treated, nearest)
        if self.kinds:
            yield regression.on_nearest(self._local, 0.5, self.treated, _among_first(blended, _REGRESSORS))


def _steep(near: csr_array) -> csr_array:
    return as_vote(near, near.data**2 / (1 + places_of(near)), 0.01)


def _among_first(near: csr_array, count: int) -> csr_array:
    return as_vote(near, near.data**2 * (places_of(near) < count), 1e-3)


def _best(kind: str, near: csr_array, voters: csr_array) -> Plane:
    """The root of a sum of high powers: nearly the best single neighbour, but still a product."""
    return Plane(kind, with_values(near, (near.data**2) ** 3), voters, np.cbrt)

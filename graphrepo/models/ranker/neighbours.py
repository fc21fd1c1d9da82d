"""Each node's most similar nodes, in every view and in their mean. Hidden treatments do not change them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from graphrepo import similarity
from graphrepo.models.ranker.sparse import as_vote, row_blocks, scaled, strongest
from graphrepo.models.ranker.views import Views
from graphrepo.network import Floats, Positions
from graphrepo.parallel import Workers

_VOTERS = 50
_NEIGHBOURHOOD = 20


@dataclass(frozen=True)
class Neighbours:
    """Columns are the nodes at `treated`, since no other has a treatment to pass on."""

    treated: Positions
    by_view: dict[str, csr_array]
    blended: csr_array
    neighbourhoods: csr_array
    """Unit rows over all nodes. Their product is a similarity with less noise than any one value has."""
    mean: Floats | None
    """The whole of the mean similarity, where it is small enough to hold."""

    @classmethod
    def find(cls, views: Views, links: csr_array, whole: bool, jobs: int) -> Self:
        size, treated = links.shape[0], np.flatnonzero(np.diff(links.indptr))

        def search(_: None, rows: slice, _threads: int) -> tuple[list[csr_array], Floats | None]:
            nodes = np.arange(size)[rows]
            mean, lists = np.zeros((len(nodes), size), np.float32), []
            for view in views.values():
                block = similarity.dense(view, size, rows).astype(np.float32)
                block[np.arange(len(nodes)), nodes] = 0
                lists.append(strongest(block.take(treated, axis=1), _VOTERS))
                mean += block
            mean /= max(len(views), 1)
            voters = mean.take(treated, axis=1)
            return [
                *lists,
                strongest(voters, _VOTERS),
                strongest(mean, _NEIGHBOURHOOD),
            ], voters if whole else None

        lists, means = zip(
            *Workers(jobs).map(search, None, row_blocks(size, size), "Neighbours"), strict=True
        )
        *by_view, blended, nearest = (vstack(parts, format="csr") for parts in zip(*lists, strict=True))
        around = as_vote(nearest, nearest.data**2, 1e-6)
        around = csr_array(around + around.T + 0.2 * eye_array(size))
        around = scaled(around, around.power(2).sum(axis=1) ** -0.5)
        return cls(
            treated,
            dict(zip(views, by_view, strict=True)),
            blended,
            around,
            np.vstack(means) if whole else None,
        )

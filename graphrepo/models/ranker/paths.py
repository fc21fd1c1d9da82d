"""Degree-damped counts of the paths from a drug to a disease that use no treatment."""

import numpy as np
from scipy.sparse import csr_array, vstack

from graphrepo import similarity
from graphrepo.models.ranker.planes import Plane
from graphrepo.models.ranker.sparse import pruned, row_blocks, scaled, strongest
from graphrepo.models.ranker.views import Views, usable_steps
from graphrepo.network import Network
from graphrepo.schema import DISEASE, DRUG, PROTEIN

# Damping puts hubs last, so keeping each node's strongest edges bounds the work and loses little.
_EDGES_KEPT = 1000
_REACHED_KEPT = 100
_SIMILAR_PROTEINS = 10


def direct_paths(network: Network) -> list[Plane]:
    """Through one node of any other type, by any two edge types."""
    return [
        Plane(
            f"shared {first.end.lower()}s",
            _spread(first.matrix(network)),
            _spread(last.matrix(network)).T.tocsr(),
        )
        for first in usable_steps(network, DRUG)
        for last in usable_steps(network, DISEASE)
        if first.end == last.end and first.end not in (DRUG, DISEASE)
    ]


def bridged_paths(network: Network, protein_views: Views) -> list[Plane]:
    """From a drug's target to a disease's protein that is linked to it, shares a neighbour, or is similar."""
    if not (network.binds.nnz and network.causes.nnz):
        return []
    targets, genes = _spread(network.binds), _spread(network.causes.T.tocsr())
    planes = []
    for step in usable_steps(network, PROTEIN):
        if step.end not in (DRUG, DISEASE):
            bridge = _damped(step.matrix(network))
            far = genes if step.end == PROTEIN else pruned(genes, _REACHED_KEPT, bridge)
            planes.append(Plane("linked proteins", pruned(targets, _REACHED_KEPT, bridge), far.T.tocsr()))
    size, bound = targets.shape[1], np.unique(targets.indices)
    for view in protein_views.values():
        blocks = (similarity.dense(view, size, bound[rows]) for rows in row_blocks(len(bound), size))
        alike = vstack([strongest(block**2, _SIMILAR_PROTEINS) for block in blocks], format="csr")
        planes.append(
            Plane("similar proteins", pruned(targets[:, bound], _REACHED_KEPT, alike), genes.T.tocsr())
        )
    return planes


def _damped(edges: csr_array) -> csr_array:
    return scaled(edges, *(np.maximum(edges.sum(axis=axis), 1) ** -0.5 for axis in (1, 0)))


def _spread(edges: csr_array) -> csr_array:
    damped = _damped(edges)
    return damped if np.diff(edges.indptr).max() <= _EDGES_KEPT else pruned(damped, _EDGES_KEPT)

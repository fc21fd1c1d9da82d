"""Degree-damped counts of the paths from a drug to a disease that use no treatment."""

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from graphrepo import similarity
from graphrepo.models.ranker.planes import Plane, pruned, row_blocks, scaled, strongest
from graphrepo.models.ranker.views import usable_steps
from graphrepo.network import Network, View
from graphrepo.schema import DISEASE, DRUG, PROTEIN

# Damping puts hubs last, so keeping each node's strongest edges bounds the work and loses little.
_EDGES_KEPT = 100
_SIMILAR_PROTEINS = 10


def direct_paths(network: Network, without: tuple[str, ...]) -> list[Plane]:
    """Through one node of any other type, by any two edge types."""
    return [
        Plane(
            f"shared {first.end.lower()}s ({first.relation.type}, {last.relation.type})",
            _spread(first.matrix(network)),
            _spread(last.matrix(network)).T.tocsr(),
        )
        for first in usable_steps(network, DRUG, without)
        for last in usable_steps(network, DISEASE, without)
        if first.end == last.end and first.end not in (DRUG, DISEASE)
    ]


def bridged_paths(network: Network, without: tuple[str, ...]) -> list[Plane]:
    """From a drug's target to a disease's protein that is linked to it, or similar."""
    ends = [step.relation.type for side in (DRUG, DISEASE) for step in usable_steps(network, side, without)]
    if not {"BINDS", "CAUSES"} <= set(ends):
        return []
    targets, genes = _spread(network.binds), _spread(network.causes.T.tocsr())
    planes = []
    for step in usable_steps(network, PROTEIN, without):
        if step.end not in (DRUG, DISEASE):
            bridge = _damped(step.matrix(network))
            far = genes if step.end == PROTEIN else pruned(genes, bridge, _EDGES_KEPT)
            kind = f"linked proteins ({step.relation.type})"
            planes.append(Plane(kind, pruned(targets, bridge, _EDGES_KEPT), far.T.tocsr()))
    size, bound = targets.shape[1], np.unique(targets.indices)
    for kind, held in similarity.stored(network, PROTEIN).items():
        if not similarity.is_named(View(PROTEIN, kind), without):
            blocks = (similarity.dense(held, size, bound[rows]) for rows in row_blocks(len(bound), size))
            alike = vstack([strongest(block, _SIMILAR_PROTEINS) for block in blocks], format="csr").power(2)
            reached = pruned(targets[:, bound], alike, _EDGES_KEPT)
            planes.append(Plane(f"similar proteins ({kind})", reached, genes.T.tocsr()))
    return planes


def _damped(edges: csr_array) -> csr_array:
    return scaled(edges, *(np.maximum(edges.sum(axis=axis), 1) ** -0.5 for axis in (1, 0)))


def _spread(edges: csr_array) -> csr_array:
    damped = _damped(edges)
    if np.diff(edges.indptr).max() <= _EDGES_KEPT:
        return damped
    return pruned(damped, eye_array(edges.shape[1], dtype=np.float32, format="csr"), _EDGES_KEPT)

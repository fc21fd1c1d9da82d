"""Every way in which two drugs, or two diseases, resemble each other apart from their treatments."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from graphrepo import similarity
from graphrepo.errors import InputError
from graphrepo.metapaths import Step, steps_from
from graphrepo.models.ranker.sparse import scaled
from graphrepo.network import Network, Profile, View
from graphrepo.schema import BINDS, CAUSES, CORE_TYPES, HAS_SIDE_EFFECT, PROTEIN, TREATS

Views = dict[str, similarity.Resemblance]

_EDGE_KINDS = {BINDS: "target", CAUSES: "gene", HAS_SIDE_EFFECT: "side_effect"}


def views(network: Network, without: tuple[str, ...]) -> dict[str, Views]:
    """By node type and kind: the stored similarities and profiles, and a profile for each edge type."""
    found = {node_type: _of_type(network, node_type) for node_type in CORE_TYPES}
    every = [View(node_type, kind) for node_type, own in found.items() for kind in own]
    for name in without:
        if not any(similarity.is_named(view, [name]) for view in every):
            kinds = ", ".join(dict.fromkeys(view.kind for view in every)) or "none"
            raise InputError(f"The ranker finds no kind {name!r} to leave out. This graph has: {kinds}.")
    for view in every:
        if similarity.is_named(view, without):
            del found[view.node_type][view.kind]
    return found


def usable_steps(network: Network, node_type: str) -> list[Step]:
    return [
        s for s in steps_from(network, node_type) if s.relation != TREATS and network.edges[s.relation].nnz
    ]


def _of_type(network: Network, node_type: str) -> Views:
    found = similarity.stored(network, node_type)
    # The edges of proteins serve as paths instead.
    for step in usable_steps(network, node_type) if node_type != PROTEIN else ():
        matrix = step.matrix(network)
        if step.end == node_type:
            matrix = csr_array(matrix + eye_array(matrix.shape[0]).multiply(matrix.sum(axis=1) > 0))
        kind = _EDGE_KINDS.get(step.relation, step.relation.type.lower())
        if kind in found:
            kind += f"_{'from' if step.backward else 'to'}_{step.end.lower()}"
        found[kind] = Profile(matrix, network.nodes[step.end].index)
    return {kind: _rare_first(view) for kind, view in found.items()}


def _rare_first(view: similarity.Resemblance) -> similarity.Resemblance:
    """A feature that few nodes have says more about the two that share it. Given weights stay as they are."""
    if not isinstance(view, Profile) or view.measure != "cosine" or (view.matrix.data != 1).any():
        return view
    holders = np.bincount(view.matrix.indices, minlength=view.matrix.shape[1])
    return Profile(
        scaled(view.matrix, columns=np.log((2 + view.matrix.shape[0]) / (1 + holders))), view.features
    )

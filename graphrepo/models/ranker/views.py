"""Every way in which two drugs, or two diseases, resemble each other apart from their treatments."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from graphrepo import similarity
from graphrepo.metapaths import Step, steps_from
from graphrepo.models.ranker.planes import scaled
from graphrepo.network import Network, Profile, View
from graphrepo.schema import TREATS


def views(network: Network, node_type: str, without: tuple[str, ...]) -> dict[str, similarity.Resemblance]:
    """By readable name: the stored similarities and profiles, and one more profile for each edge type."""
    found: dict[str, similarity.Resemblance] = {}
    for kind, held in similarity.stored(network, node_type).items():
        if not similarity.is_named(View(node_type, kind), without):
            reweigh = isinstance(held, Profile) and held.measure == "cosine"
            found[kind.replace("_", " ")] = _rare_first(held) if reweigh else held  # type: ignore[arg-type]
    for step in usable_steps(network, node_type, without):
        matrix = step.matrix(network)
        if step.end == node_type:
            matrix = csr_array(matrix + eye_array(matrix.shape[0]).multiply(matrix.sum(axis=1) > 0))
        found[_name(step)] = _rare_first(Profile(matrix, network.nodes[step.end].index))
    return found


def usable_steps(network: Network, node_type: str, without: tuple[str, ...]) -> list[Step]:
    return [
        step
        for step in steps_from(network, node_type)
        if step.relation != TREATS
        and network.edges[step.relation].nnz
        and not similarity.is_named(View(node_type, step.relation.type), without)
    ]


def _name(step: Step) -> str:
    if step.end == step.start and step.backward:
        return f"{step.relation.type} from {step.end}"
    return f"{step.relation.type} {step.end}" if not step.backward else f"{step.end} {step.relation.type}"


def _rare_first(profile: Profile) -> Profile:
    """A feature that few nodes have says more about the two that share it."""
    matrix = profile.matrix
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    rarity = np.log((2 + matrix.shape[0]) / (1 + holders))
    return Profile(scaled(matrix, columns=rarity), profile.features)

"""Similarities between the nodes of one type: given as a matrix, computed from a profile, or from edges.

A node that a similarity does not cover resembles only itself.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrepo.network import Floats, Network, Positions, Profile, Similarity, View
from graphrepo.schema import BINDS, CAUSES, DISEASE, DRUG, HAS_SIDE_EFFECT, Relation

Resemblance = Similarity | Profile

# The edges that stand in for each view, and any other kind that already tells the same thing.
_DERIVABLE: dict[View, tuple[Relation, tuple[str, ...]]] = {
    View(DRUG, "target"): (BINDS, ("target_domain",)),
    View(DRUG, "side_effect"): (HAS_SIDE_EFFECT, ()),
    View(DISEASE, "gene"): (CAUSES, ()),
}
# Above this share of filled cells, a dense product is quicker than a sparse one.
_DENSE_SHARE = 0.03


def stored(network: Network, node_type: str) -> dict[str, Resemblance]:
    """By kind. A matrix comes before a profile of the same kind."""
    views: dict[View, Resemblance] = {**network.profiles, **network.similarities}
    return {view.kind: views[view] for view in sorted(views) if view.node_type == node_type}


def derived(network: Network, node_type: str) -> dict[str, Profile]:
    """Profiles made of edges, for the kinds that the graph holds no similarity of. None uses TREATS."""
    held = stored(network, node_type)
    profiles = {}
    for view, (relation, equivalents) in _DERIVABLE.items():
        edges = network.edges.get(relation)
        wanted = view.node_type == node_type and not held.keys() & {view.kind, *equivalents}
        if wanted and edges is not None and edges.nnz:
            matrix, other = (edges, relation.tail) if relation.head == node_type else (edges.T, relation.head)
            profiles[view.kind] = Profile(csr_array(matrix), network.nodes[other].index)
    return profiles


def resemblances(
    network: Network, node_type: str, without: Iterable[str] = (), notes: list[str] | None = None
) -> dict[str, Resemblance]:
    """The stored and derived ones, less those named. Each derived one adds a sentence to `notes`."""
    held = stored(network, node_type)
    found = {
        kind: resemblance
        for kind, resemblance in {**held, **derived(network, node_type)}.items()
        if not is_named(View(node_type, kind), without)
    }
    if notes is not None:
        notes += [
            f"The graph has no {kind} similarity of {node_type.lower()}s, "
            f"so it is derived from {_DERIVABLE[View(node_type, kind)][0].type} edges."
            for kind in found
            if kind not in held
        ]
    return found


def is_named(view: View, names: Iterable[str]) -> bool:
    """A view is named by its kind, `chemical`, or in full, `drug.chemical`.

    That also names `chemical (lab)`, as a second source's view of the kind is called.
    """
    kinds = view.kind, view.kind.partition(" (")[0]
    spellings = {f"{prefix}{kind}".casefold() for kind in kinds for prefix in ("", f"{view.node_type}.")}
    return any(name.strip().casefold() in spellings for name in names)


def covered(resemblance: Resemblance, size: int) -> NDArray[np.bool_]:
    if isinstance(resemblance, Profile):
        return abs(resemblance.matrix).sum(axis=1) > 0
    return np.isin(np.arange(size), resemblance.nodes)


def dense(resemblance: Resemblance, size: int, rows: slice | Positions = slice(None)) -> Floats:
    """These rows of the similarity of all `size` nodes: symmetric, within [0, 1], with a unit diagonal."""
    wanted = np.arange(size)[rows]
    if isinstance(resemblance, Profile):
        block = from_profile(resemblance, wanted)
    else:
        nodes, values = resemblance.nodes, resemblance.values
        places = np.full(size, -1)
        places[nodes] = np.arange(len(nodes))
        present = np.flatnonzero(places[wanted] >= 0)
        own = places[wanted[present]]
        block = np.zeros((len(wanted), size))
        block[np.ix_(present, nodes)] = (values[own] + values[:, own].T) / (2 * values.max(initial=1))
    block[np.arange(len(wanted)), wanted] = 1
    return np.clip(block, 0, 1, out=block)


def from_profile(profile: Profile, rows: slice | Positions = slice(None)) -> Floats:
    """The similarity of these rows to every row. An empty row scores 0, even with itself."""
    matrix = profile.matrix.astype(float)
    present = csr_array(matrix != 0).astype(float)
    if profile.measure == "cosine":
        shared = _overlap(matrix[rows], matrix)
        lengths = np.sqrt(matrix.power(2).sum(axis=1))
        whole = np.outer(lengths[rows], lengths)
    elif profile.measure == "jaccard":
        shared = _overlap(present[rows], present)
        sizes = present.sum(axis=1)
        whole = np.add.outer(sizes[rows], sizes) - shared
    else:
        shared = _overlap(matrix[rows], present) + _overlap(present[rows], matrix)
        weights = matrix.sum(axis=1)
        whole = np.add.outer(weights[rows], weights)
    return np.divide(shared, whole, out=shared, where=whole > 0)


def nearest(block: Floats, count: int, rows: slice | Positions = slice(None)) -> csr_array:
    """Each row's `count` most similar other nodes, with their similarity. `block` is `rows` of a square.

    A similarity of 0 makes no neighbour. Ties go to the lower index, whatever the last bits of a product.
    """
    size = block.shape[1]
    rounded = block.round(12)
    rounded[np.arange(len(block)), np.arange(size)[rows]] = 0
    place = max(size - count, 0)
    last = np.partition(rounded, place, axis=1)[:, [place]]
    above, tied = rounded > last, rounded == last
    room = count - above.sum(axis=1, keepdims=True)
    kept = (above | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= room))) & (rounded > 0)
    return csr_array((block[kept], kept.nonzero()), shape=block.shape)


def best_match(members: csr_array, similarity: Floats) -> Floats:
    """For each row's set of nodes, its greatest similarity to every node; 0 for an empty set."""
    best = np.zeros((members.shape[0], similarity.shape[1]))
    for row in np.flatnonzero(np.diff(members.indptr)):
        best[row] = similarity[members.indices[members.indptr[row] : members.indptr[row + 1]]].max(axis=0)
    return best


def best_match_average(members: csr_array, similarity: Floats) -> Floats:
    """Of two sets, the mean over both sets' members of the best match in the other set."""
    matches = members @ best_match(members, similarity).T
    sizes = members.sum(axis=1)
    average = (matches + matches.T) / np.maximum(np.add.outer(sizes, sizes), 1)
    np.fill_diagonal(average, 1)
    return average


def _overlap(some: csr_array, every: csr_array) -> Floats:
    if every.nnz > _DENSE_SHARE * every.shape[0] * every.shape[1]:
        return some.toarray() @ every.toarray().T
    return (some @ every.T).toarray()


def neighbour_graph(square: Floats, count: int) -> csr_array:
    """Ones where either node is among the other's `count` nearest."""
    near = nearest(square, count)
    return csr_array(near + near.T > 0, dtype=float)

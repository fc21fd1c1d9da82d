"""The protocols: which pairs each fold holds out, and which pairs they are ranked against."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrepo.errors import InputError
from graphrepo.network import Network, Positions, adjacency
from graphrepo.schema import DISEASE, DRUG, LEARNABLE_FLAGS, TREATS

Mask = NDArray[np.bool_]


class Protocol(NamedTuple):
    name: str
    folds: int = 5
    per: str | None = None
    """The node type that has a ranked list for each node. With none, all pairs form one list."""
    whole_nodes: bool = False
    negatives: str = "random"
    """How `balanced` samples: from all unknown pairs, or from the reliable ones, which share no protein."""

    @property
    def tops(self) -> tuple[int, ...]:
        """The usual k of recall@k."""
        return (10, 30, 90, 150) if self.per else (100,) if self.name == "balanced" else (100, 1000)


PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        Protocol("all-pairs"),
        Protocol("balanced"),
        Protocol("per-drug", per=DRUG),
        Protocol("fold-negatives", folds=10),
        Protocol("new-drugs", per=DRUG, whole_nodes=True),
        Protocol("new-diseases", per=DISEASE, whole_nodes=True),
    )
}


@dataclass(frozen=True)
class Split:
    """One fold. Its matrices are drugs by diseases."""

    positives: csr_array
    negatives: csr_array | None = None
    """With none, the negatives are the unknown pairs that the two fields below leave."""
    nodes: tuple[str, Mask] | None = None
    """The nodes that are held out whole."""
    share: tuple[int, int, int] | None = None
    """Seed, folds and fold of a random partition of the unknown pairs, which are too many to list."""

    def training(self, network: Network) -> Network:
        """All that a model may see."""
        hidden = self.positives if self.negatives is None else self.positives + self.negatives
        if self.nodes:
            linked = sum(network.edges[r] for r in (TREATS, *LEARNABLE_FLAGS) if r in network.edges)
            hidden = _at_nodes(linked, *self.nodes)
        return network.hiding(*hidden.nonzero())

    def negatives_in(self, known: csr_array, drugs: slice, diseases: slice) -> Mask:
        """Which pairs of a block are negatives."""
        if self.negatives is not None:
            return self.negatives[drugs, diseases].astype(bool).toarray()
        mask = ~(known[drugs, diseases] + self.positives[drugs, diseases]).astype(bool).toarray()
        if self.nodes:
            node_type, held = self.nodes
            mask &= held[drugs, None] if node_type == DRUG else held[diseases]
        if self.share:
            seed, folds, fold = self.share
            for row, drug in zip(mask, range(known.shape[0])[drugs], strict=True):
                row &= (
                    np.random.default_rng([seed, drug]).integers(folds, size=known.shape[1])[diseases] == fold
                )
        return mask


def protocol_named(name: str, folds: int | None = None, negatives: str = "random") -> Protocol:
    if name not in PROTOCOLS:
        raise InputError(f"There is no protocol {name!r}. Choose from: {', '.join(PROTOCOLS)}.")
    if folds is not None and folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}. `--first 1` runs only one.")
    if negatives not in ("random", "reliable"):
        raise InputError(f"Negatives are random or reliable, not {negatives!r}.")
    if negatives == "reliable" and name != "balanced":
        raise InputError("Only the balanced protocol samples negatives. Add `--protocol balanced`.")
    return PROTOCOLS[name]._replace(folds=folds or PROTOCOLS[name].folds, negatives=negatives)


def make_splits(
    network: Network, protocol: Protocol, seed: int, given: list[csr_array] | None = None
) -> list[Split]:
    """The folds of a protocol. Of the pairs of a `given` fold, those known to treat are its positives."""
    # A stream apart from the models', which start from the bare seed.
    rng = np.random.default_rng([seed, 1])
    known = network.treats
    if given is None:
        given = _random_folds(known, protocol, rng)
    splits = [Split(csr_array(pairs.multiply(known))) for pairs in given]
    for number, split in enumerate(splits, 1):
        if not split.positives.nnz:
            raise InputError(
                f"Fold {number} holds no known treatment. Check that the folds are this graph's."
            )
    if protocol.per and protocol.whole_nodes:
        held = [split.positives.sum(axis=int(protocol.per == DRUG)) > 0 for split in splits]
        return [Split(_at_nodes(known, protocol.per, mask), nodes=(protocol.per, mask)) for mask in held]
    if protocol.name not in ("balanced", "fold-negatives"):
        return splits
    negatives = [pairs - split.positives for pairs, split in zip(given, splits, strict=True)]
    if not any(listed.nnz for listed in negatives):
        if protocol.name == "fold-negatives":
            key = int(rng.integers(2**63))
            return [replace(split, share=(key, len(splits), fold)) for fold, split in enumerate(splits)]
        sizes = np.cumsum([split.positives.nnz for split in splits])
        drawn = _draw_unknown(network, int(sizes[-1]), protocol.negatives == "reliable", rng)
        negatives = [_pairs(codes, known.shape) for codes in np.split(drawn, sizes[:-1])]
    return [replace(split, negatives=listed) for split, listed in zip(splits, negatives, strict=True)]


def external_split(network: Network, positives: csr_array, negatives: csr_array | None) -> Split:
    """Labels from outside. A pair that the graph knows to treat is training data, and so is not scored."""

    def unknown(pairs: csr_array) -> csr_array:
        return csr_array(pairs - pairs.multiply(network.treats))

    if not unknown(positives).nnz:
        raise InputError(
            "The labels hold no positive pair that the graph does not already know as a treatment."
        )
    return Split(unknown(positives), None if negatives is None else unknown(negatives))


def _random_folds(known: csr_array, protocol: Protocol, rng: np.random.Generator) -> list[csr_array]:
    drugs, diseases = known.sorted_indices().nonzero()
    units, what = np.arange(len(drugs)), "known treatments"
    if protocol.whole_nodes:
        units = np.unique(drugs if protocol.per == DRUG else diseases, return_inverse=True)[1]
        what = f"{str(protocol.per).lower()}s with a known treatment"
    count = int(units.max(initial=-1)) + 1
    if count < protocol.folds:
        raise InputError(
            f"{protocol.folds} folds need at least as many {what}, and there are {count}. "
            "Load more treatments, or ask for fewer folds."
        )
    folds = (rng.permutation(count) % protocol.folds)[units]
    return [adjacency(drugs[folds == k], diseases[folds == k], known.shape) for k in range(protocol.folds)]


def _draw_unknown(network: Network, count: int, reliable: bool, rng: np.random.Generator) -> Positions:
    """Distinct flat positions, uniform over the allowed pairs, with no list of those pairs."""
    barred = network.treats + network.binds @ network.causes if reliable else network.treats
    codes = np.sort(np.ravel_multi_index(barred.nonzero(), barred.shape))
    allowed = barred.shape[0] * barred.shape[1] - len(codes)
    if allowed < count:
        raise InputError(
            f"The balanced protocol needs {count:,} {'reliable' if reliable else 'unknown'} pairs, "
            f"and the graph has {allowed:,}. Use `--protocol all-pairs`."
        )
    places = rng.choice(allowed, count, replace=False)
    return places + np.searchsorted(codes - np.arange(len(codes)), places, side="right")


def _pairs(codes: Positions, shape: tuple[int, int]) -> csr_array:
    return adjacency(codes // shape[1], codes % shape[1], shape)


def _at_nodes(pairs: csr_array, node_type: str, held: Mask) -> csr_array:
    drugs, diseases = pairs.nonzero()
    kept = held[drugs if node_type == DRUG else diseases]
    return adjacency(drugs[kept], diseases[kept], pairs.shape)

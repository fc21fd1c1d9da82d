"""Graphs with hubs and planted structure, in about the proportions of PrimeKG.

Scale 1 is the size of a paper's benchmark. Scale 100 has 10,000 drugs, 20,000 diseases, 20,000 proteins
and 5 million edges. Edges and pairs grow with the scale; nodes and treatments with its root.
"""

import numpy as np
import pandas as pd

from graphrepo.network import Network
from graphrepo.schema import (
    BINDS,
    CAUSES,
    DISEASE,
    DRUG,
    HAS_SIDE_EFFECT,
    INTERACTS,
    PROTEIN,
    TREATS,
    Relation,
)
from graphrepo.sources.merge import network_of
from graphrepo.sources.source import Source, SourceBuilder

NODES = {DRUG: 1000, DISEASE: 2000, PROTEIN: 2000, "SideEffect": 500, "Phenotype": 1500, "Process": 2500}
EDGES = {
    TREATS: 4_000,
    BINDS: 1_600,
    CAUSES: 4_000,
    INTERACTS: 15_000,
    HAS_SIDE_EFFECT: 7_000,
    Relation(DISEASE, "PRESENTS", "Phenotype"): 8_000,
    Relation(PROTEIN, "TAKES_PART_IN", "Process"): 14_000,
}
# A uniform number to this power picks a node, which gives degrees a power law.
SKEW = 2.4
SHARE_WITHIN_THEME = 0.7


def _ids(node_type: str, scale: int) -> pd.Index:
    return pd.Index(
        [f"{node_type.lower()}{number}" for number in range(round(NODES[node_type] * scale**0.5))]
    )


def _edges(relation: Relation, scale: int, rng: np.random.Generator) -> tuple[pd.Index, pd.Index]:
    """Node i has the theme i % themes, most edges stay within a theme, and low numbers are hubs."""
    themes = round(40 * scale**0.5)
    wanted = round(EDGES[relation] * (scale**0.5 if relation == TREATS else scale))
    sizes = len(_ids(relation.head, scale)), len(_ids(relation.tail, scale))

    def draw(size: int) -> np.ndarray:
        return (size * rng.random(wanted) ** SKEW).astype(np.int64)

    keys = np.empty(0, np.int64)
    while len(keys) < wanted:
        heads = draw(sizes[0])
        within = draw(sizes[1] // themes) * themes + heads % themes
        tails = np.where(rng.random(wanted) < SHARE_WITHIN_THEME, within, draw(sizes[1]))
        if relation.symmetric:
            heads, tails = np.sort([heads, tails], axis=0)[:, heads != tails]
        keys = pd.unique(np.concatenate([keys, heads * sizes[1] + tails]))
    heads, tails = np.divmod(keys[:wanted], sizes[1])
    return _ids(relation.head, scale)[heads], _ids(relation.tail, scale)[tails]


def source(scale: int, seed: int = 0) -> Source:
    rng = np.random.default_rng(seed)
    builder = SourceBuilder("CC0", "Generated")
    for node_type in NODES:
        builder.add_nodes(node_type, _ids(node_type, scale), name=_ids(node_type, scale).str.title())
    for relation in EDGES:
        builder.add_edges(relation, *_edges(relation, scale, rng))
    return builder.finish()


def network(scale: int, seed: int = 0) -> Network:
    return network_of(source(scale, seed))

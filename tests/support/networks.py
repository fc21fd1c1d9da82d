"""Small networks with planted structure: nodes fall into groups, and edges mostly stay within a group."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo.network import Network, Profile, Similarity, View
from graphrepo.schema import BINDS, CAUSES, DISEASE, DRUG, PROTEIN, TREATS


def planted(drugs=60, diseases=45, proteins=50, groups=5, seed=0, random_treatments=False, similarities=True):
    """Node i is in group i % groups. Ids are DR000, DI000, PR000...; names are "drug 0" and so on.

    With `random_treatments`, as many TREATS edges fall anywhere, so that nothing predicts them.
    """
    rng = np.random.default_rng(seed)

    def together(rows, columns):
        return np.equal.outer(np.arange(rows) % groups, np.arange(columns) % groups)

    def edges(rows, columns, inside, outside):
        chance = np.where(together(rows, columns), inside, outside)
        return csr_array((rng.random((rows, columns)) < chance).astype(float))

    def table(node_type, size):
        ids = pd.Index([f"{node_type[:2].upper()}{i:03}" for i in range(size)], dtype="str", name="id")
        return pd.DataFrame({"name": [f"{node_type.lower()} {i}" for i in range(size)]}, index=ids)

    inside, outside = (0.45 / groups,) * 2 if random_treatments else (0.45, 0.005)
    nodes = {DRUG: table(DRUG, drugs), PROTEIN: table(PROTEIN, proteins), DISEASE: table(DISEASE, diseases)}
    relations = {
        TREATS: edges(drugs, diseases, inside, outside),
        BINDS: edges(drugs, proteins, 0.25, 0.01),
        CAUSES: edges(proteins, diseases, 0.2, 0.01),
    }
    if not similarities:
        return Network(nodes, relations)
    noise = rng.random((diseases, diseases)) * 0.2
    semantic = 0.4 * together(diseases, diseases) + noise + noise.T
    np.fill_diagonal(semantic, 1)
    return Network(
        nodes,
        relations,
        {View(DISEASE, "semantic"): Similarity(np.arange(diseases), semantic)},
        {View(DRUG, "chemical"): Profile(edges(drugs, 40, 0.7, 0.1), pd.RangeIndex(40).astype("str"))},
    )

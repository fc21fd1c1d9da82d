"""Similar drugs that treat a pair's disease, and similar diseases that its drug treats."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from graphrepo.explanation.paths import INDIRECT, strongest
from graphrepo.network import Network, Positions
from graphrepo.schema import DRUG
from graphrepo.similarity import Resemblance, dense, nearest

# A node counts as similar while it is among this many nearest.
NEIGHBOURS = 20
_BLOCK_CELLS = 4_000_000


def find_neighbours(
    network: Network,
    node_type: str,
    resemblance: Resemblance,
    drugs: Positions,
    diseases: Positions,
    keep: int,
) -> pd.DataFrame:
    """Rows of `pair`, the neighbour as `first`, its `similarity`, and `strength`.

    Strengths compare with those of paths: the likeness weighs as an indirect edge between nodes of degree
    NEIGHBOURS / 2 + the neighbour's place among the nearest, times the similarity.
    """
    own, others = (drugs, diseases) if node_type == DRUG else (diseases, drugs)
    treats = network.treats if node_type == DRUG else csr_array(network.treats.T)
    size = treats.shape[0]
    distinct, row_of = np.unique(own, return_inverse=True)
    blocks = np.array_split(distinct, len(distinct) * size // _BLOCK_CELLS + 1)
    close = vstack([nearest(dense(resemblance, size, rows), NEIGHBOURS, rows) for rows in blocks]).tocoo()
    order = strongest(close.row, close.data.round(12), NEIGHBOURS)
    near = pd.DataFrame({"row": close.row[order], "first": close.col[order], "similarity": close.data[order]})
    near["place"] = near.groupby("row").cumcount() + 1

    pairs = pd.DataFrame({"pair": np.arange(len(own)), "row": row_of, "other": others}).merge(near, on="row")
    known = treats.tocoo()
    found = pairs.merge(pd.DataFrame({"first": known.row, "other": known.col}), on=["first", "other"])
    degrees = treats.sum(axis=1)[found["first"]] * treats.sum(axis=0)[found["other"]]
    found["strength"] = INDIRECT * found["similarity"] / (NEIGHBOURS / 2 + found["place"]) / np.sqrt(degrees)
    best = strongest(found["pair"].to_numpy(), found["strength"].to_numpy(), keep)
    return found.iloc[best].drop(columns=["row", "other", "place"])

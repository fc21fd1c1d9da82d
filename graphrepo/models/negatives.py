"""Draw pairs that are not known treatments, with no array over all pairs of a large graph."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrepo.errors import ModelError
from graphrepo.network import Positions

Filter = Callable[[Positions, Positions], NDArray[np.bool_]]

_MAX_DRAWS = 2_000_000
_BATCH = 20_000


def labelled_pairs(
    treats: csr_array, ratio: float, rng: np.random.Generator, preferred: Filter | None = None
) -> tuple[Positions, Positions, NDArray[np.bool_], int]:
    """Drugs, diseases and labels of the known pairs, and of `ratio` times as many distinct unknown ones.

    Pairs that are not `preferred` only make up a shortfall, whose size is returned last.
    """
    width = treats.shape[1]
    cells, wanted = treats.shape[0] * width, max(round(ratio * treats.nnz), 1)
    known = np.sort(np.ravel_multi_index(treats.nonzero(), treats.shape))
    draws = max(_MAX_DRAWS, 4 * wanted)
    drawn = rng.permutation(cells) if cells <= draws else pd.unique(rng.integers(cells, size=draws))
    good, spare = np.empty(0, int), np.empty(0, int)
    for start in range(0, len(drawn), _BATCH):
        batch = drawn[start : start + _BATCH]
        batch = batch[~np.isin(batch, known)]
        if len(batch):
            fits = preferred(*np.divmod(batch, width)) if preferred else np.ones(len(batch), bool)
            good, spare = np.r_[good, batch[fits]], np.r_[spare, batch[~fits]][:wanted]
        if len(good) >= wanted:
            break
    negatives = np.r_[good, spare][:wanted]
    if not len(negatives):
        raise ModelError("Every drug is known to treat every disease, so there is nothing to predict.")
    drugs, diseases = np.divmod(np.r_[known, negatives], width)
    return drugs, diseases, np.arange(len(drugs)) < len(known), max(len(negatives) - len(good), 0)

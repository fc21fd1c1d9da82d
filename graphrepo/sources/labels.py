"""The label that says which sources hold a node or an edge, such as `hetionet|tables:lab`."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from graphrepo.network import Positions

LABEL_SEPARATOR = "|"


def relabel(
    labels: pd.Categorical, members: Mapping[str, Positions], forget: Collection[str] = ()
) -> pd.Categorical:
    """Take the sources in `forget` off all labels, then put each of `members` on those at its positions."""
    sets = [frozenset(label.split(LABEL_SEPARATOR)) - {"", *forget} for label in labels.categories]
    codes = labels.codes.astype(np.int32)
    for name, positions in members.items():
        moved, before = pd.factorize(codes[positions])
        codes[positions] = moved + len(sets)
        sets += [sets[code] | {name} for code in before]
    merged, texts = pd.factorize(
        pd.Index([LABEL_SEPARATOR.join(sorted(names)) for names in sets], dtype="str")
    )
    return pd.Categorical.from_codes(merged[codes], texts, validate=False)


def unlabelled(size: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(size, np.int8), pd.Index([""]))

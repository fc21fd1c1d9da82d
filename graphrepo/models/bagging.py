"""Grow a random forest from scikit-learn's trees, as RandomForestClassifier does, with less work.

On labels of 0 and 1, squared error is half the Gini impurity and a leaf's mean is its probability, so a
regression tree makes the same choices without a classifier's checks. Equal rows become one weighted row.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphrepo.network import Floats


def grow_forest(
    rows: Floats, labels: NDArray[np.bool_], trees: int, max_rows: int, rng: np.random.Generator, jobs: int
) -> tuple[list[Any], Floats]:
    """The trees, and each row's mean vote among those that did not draw it: one half if all did."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    table, places = np.unique(np.c_[rows, labels].astype(np.float32), axis=0, return_inverse=True)
    distinct, targets, places = table[:, :-1].copy(), table[:, -1].astype(float), places.ravel()

    def grow(own: np.random.Generator) -> tuple[Any, NDArray[np.bool_], Floats]:
        drawn = own.integers(len(rows), size=min(max_rows, len(rows)))
        weights = np.bincount(places[drawn], minlength=len(distinct)).astype(float)
        tree = DecisionTreeRegressor(
            max_features="sqrt", random_state=np.random.RandomState(own.bit_generator)
        )
        with config_context(skip_parameter_validation=True, assume_finite=True):
            tree.fit(distinct, targets, weights, check_input=False)
        unseen = np.bincount(drawn, minlength=len(rows)) == 0
        return tree.tree_, unseen, tree.tree_.predict(distinct)[places, 0] * unseen

    forest, votes, voters = [], np.zeros(len(rows)), np.zeros(len(rows))
    with ThreadPoolExecutor(jobs) as pool:
        for tree, unseen, vote in pool.map(grow, rng.spawn(trees)):
            forest.append(tree)
            votes += vote
            voters += unseen
    return forest, np.divide(votes, voters, out=np.full(len(rows), 0.5), where=voters > 0)

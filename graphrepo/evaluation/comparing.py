"""Paired Wilcoxon signed-rank tests between models.

Five folds are too few to test on, and share most of their training data. So the pairs are drugs, or
diseases under `new-diseases`, each counted once with the mean over its held-out treatments.
"""

from itertools import combinations

import numpy as np
import pandas as pd

COLUMNS = ["model", "other", "metric", "pairs", "difference", "p_value", "p_holm"]


def paired_tests(held_out: pd.DataFrame, unit: str) -> pd.DataFrame:
    """`held_out` has `model`, the `unit` column, and each treatment's `auc` and `aupr`."""
    from scipy.stats import wilcoxon

    means = held_out.groupby(["model", unit])[["auc", "aupr"]].mean()
    rows = []
    for model, other in combinations(held_out["model"].unique(), 2):
        for metric, differences in (means.loc[model] - means.loc[other]).items():
            # Rounding keeps the last bits of a mean from passing for a difference.
            changed = differences.round(12).to_numpy()
            p_value = wilcoxon(changed).pvalue if changed.any() else 1.0
            rows.append((model, other, metric, len(changed), differences.mean(), float(p_value)))
    tests = pd.DataFrame(rows, columns=COLUMNS[:-1])
    return tests.assign(p_holm=tests.groupby("metric")["p_value"].transform(_holm))


def _holm(p_values: pd.Series) -> pd.Series:
    ordered = p_values.sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)

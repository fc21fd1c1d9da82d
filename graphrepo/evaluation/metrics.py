"""Metrics of a ranking, from nothing but each positive's place among the negatives.

Ties never help a model. They count by half in AUC, a tie is passed as a whole in average precision, and
a cut through a tie takes the share that a random order would take on average.
"""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from graphrepo.network import Floats, Positions


class Confusion(NamedTuple):
    hits: float
    false_alarms: float
    positives: float
    negatives: float

    def metrics(self) -> dict[str, float]:
        hits, false_alarms, positives, negatives = self
        called, pairs = hits + false_alarms, positives + negatives
        spread = sqrt(max(called * (pairs - called), 0) * positives * negatives)
        return {
            "precision": hits / called if called else 0.0,
            "recall": hits / positives,
            "accuracy": (hits + negatives - false_alarms) / pairs,
            "mcc": (hits * negatives - false_alarms * positives) / spread if spread else 0.0,
            "f1": 2 * hits / (called + positives),
        }


def count_above(ordered: Floats, scores: Floats) -> Positions:
    """Two rows: how many of the ascending `ordered` exceed each score, and how many equal it."""
    low, high = np.searchsorted(ordered, scores, "left"), np.searchsorted(ordered, scores, "right")
    return np.stack([len(ordered) - high, high - low])


@dataclass(frozen=True)
class Ranking:
    """One or more ranked lists. Each array has an entry per positive; metrics are means over the lists."""

    lists: Positions
    scores: Floats
    above: Positions
    """Negatives of the same list that score higher."""
    tied: Positions
    negatives: Positions
    """All negatives of the same list."""

    @cached_property
    def _among_positives(self) -> tuple[Floats, Floats, Floats]:
        """Positives of the same list that score higher, that score at least as high, and all of them."""
        by_list = pd.Series(self.scores).groupby(self.lists)
        first, last = (by_list.rank(method=end, ascending=False).to_numpy() for end in ("min", "max"))
        return first - 1, last, by_list.transform("size").to_numpy(float)

    @cached_property
    def weights(self) -> Floats:
        """Each positive's part in a mean over lists."""
        return 1 / self._among_positives[2] / len(np.unique(self.lists))

    @property
    def beaten(self) -> Floats:
        """The share of negatives that each positive beats."""
        return 1 - (self.above + self.tied / 2) / self.negatives

    @property
    def precisions(self) -> Floats:
        reached = self._among_positives[1]
        return reached / (reached + self.above + self.tied)

    @property
    def ranks(self) -> Floats:
        start, width = self._ties
        return start + (width + 1) / 2

    @cached_property
    def _ties(self) -> tuple[Floats, Floats]:
        """How many pairs stand before each positive's tie, and how many are in it."""
        before, reached, _ = self._among_positives
        return before + self.above, reached - before + self.tied

    def auc(self) -> float:
        return float(np.average(self.beaten, weights=self.weights))

    def average_precision(self) -> float:
        return float(np.average(self.precisions, weights=self.weights))

    def recall_at(self, tops: Floats | Positions) -> Floats:
        return _ramps(*self._ties, self.weights, tops)

    def rank_curve(self) -> tuple[Floats, Floats]:
        """Mean recall and mean precision of the top 1, 2, … of each list. A list that ends keeps its last."""
        sizes = self._among_positives[2] + self.negatives
        tops = np.arange(1, int(sizes.max()) + 1)
        ended = np.bincount(sizes.astype(int), minlength=len(tops)).cumsum()[: len(tops)]
        last_precisions = np.bincount(sizes.astype(int), 1 / sizes, len(tops)).cumsum()[: len(tops)]
        start, width = self._ties

        def found(worth: Floats | float) -> Floats:
            # Each place in a tie holds an equal part of the positive.
            begins, ends = (
                np.bincount(edge.astype(int), worth / width, len(tops)) for edge in (start, start + width)
            )
            return (begins[: len(tops)] - ends[: len(tops)]).cumsum().cumsum()

        hits = found(1.0)
        return found(self.weights), ((hits - ended) / tops + last_precisions) / len(np.unique(self.lists))

    def curve_aupr(self) -> float:
        """The area under `rank_curve`, as DisDrugPred's paper gives it. It is not average precision."""
        recall, precision = self.rank_curve()
        return float(recall[0] * precision[0] + np.trapezoid(precision, recall))

    def roc(self, false_positive_rates: Floats) -> Floats:
        # A positive that ties with no negative is a step, here as a ramp far narrower than one negative.
        width = np.maximum(self.tied, 1e-3)
        start = np.where(self.tied, self.above, self.above - width)
        found = _ramps(start / self.negatives, width / self.negatives, self.weights, false_positive_rates)
        return np.clip(found, 0, 1)

    def precision_at(self, recalls: Floats) -> Floats:
        """The mean precision at which lists first reach each recall. Its area is the average precision."""
        before, reached, positives = self._among_positives
        heights = self.precisions / (reached - before) * positives * self.weights
        low, high = before / positives, reached / positives
        return np.array(
            [heights[(low < recall) & (recall <= high)].sum() for recall in np.maximum(recalls, 1e-12)]
        )

    def calling_top(self, count: float) -> Confusion:
        """For a single list."""
        positives, negatives = len(self.scores), int(self.negatives[0])
        count = min(count, positives + negatives)
        hits = float(self.recall_at(np.array([count]))[0]) * positives
        return Confusion(hits, count - hits, positives, negatives)

    def best_f1(self) -> tuple[float, Confusion]:
        """For a single list: the score from which calling pairs positive gives the highest F1."""
        hits, false_alarms = self._among_positives[1], self.above + self.tied
        best = np.argmax(hits / (hits + false_alarms + len(hits)))
        found = Confusion(float(hits[best]), int(false_alarms[best]), len(hits), int(self.negatives[0]))
        return float(self.scores[best]), found


def _ramps(start: Floats, width: Floats, heights: Floats, points: Floats | Positions) -> Floats:
    """At each point, the sum of ramps that rise from 0 at `start` to their height at `start + width`."""
    return np.array([heights @ np.clip((point - start) / width, 0, 1) for point in points])

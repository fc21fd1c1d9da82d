"""What a score is worth, measured on rehearsed pairs that the scoring member never saw."""

from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit

from graphrepo.models.ranker.committee import Committee
from graphrepo.models.ranker.rehearsal import Rows
from graphrepo.network import Floats

_MOST_BANDS, _LEAST_HITS = 12, 15


def _logistic(inputs: Floats, rows: Rows) -> Floats:
    """The intercept and slopes of a lightly ridged logistic regression, among all pairs."""
    design, weights = np.column_stack([np.ones(len(inputs)), inputs]), rows.weights
    ridge = np.diag([0, *np.ones(inputs.shape[1])])

    def loss(coefficients: Floats) -> float:
        scores = design @ coefficients
        return (
            weights @ (np.logaddexp(0, scores) - scores * rows.hidden)
            + coefficients @ ridge @ coefficients / 2
        )

    found = np.zeros(design.shape[1])
    found[0] = np.log(rows.hidden.sum() / weights.sum())
    for _ in range(25):
        chances = expit(design @ found)
        gradient = design.T @ (weights * (chances - rows.hidden)) + ridge @ found
        step = np.linalg.solve((design.T * (weights * chances * (1 - chances))) @ design + ridge, gradient)
        if np.abs(step).max() < 1e-4:
            break
        before = loss(found)
        while loss(found - step) > before:
            step /= 2
        found -= step
    return found


class DegreeModel(NamedTuple):
    """What rehearsal teaches about a pair from nothing but its two nodes' numbers of treatments."""

    coefficients: Floats

    @classmethod
    def fit(cls, rows: Rows) -> Self:
        return cls(_logistic(np.hstack([_terms(degrees) for degrees in rows.degrees.T]), rows))

    def odds(self, drug_degrees: Floats, disease_degrees: Floats) -> tuple[Floats, Floats]:
        """Each drug's and each disease's part of the log-odds."""
        found = self.coefficients
        return found[0] + _terms(drug_degrees) @ found[1:3], _terms(disease_degrees) @ found[3:]


def _terms(degrees: Floats) -> Floats:
    return np.column_stack([np.log1p(degrees), degrees == 0])


def gain(committee: Committee, by_degree: DegreeModel, rows: Rows) -> float:
    """How much better the committee fits the rehearsal, in log-likelihood for each hidden treatment."""
    tried = np.isfinite(committee.unseen)
    ours, theirs = (
        rows.weights[tried] @ np.log(np.where(rows.hidden[tried], chances, 1 - chances))
        for chances in (
            committee.chances(committee.unseen[tried]),
            expit(np.add(*by_degree.odds(*rows.degrees[tried].T))),
        )
    )
    return float((ours - theirs) / rows.hidden[tried].sum())


def reliability(committee: Committee, rows: Rows) -> list[dict[str, float]]:
    """Bands of score, lowest first, in each of which the model expects about as many hidden treatments."""
    order = np.argsort(committee.unseen, kind="stable")[: np.isfinite(committee.unseen).sum()]
    scores, weights, hidden = committee.unseen[order], rows.weights[order], rows.hidden[order]
    expected = weights * committee.chances(scores)
    count = int(np.clip(hidden.sum() // _LEAST_HITS, 2, _MOST_BANDS))
    bands = np.minimum(expected.cumsum() / expected.sum() * count, count - 1).astype(int)
    sums = np.column_stack([np.bincount(bands, part) for part in (weights, expected, hidden)])
    return [
        {
            # The score at which the band's own rate is expected, so that the curve passes through it.
            "score": float(np.interp(due / pairs, expected / weights, scores)),
            "expected": float(due / pairs),
            "observed": float(hits / pairs),
            "pairs": round(pairs),
        }
        for pairs, due, hits in sums
        if pairs
    ]


def hit_curve(bands: list[dict[str, float]]) -> Floats:
    """Observed rates, made to rise with the score. It is level above the top band, and falls to 0 below."""
    scores, observed, pairs = (
        np.array([band[key] for band in bands]) for key in ("score", "observed", "pairs")
    )
    rates = isotonic_regression(observed, weights=pairs).x
    # Between bands the rate changes by a factor, as odds do, and not by a sum.
    grid = np.linspace(scores[0] - 10, scores[-1], 400)
    logs = np.log(np.maximum(rates, 0.5 / pairs.sum()))
    return np.stack([grid, np.exp(np.interp(grid, np.r_[grid[0], scores], np.r_[logs[0] - 10, logs]))])

"""Fit each model on each fold's training network, and rank what the fold holds out.

A fit is given that network and a generator made from the seed alone. Whatever must be chosen, a setting
or a threshold, is chosen on splits of that same network.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from graphrepo.errors import InputError
from graphrepo.evaluation.entries import BASELINE, Entry, settings_of
from graphrepo.evaluation.protocols import Protocol, Split, make_splits
from graphrepo.evaluation.scanning import Scan, scan
from graphrepo.models.base import Context, Scorer
from graphrepo.network import Network
from graphrepo.parallel import Workers

THRESHOLDS = ("auto", "inner")


class Fit(NamedTuple):
    """One of an entry's choices in a fold or, with `inner`, in that split of its training network."""

    entry: Entry
    fold: int
    choice: int = 0
    inner: int | None = None


@dataclass(frozen=True)
class Study:
    """What all the models of one evaluation share."""

    network: Network
    protocol: Protocol
    splits: Sequence[Split]
    seed: int = 0
    inner_folds: int = 3
    """How many of the protocol's folds of a training network judge each point of a grid."""
    threshold: str = "auto"
    origin: str = "random"
    """Where the splits come from: `random`, `given` or `external`."""

    def __post_init__(self) -> None:
        if self.threshold not in THRESHOLDS:
            raise InputError(f"The threshold is {' or '.join(THRESHOLDS)}, not {self.threshold!r}.")

    def place(self, fit: Fit) -> tuple[Network, Split]:
        """An inner split divides the fold's training network, so it knows nothing that is held out."""
        split = self.splits[fit.fold]
        if fit.inner is None:
            return self.network, split
        train = split.training(self.network)
        return train, make_splits(train, self.inner_protocol, self.seed + 1)[fit.inner]

    @property
    def inner_protocol(self) -> Protocol:
        """A single given fold says nothing of how to divide the rest."""
        return self.protocol if self.protocol.folds > 1 else self.protocol._replace(folds=5)


@dataclass(frozen=True)
class Outcome:
    fit: Fit
    scan: Scan
    notes: list[str]
    details: dict[str, Any]

    @property
    def chosen(self) -> dict[str, Any]:
        settings = settings_of(self.fit.entry.choices[self.fit.choice])
        return {name: settings[name] for name in self.fit.entry.searched}


def run(study: Study, entries: Sequence[Entry], workers: Workers) -> dict[str, list[Outcome]]:
    """Each entry's outcome in each fold."""
    folds = range(len(study.splits))
    # Fold by fold, so that a model that cannot work on this graph says so early.
    fits = _choose(study, [Fit(entry, fold) for fold in folds for entry in entries], workers)
    outcomes: dict[str, list[Outcome]] = {entry.label: [] for entry in entries}
    # The baseline takes no time, and counted with the rest it would leave cores idle in the last round.
    for quick in (True, False):
        batch = [fit for fit in fits if (fit.entry.label == BASELINE) == quick]
        for outcome in workers.map(run_fit, study, batch, f"Evaluating ({study.protocol.name})"):
            outcomes[outcome.fit.entry.label].append(outcome)
    return outcomes


def run_fit(study: Study, fit: Fit, threads: int) -> Outcome:
    return judge(study, fit, *fitted(study, fit, threads))


def fitted(study: Study, fit: Fit, threads: int) -> tuple[Scorer, Context]:
    network, split = study.place(fit)
    context = Context(np.random.default_rng(study.seed), threads)
    return fit.entry.choices[fit.choice].fit(fit.entry.visible(split.training(network)), context), context


def judge(study: Study, fit: Fit, scorer: Scorer, context: Context) -> Outcome:
    network, split = study.place(fit)
    threshold = None
    if fit.inner is None and (study.threshold == "inner" or study.protocol.name == "balanced"):
        # A model's own threshold is made for as many negatives as positives.
        threshold = context.details.get("threshold") if study.threshold == "auto" else None
        if threshold is None:
            threshold = run_fit(study, fit._replace(inner=0), context.jobs).scan.pooled.best_f1()[0]
    found = scan(scorer, network.treats, split, study.protocol.per, threshold)
    if threshold is None and study.origin != "external" and study.protocol.folds > 1:
        # As many calls as the size of the training data leads one to expect.
        expected = (network.treats.nnz - split.positives.nnz) / (study.protocol.folds - 1)
        found = replace(found, confusion=found.pooled.calling_top(expected))
    return Outcome(fit, found, context.notes, context.details)


def _choose(study: Study, fits: list[Fit], workers: Workers) -> list[Fit]:
    """Narrow each grid to its point of highest inner average precision; the first wins a tie."""
    inner = range(min(study.inner_folds, study.inner_protocol.folds))
    points = [[fit._replace(choice=k) for k in range(len(fit.entry.choices))] for fit in fits]
    trials = [point._replace(inner=k) for grid in points if len(grid) > 1 for point in grid for k in inner]
    scores = iter(list(workers.map(_inner_score, study, trials, "Searching the grid")))
    return [
        max(grid, key=lambda _: sum(next(scores) for _ in inner)) if len(grid) > 1 else grid[0]
        for grid in points
    ]


def _inner_score(study: Study, fit: Fit, threads: int) -> float:
    return run_fit(study, fit, threads).scan.ranking.average_precision()

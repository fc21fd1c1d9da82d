"""The learner: a few small neural networks, each fitted without one part of the rehearsed pairs."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from graphrepo.models.ranker.rehearsal import Rows, Task
from graphrepo.network import Floats, Positions
from graphrepo.parallel import Workers

_UNITS = 64
_BATCH, _POSITIVES = 512, 100
_RATE, _DECAY, _NOISE = 0.01, 0.1, 0.4
_MOST_STEPS, _PASSES = 600, 20


class Member(NamedTuple):
    """One hidden layer of rectified units, beside a linear term."""

    inward: Floats
    biases: Floats
    outward: Floats
    linear: Floats
    levels: Floats
    """An intercept for each task, since hiding whole nodes makes treatments far more common."""

    def score(self, inputs: Floats) -> Floats:
        units = inputs @ self.inward
        units += self.biases
        return np.maximum(units, 0, out=units) @ self.outward + inputs @ self.linear + self.levels[Task.PAIRS]

    def contributions(self, inputs: Floats, reference: Floats) -> Floats:
        """Each input's gradient, integrated exactly from the reference. They sum to the change of score."""
        start, end = reference @ self.inward + self.biases, inputs @ self.inward + self.biases
        active = (np.maximum(start, 0) + np.maximum(end, 0)) / (
            np.abs(start) + np.abs(end) + np.float32(1e-12)
        )
        return (inputs - reference) * (active @ (self.inward * self.outward).T + self.linear)


class Scaling(NamedTuple):
    """Evidence has long tails, so it is compressed before it is standardised."""

    gain: Floats
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, rows: Rows) -> Self:
        gain = 3 / np.maximum(
            np.abs(rows.features[rows.hidden]).mean(axis=0), np.abs(rows.features).mean(axis=0) + 1e-9
        )
        sample = np.arcsinh(rows.features[:: max(len(rows.features) // 20_000, 1)] * gain)
        return cls(gain, sample.mean(axis=0), sample.std(axis=0) + 0.05)

    def __call__(self, features: Floats) -> Floats:
        inputs = features * self.gain
        np.arcsinh(inputs, out=inputs)
        inputs -= self.mean
        inputs /= self.spread
        return inputs


@dataclass(frozen=True)
class Committee:
    scaling: Scaling
    members: list[Member]
    left_out: Positions
    """For each rehearsed row, the member that never saw its pair."""

    @classmethod
    def fit(cls, rows: Rows, size: int, rng: np.random.Generator, jobs: int) -> Self:
        scaling = Scaling.of(rows)
        pairs, inverse = np.unique(rows.pair, return_inverse=True)
        left_out = rng.integers(size, size=len(pairs))[inverse]
        lessons = [
            (np.flatnonzero(left_out != number), child) for number, child in enumerate(rng.spawn(size))
        ]
        scaled = rows._replace(features=scaling(rows.features))
        return cls(scaling, list(Workers(jobs).map(_train, scaled, lessons, "Learning")), left_out)

    def score(self, inputs: Floats) -> Floats:
        return np.mean([member.score(inputs) for member in self.members], axis=0)

    def unseen_scores(self, rows: Rows) -> Floats:
        scores = np.empty(len(self.left_out))
        for number, member in enumerate(self.members):
            unseen = self.left_out == number
            scores[unseen] = member.score(self.scaling(rows.features[unseen]))
        return scores


def _train(rows: Rows, lesson: tuple[Positions, np.random.Generator], _threads: int) -> Member:
    """Adam on the logistic loss. An offset undoes the sampling, so that scores are log-odds among all pairs."""
    seen, rng = lesson
    positives, negatives = seen[rows.hidden[seen]], seen[~rows.hidden[seen]]
    width = rows.features.shape[1]
    steps = int(np.clip(_PASSES * len(positives) // _POSITIVES, 60, _MOST_STEPS))
    oversampling = _POSITIVES / len(positives) * len(negatives) / (_BATCH - _POSITIVES)
    offsets = np.log(oversampling / rows.chance).astype(np.float32)
    levels = np.array([-offsets[rows.task == task].mean() - 2 if task in rows.task else 0 for task in Task])
    start = (
        rng.normal(0, 0.5 / width**0.5, (width, _UNITS)),
        np.zeros(_UNITS),
        rng.normal(0, 0.5 / _UNITS**0.5, _UNITS),
    )
    member = Member(*(part.astype(np.float32) for part in (*start, np.zeros(width), levels)))
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in member]
    labels = np.arange(_BATCH) < _POSITIVES
    noise = rng.standard_normal((8 * _BATCH, width), np.float32) * np.float32(_NOISE)
    batches = np.hstack(
        [rng.choice(positives, (steps, _POSITIVES)), rng.choice(negatives, (steps, _BATCH - _POSITIVES))]
    )
    for step, batch in enumerate(batches, 1):
        inputs = rows.features[batch]
        inputs += noise[rng.integers(len(noise) - _BATCH) :][:_BATCH]
        units = np.maximum(inputs @ member.inward + member.biases, 0)
        scores = (
            units @ member.outward + inputs @ member.linear + member.levels[rows.task[batch]] + offsets[batch]
        )
        errors = (0.5 + 0.5 * np.tanh(scores / 2) - labels) / _BATCH
        inner = np.outer(errors, member.outward) * (units > 0)
        by_task = np.bincount(rows.task[batch], errors, len(Task))
        gradients = inputs.T @ inner, inner.sum(axis=0), errors @ units, errors @ inputs, by_task
        rate = _RATE * min(step / 30, 1.01 - step / steps)
        for part, (first, second), gradient, decay in zip(
            member, moments, gradients, (1, 0, 1, 1, 0), strict=True
        ):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient * gradient - second)
            part -= rate * (first / (np.sqrt(second / (1 - 0.99**step)) + 1e-7) + decay * _DECAY * part)
    return member

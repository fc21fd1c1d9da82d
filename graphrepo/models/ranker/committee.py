"""The learner: a few small neural networks, each fitted without one part of the rehearsed pairs.

An unknown pair may be a treatment that nobody has found, so however strong the evidence, only some pairs
are hidden treatments. A network therefore learns a ceiling for the odds beside its score. Far below the
ceiling a score is the log-odds; near it the odds level off and the score goes on rising.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from graphrepo.models.ranker.rehearsal import Rows
from graphrepo.network import Floats, Positions
from graphrepo.parallel import Workers

_UNITS = 64
_BATCH, _POSITIVES = 256, 64
_RATE, _DECAY, _NOISE = 0.008, 0.2, 0.3
_LEAST_STEPS, _MOST_STEPS = 100, 2000
_GAIN = 1.5
_LEAST_PARTS = 5


class Member(NamedTuple):
    """One hidden layer of rectified units, beside a linear term."""

    inward: Floats
    outward: Floats
    linear: Floats
    biases: Floats
    intercept: Floats
    ceiling: Floats

    def score(self, inputs: Floats) -> Floats:
        units = inputs @ self.inward
        units += self.biases
        return np.maximum(units, 0, out=units) @ self.outward + inputs @ self.linear + self.intercept

    def contributions(self, inputs: Floats, reference: Floats) -> Floats:
        """Each input's gradient, integrated exactly from the reference. They sum to the change of score."""
        start, end = reference @ self.inward + self.biases, inputs @ self.inward + self.biases
        active = (np.maximum(start, 0) + np.maximum(end, 0)) / (np.abs(start) + np.abs(end) + 1e-12)
        return (inputs - reference) * (active @ (self.inward * self.outward).T + self.linear)


class Scaling(NamedTuple):
    """Evidence has long tails, so it is compressed before it is standardised."""

    gain: Floats
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, rows: Rows) -> Self:
        sample = rows.features[:: max(len(rows.features) // 20_000, 1)]
        usual = np.abs(rows.features[rows.hidden]).mean(axis=0) + 0.3 * np.abs(sample).mean(axis=0)
        # A feature that rehearsal never saw above 0 has no learned meaning, and is ignored.
        gain = np.divide(_GAIN, usual, out=np.zeros_like(usual), where=usual > 1e-12)
        sample = np.arcsinh(sample * gain)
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
    unseen: Floats
    """Each rehearsed row's score by the member that never saw its pair; NaN if all saw it."""

    @classmethod
    def fit(cls, rows: Rows, size: int, rng: np.random.Generator, jobs: int) -> Self:
        scaling = Scaling.of(rows)
        inputs = np.ascontiguousarray(scaling(rows.features))
        # Hidden pairs are dealt out first, so that every member has its share of them.
        pairs, inverse = np.unique(rows.pair, return_inverse=True)
        order = np.argsort(rng.random(len(pairs)) - np.isin(pairs, rows.pair[rows.hidden]))
        left_out = (np.argsort(order) % max(size, _LEAST_PARTS))[inverse]
        lessons = [
            (np.flatnonzero(left_out != number), child) for number, child in enumerate(rng.spawn(size))
        ]
        members = list(Workers(jobs).map(_train, rows._replace(features=inputs), lessons, "Learning"))
        unseen = np.full(len(inputs), np.nan)
        for number, member in enumerate(members):
            unseen[left_out == number] = member.score(inputs[left_out == number])
        return cls(scaling, members, unseen)

    def score(self, features: Floats) -> Floats:
        inputs = self.scaling(features)
        return np.mean([member.score(inputs) for member in self.members], axis=0)

    def contributions(self, features: Floats) -> Floats:
        """Against a pair whose every feature is 0."""
        inputs, nothing = self.scaling(features), self.scaling(np.zeros_like(features[:1]))
        return np.mean([member.contributions(inputs, nothing) for member in self.members], axis=0)

    def chances(self, scores: Floats) -> Floats:
        """That a pair with this score is a hidden treatment."""
        odds = np.exp(_capped(scores.astype(float), np.mean([member.ceiling for member in self.members])))
        return odds / (1 + odds)


def _capped(scores: Floats, ceiling: Floats | np.floating) -> Floats:
    return -np.logaddexp(-scores, -ceiling)


def _sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)


def _laid_out(flat: Floats, width: int) -> Member:
    """Views of one array, so that the optimiser updates all of a member at once."""
    inward, *rest = np.split(flat, np.cumsum([width * _UNITS, _UNITS, width, _UNITS, 1]))
    return Member(inward.reshape(width, _UNITS), *rest)


def _train(rows: Rows, lesson: tuple[Positions, np.random.Generator], _threads: int) -> Member:
    """Adam on the logistic loss, with noise on the inputs. An offset undoes the sampling of the pairs."""
    seen, rng = lesson
    positives, negatives = seen[rows.hidden[seen]], seen[~rows.hidden[seen]]
    # The fewer the treatments, the sooner a network learns them by heart.
    steps = int(np.clip(len(np.unique(rows.pair[positives])) ** 1.5 / 50, _LEAST_STEPS, _MOST_STEPS))
    draws = rng.choice(positives, (steps, _POSITIVES)), rng.choice(negatives, (steps, _BATCH - _POSITIVES))
    labels = (np.arange(_BATCH) < _POSITIVES).astype(np.float32)
    oversampling = _POSITIVES / len(positives) * len(negatives) / (_BATCH - _POSITIVES)
    offsets = np.log(oversampling / rows.chance).astype(np.float32)
    width = rows.features.shape[1]
    noise = rng.standard_normal((16 * _BATCH, width), np.float32) * _NOISE

    flat, gradient, first, second = np.zeros((4, (width + 2) * _UNITS + width + 2), np.float32)
    member, slopes = _laid_out(flat, width), _laid_out(gradient, width)
    decayed = flat[: (width + 1) * _UNITS + width]
    member.inward[:] = rng.normal(0, 0.5 / width**0.5, member.inward.shape)
    member.outward[:] = rng.normal(0, 0.5 / _UNITS**0.5, _UNITS)
    member.intercept[:], member.ceiling[:] = -offsets.mean() - 2, -0.7
    shifts = rng.integers(len(noise) - _BATCH, size=steps)
    for step, (batch, shift) in enumerate(zip(np.hstack(draws), shifts, strict=True), 1):
        inputs = rows.features.take(batch, axis=0)
        inputs += noise[shift : shift + _BATCH]
        units = np.maximum(inputs @ member.inward + member.biases, 0)
        scores = units @ member.outward + inputs @ member.linear + member.intercept
        errors = (_sigmoid(_capped(scores, member.ceiling) + offsets[batch]) - labels) / _BATCH
        below = errors * _sigmoid(member.ceiling - scores)
        inner = below[:, None] * member.outward
        inner *= units > 0
        np.matmul(inputs.T, inner, out=slopes.inward)
        slopes.outward[:], slopes.linear[:], slopes.biases[:] = (
            below @ units,
            below @ inputs,
            inner.sum(axis=0),
        )
        slopes.intercept[:], slopes.ceiling[:] = below.sum(), (errors - below).sum()
        rate = _RATE * min(step / 30, 1.01 - step / steps)
        first += 0.1 * (gradient - first)
        second += 0.01 * (gradient * gradient - second)
        decayed *= 1 - rate * _DECAY
        flat -= first * (rate * (1 - 0.99**step) ** 0.5) / (np.sqrt(second) + 1e-7)
    return member

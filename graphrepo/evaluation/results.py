"""An evaluation's table, with everything behind it."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from graphrepo import __version__
from graphrepo.errors import InputError
from graphrepo.evaluation import plots
from graphrepo.evaluation.comparing import paired_tests
from graphrepo.evaluation.entries import Entry
from graphrepo.evaluation.harness import Outcome, Study
from graphrepo.schema import DISEASE
from graphrepo.writing import replacing, write_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CURVE_POINTS = 201


class Evaluation(pd.DataFrame):  # type: ignore[misc]
    """One row per model: means over folds, and `_sd` columns with their standard deviations.

    It is an ordinary DataFrame, and what is cut or computed from it is a plain one.
    """

    _metadata: ClassVar[list[str]] = ["record", "per_fold", "held_out", "outcomes"]

    record: dict[str, Any]
    """Protocol, seed, data fingerprint, version, and each model's settings and notes."""
    per_fold: pd.DataFrame
    """Each model's metrics in each fold, and what a grid chose there."""
    held_out: pd.DataFrame
    """Each held-out treatment's score and rank under each model."""
    outcomes: dict[str, list[Outcome]]

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Paired Wilcoxon tests between every two models."""
        tests = paired_tests(self.held_out, "disease_id" if self.record["per"] == DISEASE else "drug_id")
        return tests.assign(protocol=self.record["protocol"])

    @cached_property
    def curves(self) -> pd.DataFrame:
        """`model, curve, x, y` for `roc`, `precision-recall` and `recall-at-k`, averaged over folds."""
        shares = np.linspace(0, 1, CURVE_POINTS)
        longest = max(
            int(outcome.scan.ranking.negatives.max()) for outcome in next(iter(self.outcomes.values()))
        )
        tops = np.unique(np.geomspace(1, longest, CURVE_POINTS).round())
        curves = (
            ("roc", "roc", shares**2),
            ("precision-recall", "precision_at", shares),
            ("recall-at-k", "recall_at", tops),
        )
        parts = []
        for model, outcomes in self.outcomes.items():
            for curve, method, x in curves:
                y = np.mean([getattr(outcome.scan.ranking, method)(x) for outcome in outcomes], axis=0)
                parts.append(pd.DataFrame({"model": model, "curve": curve, "x": x, "y": y}))
        return pd.concat(parts, ignore_index=True).assign(protocol=self.record["protocol"])

    def plot_roc(self) -> Figure:
        return self._plot("roc", "False positive rate", "True positive rate", "auc")

    def plot_precision_recall(self) -> Figure:
        return self._plot("precision-recall", "Recall", "Precision", "aupr")

    def plot_recall_at_k(self) -> Figure:
        lists = f"each {self.record['per'].lower()}'s list" if self.record["per"] else "all pairs"
        figure = self._plot("recall-at-k", f"k, the top of {lists}", "Recall@k")
        figure.axes[0].set_xscale("log")
        return figure

    def _plot(self, curve: str, x_label: str, y_label: str, metric: str | None = None) -> Figure:
        lines = {}
        for model, points in self.curves[self.curves["curve"] == curve].groupby("model", sort=False):
            label = model
            if metric:
                label += (
                    f" ({metric.upper()} {self.per_fold[metric][self.per_fold['model'] == model].mean():.3f})"
                )
            lines[label] = points.set_index("x")["y"]
        return plots.lines(lines, x_label, y_label, f"Protocol: {self.record['description']}")

    def save(self, folder: str | Path) -> None:
        """Write the tables, the plots, and `evaluation.json`, which holds what a repeat needs."""
        tables = {"metrics": self, "folds": self.per_fold, "tests": self.tests, "held-out": self.held_out}
        figures = {
            "roc": self.plot_roc(),
            "precision-recall": self.plot_precision_recall(),
            "recall-at-k": self.plot_recall_at_k(),
        }
        save_all(Path(folder), {**tables, "curves": self.curves}, figures, "evaluation.json", self.record)


def require_folder(folder: Path) -> None:
    """For use before long work whose results go to `folder`."""
    existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"Cannot save to {folder}: {existing} is not a folder that you can write to.")


def save_all(
    folder: Path, tables: Mapping[str, pd.DataFrame], figures: Mapping[str, Figure], name: str, record: Any
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for title, table in tables.items():
        write_rows(folder / f"{title}.tsv", [table])
    for title, figure in figures.items():
        with replacing(folder / f"{title}.png") as path:
            figure.savefig(path)
    with replacing(folder / name) as path:
        path.write_text(json.dumps(record, indent=1, default=str) + "\n", encoding="utf-8")


def gather(study: Study, outcomes: dict[str, list[Outcome]], tops: Sequence[int] = ()) -> Evaluation:
    """`outcomes` has each row's label, with its outcome in each fold."""
    entries = {label: own[0].fit.entry for label, own in outcomes.items()}
    name = "external" if study.origin == "external" else study.protocol.name
    every = [(label, outcome) for label, own in outcomes.items() for outcome in own]
    per_fold = pd.DataFrame([_fold_row(*one, tops or study.protocol.tops, study) for one in every])
    metrics = per_fold.drop(columns=["fold", "positives", "negatives", "chosen"]).groupby("model", sort=False)
    table = metrics.mean().join(metrics.std().add_suffix("_sd"))
    if any(entry.change for entry in entries.values()):
        table["sensitivity"] = [_sensitivity(entry, table["auc"]) for entry in entries.values()]
    result = Evaluation(table.reset_index().assign(protocol=name, folds=len(study.splits)))
    if not any(entry.searched for entry in entries.values()):
        per_fold = per_fold.drop(columns="chosen")
    result.per_fold = per_fold.assign(protocol=name)
    result.held_out = pd.concat([_held_out(*one, study) for one in every], ignore_index=True).assign(
        protocol=name
    )
    result.outcomes = outcomes
    result.record = {
        "protocol": name,
        "description": describe(study),
        "per": study.protocol.per,
        "seed": study.seed,
        "threshold": study.threshold,
        "inner_folds": study.inner_folds,
        "fingerprint": study.network.fingerprint(),
        "version": __version__,
        "models": {
            label: {
                "settings": entry.settings(),
                "left_out": list(entry.dropped),
                "notes": list(dict.fromkeys(note for one in outcomes[label] for note in one.notes)),
            }
            for label, entry in entries.items()
        },
    }
    return result


def describe(study: Study) -> str:
    protocol, ran, given = study.protocol, len(study.splits), study.origin == "given"
    if study.origin == "external":
        return f"external labels, ranked per {protocol.per.lower()}" if protocol.per else "external labels"
    count = str(ran) if ran == protocol.folds else f"{ran} of {protocol.folds}"
    sampled = f", {protocol.negatives} negatives" if protocol.name == "balanced" and not given else ""
    return f"{protocol.name}, {count} {'given ' if given else ''}folds{sampled}"


def _fold_row(label: str, outcome: Outcome, tops: Sequence[int], study: Study) -> dict[str, Any]:
    ranking, confusion = outcome.scan.ranking, outcome.scan.confusion
    return {
        "model": label,
        "fold": outcome.fit.fold + 1,
        "auc": ranking.auc(),
        "aupr": ranking.average_precision(),
        **({"curve_aupr": ranking.curve_aupr()} if study.protocol.per else {}),
        **{f"recall@{k}": found for k, found in zip(tops, ranking.recall_at(np.array(tops)), strict=True)},
        **(confusion.metrics() if confusion else {}),
        "positives": len(ranking.scores),
        "negatives": int(outcome.scan.pooled.negatives[0]),
        "chosen": " ".join(f"{name}={value}" for name, value in outcome.chosen.items()),
    }


def _held_out(label: str, outcome: Outcome, study: Study) -> pd.DataFrame:
    ranking = outcome.scan.ranking
    return pd.DataFrame(
        {
            "model": label,
            "fold": outcome.fit.fold + 1,
            "drug_id": study.network.drugs[outcome.scan.drugs],
            "disease_id": study.network.diseases[outcome.scan.diseases],
            "score": ranking.scores,
            "rank": ranking.ranks,
            "auc": ranking.beaten,
            "aupr": ranking.precisions,
        }
    )


def _sensitivity(entry: Entry, aucs: pd.Series) -> float:
    """The relative change of AUC over the relative change of the setting."""
    if entry.change is None:
        return np.nan
    base, _, old, new = entry.change
    if not old or not {type(old), type(new)} <= {int, float}:
        return np.nan
    return abs((aucs[entry.label] / aucs[base] - 1) / (new / old - 1))

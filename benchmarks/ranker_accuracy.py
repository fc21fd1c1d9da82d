"""The tables of docs/ranker.md: `python -m benchmarks.ranker_accuracy [accuracy|ablations|hit-rates]`."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import click
import numpy as np
import pandas as pd

import graphrepo
from benchmarks.harness import DATA
from graphrepo import loaders
from graphrepo.evaluation.protocols import PROTOCOLS, make_splits
from graphrepo.models.base import Context
from graphrepo.models.ranker import committee, evidence, model, rehearsal, side
from graphrepo.network import Network
from graphrepo.sources.merge import network_of

# No setting was chosen on the splits of this seed.
SEED = 7
AUTHORS_FOLDS = {"given_folds": DATA / "emp-svd" / "folds"}
LABELS = DATA / "rephetio" / "validation-statuses.tsv.gz"
STUDIES = [
    ("emp-svd", "all-pairs", ["emp-svd"], AUTHORS_FOLDS),
    ("emp-svd", "balanced", ["emp-svd"], AUTHORS_FOLDS),
    ("lrssl", "per-drug", ["disdrugpred"], {}),
    *((name, "fold-negatives", ["mbirw"], {}) for name in ("fdataset", "lrssl")),
    *(
        (name, f"new-{side}", ["mbirw"], {})
        for name in ("fdataset", "lrssl")
        for side in ("drugs", "diseases")
    ),
    *(
        ("hetionet", "all-pairs", [], {"labels": LABELS, "label_column": f"status_{c}"})
        for c in ("drugcentral", "trials")
    ),
]


@cache
def load(name: str) -> Network:
    return network_of(loaders.read(name, [DATA / name]))


def accuracy() -> None:
    for name, protocol, peers, options in STUDIES:
        found = graphrepo.evaluate(["ranker", *peers], protocol, network=load(name), seed=SEED, **options)
        click.echo(f"\n{name}, {options.get('label_column', protocol)}")
        click.echo(
            found.filter(["model", "auc", "aupr", "aupr_sd", "recall@30"]).round(4).to_string(index=False)
        )


def _changing_planes(change):
    whole = evidence.Graph.evidence

    def changed(graph, known):
        found = whole(graph, known)
        return found._replace(planes=change(found.planes))

    return patch.object(evidence.Graph, "evidence", changed)


def ablations() -> None:
    pairs_only = lambda *given: {rehearsal.Task.PAIRS: rehearsal.rounds(*given)[rehearsal.Task.PAIRS]}  # noqa: E731
    variants = {
        "the ranker": nullcontext(),
        "no walks": _changing_planes(lambda planes: [p for p in planes if p.kind != "longer paths"]),
        "no regressions": patch.object(side.Side, "_fit_all", return_value=()),
        "no track records": _changing_planes(lambda planes: [replace(p, tracked=False) for p in planes]),
        "one hidden unit in place of 64": patch.object(committee, "_UNITS", 1),
        "no rehearsal of whole nodes": patch.object(model, "rounds", pairs_only),
        "large": nullcontext(),
    }
    columns = [(name, "all-pairs") for name in ("fdataset", "lrssl", "emp-svd")] + [("fdataset", "new-drugs")]
    for label, change in variants.items():
        chosen = {"settings": {"large": label == "large"}, "seed": SEED, "first": 2}
        with change:
            rows = [graphrepo.evaluate("ranker", p, network=load(n), **chosen).iloc[0] for n, p in columns]
        click.echo(f"| {label} | " + " | ".join(f"{row.auc:.3f} / {row.aupr:.3f}" for row in rows) + " |")


def hit_rates() -> None:
    """The stated rates, against treatments that were held out of the whole fit."""
    parts = []
    for name in ("fdataset", "lrssl", "emp-svd", "hetionet"):
        split = make_splits(load(name), PROTOCOLS["fold-negatives"], SEED)[0]
        train = split.training(load(name))
        scorer = model.Ranker().fit(train, Context(np.random.default_rng(SEED), for_users=True))
        unknown = (train.treats.toarray() == 0).nonzero()
        parts.append(scorer.describe(*unknown).assign(found=split.positives[unknown]))
    pairs = pd.concat(parts, ignore_index=True)
    bands = pairs.groupby(pd.cut(pairs["hit_rate"], [0, 0.001, 0.01, 0.1, 0.3, 1]))
    click.echo(bands.agg(pairs=("found", "size"), stated=("hit_rate", "mean"), found=("found", "mean")))


TABLES = {"accuracy": accuracy, "ablations": ablations, "hit-rates": hit_rates}


@click.command()
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
def main(tables: tuple[str, ...]) -> None:
    for table in tables or TABLES:
        TABLES[table]()


if __name__ == "__main__":
    main()

"""`graphrepo evaluate`."""

from typing import Any

import click

from graphrepo.cli.options import (
    assignments,
    db_option,
    format_option,
    jobs_option,
    scheduler_option,
    seed_option,
    settings_option,
)
from graphrepo.cli.output import print_rows


def value_lists(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, list[str]]:
    # A setting such as emp-svd's paths has commas within one value.
    return {
        name: text.split("/" if "/" in text else ",")
        for name, text in assignments(ctx, param, values).items()
    }


@click.command()
@click.option("--model", metavar="NAME", multiple=True, help="A model; repeat it for more. [default: ranker]")
@click.argument("more", metavar="", nargs=-1)
@click.option(
    "--protocol",
    metavar="NAME",
    default="all-pairs",
    show_default=True,
    help="all-pairs, balanced, per-drug, fold-negatives, new-drugs or new-diseases.",
)
@click.option("--folds", type=int, help="The number of folds. [default: 5; 10 for fold-negatives]")
@click.option("--first", metavar="N", type=click.IntRange(1), help="Run only the first N folds.")
@click.option("--given-folds", metavar="PATH", help="A table of drug, disease and fold, or EMP-SVD's folder.")
@click.option(
    "--labels", metavar="FILE", help="Train on the whole graph, and score these pairs from outside."
)
@click.option("--label-column", metavar="NAME", help="The column of 1 and 0 in --labels, or none.")
@click.option("--encoding", default="utf-8", show_default=True, help="Of the labels or the given folds.")
@click.option(
    "--negatives",
    type=click.Choice(["random", "reliable"]),
    default="random",
    show_default=True,
    help="What balanced samples: any unknown pairs, or those that share no protein.",
)
@settings_option
@click.option(
    "--grid",
    metavar="NAME=A,B",
    multiple=True,
    callback=value_lists,
    help="Choose among these values on splits of each fold's training data.",
)
@click.option(
    "--inner-folds", type=click.IntRange(1), default=3, show_default=True, help="Splits that judge a grid."
)
@click.option(
    "--vary",
    metavar="NAME=A,B",
    multiple=True,
    callback=value_lists,
    help="Add a row for each of these values.",
)
@click.option(
    "--without",
    metavar="INPUT",
    multiple=True,
    help="Add a row without a similarity, edge type or meta-path.",
)
@click.option(
    "--threshold",
    type=click.Choice(["auto", "inner"]),
    default="auto",
    show_default=True,
    help="With inner, precision, recall and F1 use the best threshold of one more fit on training data.",
)
@click.option("--top", metavar="K", type=click.IntRange(1), multiple=True, help="A k of recall@k.")
@click.option(
    "--show",
    type=click.Choice(["metrics", "folds", "tests"]),
    default="metrics",
    show_default=True,
    help="The table to print: means, each fold, or Wilcoxon tests between models.",
)
@click.option("-o", "--output", metavar="FOLDER", help="Save the tables, plots and settings here.")
@seed_option
@jobs_option
@scheduler_option
@format_option
@db_option
def evaluate(
    model: tuple[str, ...], more: tuple[str, ...], show: str, output_format: str, **options: Any
) -> None:
    """Measure models on the same held-out treatments, beside the degree baseline.

    \b
    Examples:
      graphrepo evaluate
      graphrepo evaluate --model ranker emp-svd bnnr -o results
      graphrepo evaluate --model disdrugpred --protocol per-drug --grid rank=10,50
      graphrepo evaluate --model emp-svd --without 2 --vary fraction=0.01,0.1
      graphrepo evaluate --labels approved-since.tsv
    """
    from graphrepo.api.evaluate import evaluate

    names = [name for text in (*model, *more) for name in text.split(",")]
    result = evaluate(names or "ranker", **options)
    rows = result if show == "metrics" else result.per_fold if show == "folds" else result.tests
    if output_format == "table":
        click.echo(f"Protocol: {result.record['description']}; seed {result.record['seed']}.", err=True)
        if show == "metrics":
            # The other spreads would not fit a terminal. Every other format has them.
            rows = result.drop(columns=["folds", *result.filter(like="_sd").columns[2:]])
    print_rows(rows, output_format)

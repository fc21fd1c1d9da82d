"""`graphrepo train`."""

from typing import Any

import click

from graphrepo.cli.options import db_option, jobs_option, scheduler_option, seed_option, settings_option


@click.command()
@click.option(
    "--model", metavar="NAME", default="ranker", show_default=True, help="`graphrepo models` lists them."
)
@seed_option
@click.option(
    "--top",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    help="Candidates to write for each drug and disease.",
)
@click.option(
    "--scores", metavar="FILE", help="Also write every unknown pair's score: .tsv, .csv or .parquet."
)
@settings_option
@jobs_option
@scheduler_option
@db_option
def train(**options: Any) -> None:
    """Fit a model, and write its candidates back as predicted TREATS edges.

    They replace those of the model's last run, and never feed a later one.

    \b
    Examples:
      graphrepo train
      graphrepo train --model emp-svd --set negatives=random --seed 7
      graphrepo train --model disdrugpred --top 50 --scores all.parquet
    """
    from graphrepo.api import train as api

    api.train(**options)

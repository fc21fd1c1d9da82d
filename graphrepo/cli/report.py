"""`graphrepo report`."""

from typing import Any

import click

from graphrepo.cli.options import db_option, jobs_option
from graphrepo.cli.run_options import disease_option, drug_option, model_option, run_option


@click.command()
@click.option("-o", "--output", metavar="FILE", default="report.html", show_default=True, help="The page.")
@drug_option
@disease_option
@click.option(
    "--top",
    type=click.IntRange(1),
    help="How many candidates. [default: 100 for a drug or a disease, else those that the run stored]",
)
@click.option(
    "--folds",
    type=click.IntRange(0, 5),
    default=1,
    show_default=True,
    help="On how many of five folds to measure the model. Each is one more fit; 0 measures nothing.",
)
@model_option
@run_option
@jobs_option
@db_option
def report(**options: Any) -> None:
    """Write one web page of candidates and their evidence, which works offline.

    \b
    Examples:
      graphrepo report -o report.html
      graphrepo report --disease "breast cancer" -o breast-cancer.html
      graphrepo report --drug metformin --model emp-svd --folds 0 -o metformin.html
    """
    from graphrepo.api import report as api

    api.report(**options)

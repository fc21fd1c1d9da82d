"""`graphrepo compare`."""

from typing import Any

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows
from graphrepo.cli.run_options import disease_option, drug_option, rows_output_option


@click.command()
@click.argument("first", required=False)
@click.argument("second", required=False)
@drug_option
@disease_option
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="The length of each list.")
@click.option("--agreed", is_flag=True, help="Show only the candidates that are in both lists.")
@rows_output_option
@db_option
@format_option
def compare(output_format: str, **options: Any) -> None:
    """Put the top candidates of two runs or models side by side.

    FIRST and SECOND are ids of runs, or models for their latest runs. The default is the last two runs.

    \b
    Examples:
      graphrepo compare
      graphrepo compare ranker emp-svd --disease "breast cancer"
      graphrepo compare ranker-1 ranker-3 --top 500 --agreed -o agreed.xlsx
    """
    from graphrepo.api import compare as api

    print_rows(api.compare(**options), output_format)

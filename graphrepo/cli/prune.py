"""`graphrepo prune`."""

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows


@click.command()
@click.argument("runs", metavar="[RUN]...", nargs=-1)
@db_option
@format_option
def prune(runs: tuple[str, ...], db: str | None, output_format: str) -> None:
    """Delete the runs with these ids, or all but each model's latest.

    \b
    Examples:
      graphrepo prune
      graphrepo prune emp-svd-3
    """
    from graphrepo.api import prune as api

    print_rows(api.prune(*runs, db=db), output_format)

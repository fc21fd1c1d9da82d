"""`graphrepo status`."""

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows


@click.command()
@db_option
@format_option
def status(db: str | None, output_format: str) -> None:
    """Show the graph's counts, sources, licences and runs.

    \b
    Example:
      graphrepo status --db bolt://localhost:7687
    """
    from graphrepo.api import status as api

    print_rows(api.status(db=db), output_format)

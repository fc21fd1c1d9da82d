"""`graphrepo remove`."""

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows


@click.command()
@click.argument("source")
@click.option("--dry-run", is_flag=True, help="Report what would go, and write nothing.")
@db_option
@format_option
def remove(source: str, dry_run: bool, db: str | None, output_format: str) -> None:
    """Take one source out of the graph. `graphrepo status` lists them.

    What another source holds too, or someone made by hand, stays.

    \b
    Example:
      graphrepo remove hetionet --dry-run
    """
    from graphrepo.api import load as api

    print_rows(api.remove(source, db=db, dry_run=dry_run), output_format)

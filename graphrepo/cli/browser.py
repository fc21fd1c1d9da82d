"""`graphrepo browser`."""

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows


@click.command()
@click.argument("name", required=False)
@click.option("-o", "--output", metavar="FOLDER", help="Write the favourites and the style sheet here.")
@db_option
@format_option
def browser(name: str | None, output: str | None, db: str | None, output_format: str) -> None:
    """Get saved queries and a style sheet for Neo4j Browser.

    Lists the queries, or prints the one called NAME.

    \b
    Examples:
      graphrepo browser -o browser-files
      graphrepo browser shared-targets
    """
    from graphrepo.api import browser as api

    names = api.browser()["name"].tolist()
    if name is not None and name not in names:
        raise click.BadParameter(f"choose from {', '.join(names)}.", param_hint="NAME")
    rows = api.browser(output, db=db)
    if name is not None:
        click.echo(rows["cypher"][names.index(name)], nl=False)
    else:
        print_rows(rows.drop(columns="cypher") if output_format == "table" else rows, output_format)

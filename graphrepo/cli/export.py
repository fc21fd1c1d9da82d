"""`graphrepo export`."""

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows


@click.command()
@click.argument("layout", type=click.Choice(["tables", "kgx"], case_sensitive=False))
@click.argument("folder", type=click.Path())
@click.option(
    "--as",
    "file_type",
    type=click.Choice(["tsv", "csv", "parquet", "xlsx", "jsonl"], case_sensitive=False),
    default="tsv",
    show_default=True,
    help="The kind of file. KGX comes as tsv or jsonl, and tables as any but jsonl.",
)
@db_option
@format_option
def export(layout: str, folder: str, file_type: str, db: str | None, output_format: str) -> None:
    """Write the graph, without predictions, to a new or empty folder.

    `load tables` reads the tables back whole, so a graph can move between stores.

    \b
    Examples:
      graphrepo export tables my-graph
      graphrepo load tables my-graph --db neo4j://localhost
      graphrepo export kgx my-kgx --as jsonl
    """
    from graphrepo.api import export as api

    print_rows(api.export(layout, folder, file_type=file_type, db=db), output_format)

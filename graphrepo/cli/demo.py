"""`graphrepo demo`."""

import shlex

import click

from graphrepo.cli.options import format_option
from graphrepo.cli.output import print_rows
from graphrepo.cli.predict import readable


@click.command()
@click.option("--db", metavar="TARGET", help="A new store for the example. [default: graphrepo-demo.db]")
@format_option
def demo(db: str | None, output_format: str) -> None:
    """Load a bundled example, train, and show candidates. Works offline.

    \b
    Example:
      graphrepo demo
    """
    from graphrepo.api import demo as api

    rows = api.demo(db=db)
    print_rows(readable(rows) if output_format == "table" else rows, output_format)
    best = shlex.join(rows.loc[0, ["drug_id", "disease_id"]])
    click.echo("\nThese are research hypotheses, not medical advice. Try next:", err=True)
    for command in (f"explain {best}", "predict --drug metformin", "evaluate", "report -o report.html"):
        click.echo(f"  graphrepo {command} --db {shlex.quote(db or api.DEMO_STORE)}", err=True)

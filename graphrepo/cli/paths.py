"""`graphrepo paths`."""

from typing import Any

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows


@click.command()
@click.argument("metapath", required=False)
@click.option("--drug", metavar="DRUG", help="Only the pairs of this drug.")
@click.option("--disease", metavar="DISEASE", help="Only the pairs of this disease.")
@click.option(
    "--damping", type=float, default=0.4, show_default=True, help="How much hubs are damped in dwpc."
)
@click.option(
    "--walks/--no-repeats", default=True, help="Count instances that visit a node twice. [default: walks]"
)
@click.option("--max-length", type=int, default=3, show_default=True, help="The longest meta-path to list.")
@db_option
@format_option
def paths(output_format: str, **options: Any) -> None:
    """List meta-paths, or count one for every pair.

    METAPATH is written as the list shows it, or is 1 to 5 for those of EMP-SVD.

    \b
    Examples:
      graphrepo paths
      graphrepo paths Drug-BINDS-Protein-CAUSES-Disease --disease asthma
      graphrepo paths 3 --no-repeats --format csv
    """
    from graphrepo.api import paths as api

    print_rows(api.paths(**options), output_format)

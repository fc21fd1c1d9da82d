"""`graphrepo query`."""

import json
import sys

import click

from graphrepo.cli.options import assignments, db_option, format_option
from graphrepo.cli.output import print_rows


@click.command()
@click.argument("cypher")
@click.option("--param", metavar="NAME=TEXT", multiple=True, callback=assignments, help="The text of $NAME.")
@click.option(
    "--json-param",
    metavar="NAME=JSON",
    multiple=True,
    callback=assignments,
    help="A number or list for $NAME.",
)
@db_option
@format_option
def query(
    cypher: str, param: dict[str, str], json_param: dict[str, str], db: str | None, output_format: str
) -> None:
    """Run a read-only Cypher query. With - for CYPHER, read it from standard input.

    \b
    Examples:
      graphrepo query "MATCH (d:Drug) RETURN count(d) AS drugs"
      graphrepo query 'MATCH (:Drug {id: $id})-[:BINDS]->(p:Protein) RETURN p.id' --param id=DB00945
    """
    from graphrepo.api import query as api

    try:
        parameters = param | {name: json.loads(text) for name, text in json_param.items()}
    except ValueError as error:
        raise click.BadParameter(f"not JSON: {error}", param_hint="--json-param") from None
    text = sys.stdin.read() if cypher == "-" else cypher
    print_rows(api.query(text, parameters, db=db), output_format)

"""`graphrepo load`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from graphrepo.cli.options import assignments, db_option, format_option
from graphrepo.cli.output import print_rows

Command = TypeVar("Command", bound=Callable[..., Any])


def _filters(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, list[str]]:
    filters: dict[str, list[str]] = {}
    for value in values:
        [(column, wanted)] = assignments(ctx, param, (value,)).items()
        filters.setdefault(column, []).append(wanted)
    return filters


def _pairs(name: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, metavar=metavar, multiple=True, callback=assignments, help=help)


@click.command()
@click.argument("input_format", metavar="FORMAT")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--source", metavar="NAME", help="The source's name. Loading it again replaces it.")
@click.option("--dry-run", is_flag=True, help="Report what would be loaded, and write nothing.")
@click.option("--encoding", metavar="NAME", help="Of text files, such as cp1252 or utf-16. [default: utf-8]")
@click.option("--licence", metavar="TEXT", help="tables, table, evidence: the licence to record.")
@click.option("--citation", metavar="TEXT", help="tables, table, evidence: the citation to record.")
@_pairs("--namespace", "TYPE=NAME", "Your own data: what bare ids are, such as Disease=OMIM.")
@click.option("--as-written", is_flag=True, help="tables, table, evidence: keep padding and suspect ids.")
@click.option("--drug", metavar="COLUMN", help="table, evidence: the column of drug ids.")
@click.option("--disease", metavar="COLUMN", help="table, evidence: the column of disease ids.")
@click.option("--protein", metavar="COLUMN", help="table: the column of protein ids.")
@click.option("--head", metavar="TYPE=COLUMN", help="table: where edges start, for any node type.")
@click.option("--tail", metavar="TYPE=COLUMN", help="table: where edges end, for any node type.")
@click.option("--type", metavar="NAME", help="table: the edges' type. [default: TREATS, BINDS or CAUSES]")
@click.option("--undirected", is_flag=True, help="table: the edges have no direction.")
@_pairs("--names", "TYPE=COLUMN", "table: the column with the names of an end.")
@click.option(
    "--where",
    metavar="COLUMN=VALUE",
    multiple=True,
    callback=_filters,
    help="table, evidence: read only these rows. Repeat a column to allow several values.",
)
@click.option("--name", metavar="NAME", help="evidence: what to call the flag, such as ctd.")
@click.option("--min-score", type=float, help="disgenet, opentargets: the least score to load.")
@click.option("--all-organisms", is_flag=True, help="drugcentral: also read targets that are not human.")
@_pairs("--label", "THEIRS=OURS", "neo4j: the node type of a label, such as Compound=Drug.")
@_pairs("--edge", "THEIRS=OURS", "neo4j: rename an edge type, such as CtD=TREATS; CtD=- leaves it out.")
@click.option("--id-property", metavar="NAME", multiple=True, help="neo4j: holds the id. [default: id]")
@click.option("--name-property", metavar="NAME", multiple=True, help="neo4j: holds the name. [default: name]")
@db_option
@format_option
@click.pass_context
def load(
    ctx: click.Context, /, input_format: str, paths: tuple[str, ...], output_format: str, **options: Any
) -> None:
    """Add data to the graph, all or nothing, and report what was read, merged and left out.

    \b
    FORMAT is one of:
      Your own     tables (a folder), table (one file), evidence, neo4j
      Benchmarks   emp-svd, lrssl, fdataset, hetionet (with no PATH, downloaded), lrssl-extra
      Public data  primekg, kgx, drkg, drugcentral, disgenet, sider, opentargets, repodb, names

    \b
    Examples:
      graphrepo load emp-svd
      graphrepo load tables my-folder --dry-run
      graphrepo load table uses.xlsx --drug "DrugBank ID" --disease OMIM --namespace Disease=OMIM
      graphrepo load table pathways.csv --protein gene --tail Pathway=pathway --type PARTICIPATES_IN
      graphrepo load evidence trials.csv --name trials --drug drug_id --disease condition_id
    """
    from graphrepo.api import load as api

    # Each format has its own defaults, and refuses an option that is not its own.
    default = click.core.ParameterSource.DEFAULT
    given = {name: value for name, value in options.items() if ctx.get_parameter_source(name) != default}
    print_rows(api.load(input_format.lower(), *paths, **given), output_format)

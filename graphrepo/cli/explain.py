"""`graphrepo explain`."""

from typing import Any

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows, printable
from graphrepo.cli.run_options import model_option, run_option
from graphrepo.progress import log


@click.command()
@click.argument("drug")
@click.argument("disease")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many paths.")
@click.option(
    "--part",
    type=click.Choice(["paths", "similar", "shares", "summary", "cypher"]),
    help="Print only this. [default: all as a table; in other formats, the paths]",
)
@model_option
@run_option
@db_option
@format_option
def explain(part: str | None, output_format: str, **options: Any) -> None:
    """Show the score, ranks and evidence of any drug and disease.

    Give each by id, name or synonym.

    \b
    Examples:
      graphrepo explain metformin "breast cancer"
      graphrepo explain DB00331 114480 --top 50 --format json
      graphrepo explain metformin "breast cancer" --part cypher
    """
    import pandas as pd

    from graphrepo.api import explain as api
    from graphrepo.explanation.wording import NO_EVIDENCE

    found = api.explain(**options)
    if part == "cypher":
        click.echo(printable(found.query_text, keep_lines=True))
    elif part is None and output_format == "table":
        click.echo("\n".join(map(printable, found.lines())))
    elif part in (None, "paths"):
        if found.empty:
            log.info(
                NO_EVIDENCE if found.similar.empty else "No short path links the two. Try --part similar."
            )
        paths = found.drop(columns=["cypher", "names"]) if output_format == "table" else found
        if output_format != "json":
            paths = paths.assign(
                **{name: paths[name].map("|".join) for name in {"nodes", "names"} & {*paths}}
            )
        print_rows(paths, output_format)
    else:
        print_rows(
            pd.DataFrame([found.summary]) if part == "summary" else getattr(found, str(part)), output_format
        )

"""`graphrepo reproduce`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from graphrepo.cli.options import db_option, format_option, jobs_option, scheduler_option, seed_option
from graphrepo.cli.output import print_rows, printable

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@click.argument("paper", type=click.Choice(["emp-svd", "disdrugpred"]))
@click.argument("folder", required=False)
@click.option(
    "--part", "parts", metavar="NAME", multiple=True, help="Run only this part; repeat it for more."
)
@click.option("--first", metavar="N", type=click.IntRange(1), help="Run only the first N folds.")
@click.option(
    "--extra",
    metavar="PATH",
    help="Stand-ins for unpublished inputs. emp-svd: a table of drugbank_id and smiles. "
    "disdrugpred: a folder in the format lrssl-extra.",
)
@click.option(
    "-o", "--output", metavar="FOLDER", help="Where tables and plots go. [default: PAPER-reproduced]"
)
@seed_option
@jobs_option
@scheduler_option
@format_option
@db_option
def reproduce(paper: str, folder: str | None, output: str | None, output_format: str, **options: Any) -> None:
    """Make a paper's tables and figures again, ours beside theirs.

    FOLDER holds the authors' files; without it they are downloaded. No store is read or changed.
    A whole paper takes minutes.

    \b
    Parts of emp-svd: meta-paths, negatives, latent-size, competitors, case-studies.
    Parts of disdrugpred: competitors, wilcoxon, recall, inputs, sensitivity,
    convergence, case-studies.

    \b
    Examples:
      graphrepo reproduce emp-svd
      graphrepo reproduce disdrugpred data/lrssl --part competitors --first 1
    """
    from graphrepo.api.reproduce import reproduce

    output = output or f"{paper}-reproduced"
    result = reproduce(paper, folder, output=output, **options)
    if output_format == "table":
        for (part, protocol), rows in result.groupby(["part", "protocol"], sort=False):
            click.echo(f"{part} ({protocol}); the paper's figures are in brackets")
            print_rows(side_by_side(rows), "table")
            click.echo()
        if "case-studies" in result.tables:
            print_rows(result.tables["case-studies"], "table")
    else:
        print_rows(result, output_format)
    click.echo(printable(f"Tables and plots are in {output}."), err=True)


def side_by_side(rows: pd.DataFrame) -> pd.DataFrame:
    ours, paper = (rows[side].map(_written).where(rows[side].notna()) for side in ("ours", "paper"))
    cells = ours.fillna("-") + (" [" + paper + "]").fillna("")
    return cells.set_axis(rows.set_index(["row", "metric"]).index).unstack(sort=False).reset_index()


def _written(value: float) -> str:
    """Metrics have three decimals, as in the papers; counts and p-values keep their own form."""
    return f"{value:.3f}" if 0.001 <= abs(value) < 1 else f"{value:.3g}"

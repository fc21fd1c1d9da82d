"""`graphrepo predict`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows
from graphrepo.cli.run_options import (
    disease_option,
    drug_option,
    model_option,
    rows_output_option,
    run_option,
)

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@drug_option
@disease_option
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="How many candidates.")
@model_option
@run_option
@click.option(
    "--rank-by",
    type=click.Choice(["score", "excess"]),
    default="score",
    show_default=True,
    help="excess: by how far a pair exceeds what degree alone predicts, which moves hub drugs down.",
)
@click.option("--contraindicated", is_flag=True, help="Keep contraindicated pairs in the list.")
@rows_output_option
@db_option
@format_option
def predict(output_format: str, **options: Any) -> None:
    """List candidates for a disease, for a drug, or overall.

    They are research hypotheses, not medical advice.

    \b
    Examples:
      graphrepo predict --disease "breast cancer"
      graphrepo predict --drug DB00321 --top 10 --model emp-svd
      graphrepo predict --rank-by excess --top 500 -o candidates.xlsx
    """
    from graphrepo.api import predict as api

    rows = api.predict(**options)
    print_rows(readable(rows) if output_format == "table" else rows, output_format)


def readable(rows: pd.DataFrame) -> pd.DataFrame:
    """Fewer columns, for a terminal. The run has been named in a note."""
    if "rank_low" in rows:
        spans = rows["rank_low"].astype("str") + "-" + rows["rank_high"].astype("str")
        thin = rows["flags"].where(
            ~rows["thin_evidence"], ("thin evidence; " + rows["flags"]).str.removesuffix("; ")
        )
        rows = rows.assign(rank_low=spans, flags=thin).rename(columns={"rank_low": "rank_range"})
    unused = ["run", "rank_high", "thin_evidence", *([] if (rows["flags"] != "").any() else ["flags"])]
    return rows.drop(columns=unused, errors="ignore")

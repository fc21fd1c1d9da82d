"""Options of the commands that read a run."""

import click

drug_option = click.option("--drug", metavar="DRUG", help="An id, a name or a synonym.")
disease_option = click.option("--disease", metavar="DISEASE", help="An id, a name or a synonym.")
model_option = click.option(
    "--model", metavar="NAME", help="Use this model's latest run. [default: the latest of all]"
)
run_option = click.option("--run", metavar="ID", help="Use this run; `graphrepo status` lists them.")
rows_output_option = click.option(
    "-o", "--output", metavar="FILE", help="Also write the rows to .xlsx, .csv, .tsv or .parquet."
)

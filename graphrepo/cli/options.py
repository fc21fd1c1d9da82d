"""Options that several commands share."""

import click

db_option = click.option(
    "--db",
    metavar="TARGET",
    help="A file for the embedded store, or a neo4j:// or bolt:// address. "
    "[default: $GRAPHREPO_DB, else graphrepo.db]",
)
format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "tsv", "csv", "json"], case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the rows.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), default=0, show_default=True, help="Fixes all randomness."
)
jobs_option = click.option("--jobs", type=click.IntRange(1), help="Cores to use. [default: all]")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")


def assignments(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """The callback of an option that is given as NAME=VALUE, any number of times."""
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"write {value!r} as NAME=VALUE.")
    return dict(value.split("=", 1) for value in values)


settings_option = click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=assignments,
    help="A setting of the model; `graphrepo models` lists them.",
)

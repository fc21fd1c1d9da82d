import click

from graphrepo.cli.options import db_option, format_option
from graphrepo.cli.output import print_rows


@click.command()
@click.argument("name", required=False)
@format_option
@db_option
def models(name: str | None, output_format: str, db: str | None) -> None:
    """List the models, or the settings of the model NAME.

    \b
    Examples:
      graphrepo models
      graphrepo models emp-svd
      graphrepo train --model emp-svd --set negatives=random
    """
    from graphrepo.api.models import list_models

    print_rows(list_models(name), output_format)

"""The command line: parse, call the API, print.

Command modules import nothing heavy at their top, so that `--help` answers at once.
"""

import logging
import os
import sys
from importlib import import_module
from typing import Any

import click

from graphrepo import __version__
from graphrepo.cli.output import printable
from graphrepo.errors import GraphRepoError

# Each is the function of that name in the module of that name.
COMMANDS = (
    "demo",
    "load",
    "status",
    "train",
    "predict",
    "explain",
    "evaluate",
    "compare",
    "report",
    "paths",
    "query",
    "export",
    "browser",
    "reproduce",
    "models",
    "remove",
    "prune",
)


class Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(printable(record.getMessage(), keep_lines=True), err=True)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        log, notes = logging.getLogger("graphrepo"), Notes()
        log.setLevel(logging.INFO)
        log.addHandler(notes)
        try:
            return super().invoke(ctx)
        except GraphRepoError as error:
            raise click.ClickException(printable(str(error), keep_lines=True)) from None
        except BrokenPipeError:
            # The reader, such as `head`, has all that it wants.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except OSError as error:
            raise click.ClickException(printable(str(error))) from None
        except MemoryError:
            raise click.ClickException(
                "Out of memory. Close other programs, or use a smaller graph."
            ) from None
        finally:
            log.removeHandler(notes)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="graphrepo")
def main() -> None:
    """Find existing drugs that may treat a disease. Candidates are research hypotheses, not medical advice.

    \b
    Examples:
      graphrepo demo
      graphrepo load emp-svd
      graphrepo train
      graphrepo predict --disease "breast cancer"
    """

"""Run the benchmarks, and print their figures as Markdown tables."""

import os
import platform
from importlib import import_module
from subprocess import CalledProcessError

import click

from benchmarks.harness import Row

NAMES = (
    "commands",
    "scale",
    "stores",
    "primekg",
    "answers",
    "models",
    "evaluation",
    "ranker",
    "hetmatpy_peer",
    "pykeen_peer",
)


def _seconds(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _line(row: Row) -> str:
    ratio = ""
    if row.baseline_seconds:
        slower = row.seconds / row.baseline_seconds
        ratio = f"{slower:.2f}x as long" if slower > 1 else f"{1 / slower:.1f}x faster"
    theirs = _seconds(row.baseline_seconds) if row.baseline_seconds else ""
    peak = f"{row.peak_mib:,.0f}" if row.peak_mib else ""
    return (
        "| "
        + " | ".join([row.job, _seconds(row.seconds), peak, row.baseline, theirs, ratio, row.note])
        + " |"
    )


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Run these benchmarks, or all. They need the test extra, Java, Maven and the published data sets."""
    click.echo(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    failed = []
    for name in names or NAMES:
        click.echo(
            f"\n## {name}\n\n| job | seconds | peak MiB | beside | seconds | ratio | note |\n{'|---' * 7}|"
        )
        try:
            for row in import_module(f"benchmarks.{name}").run():
                click.echo(_line(row))
        except (ModuleNotFoundError, RuntimeError, CalledProcessError) as error:
            # Usually a peer that is not installed, which should not cost the other benchmarks.
            click.echo(f"{name} failed: {error}", err=True)
            failed.append(name)
    if failed:
        raise click.ClickException(f"Not measured: {', '.join(failed)}.")


main()

"""What the benchmarks share: a row of results, a stopwatch, and a new process whose memory is measured."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("GRAPHREPO_BENCHMARK_DATA", ROOT.parent / "shared" / "data"))


@dataclass(frozen=True)
class Row:
    """Our time for a job, and the time of the floor or peer named in `baseline`."""

    job: str
    seconds: float
    baseline: str = ""
    baseline_seconds: float | None = None
    peak_mib: float | None = None
    note: str = ""


class Usage(NamedTuple):
    seconds: float
    peak_mib: float
    output: str


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The shortest wall time of several."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


# A child inherits its parent's peak, so a small go-between starts and measures the real process.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call([sys.executable, *sys.argv[2:]])
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=file)
sys.exit(status)
"""


def in_new_process(*arguments: object, repeats: int = 1, env: Mapping[str, str] | None = None) -> Usage:
    """Run Python with these arguments, such as `"-m", "graphrepo", "status"` or `"-c", code`."""
    runs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as figures:
            command = [sys.executable, "-S", "-c", _MEASURE, figures.name, *map(str, arguments)]
            done = subprocess.run(
                command, capture_output=True, text=True, cwd=ROOT, env={**os.environ, **(env or {})}
            )
            if done.returncode:
                raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
            seconds, peak = map(float, figures.read().split())
        runs.append(Usage(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout))
    return min(runs)

"""Every command, through the command line and the API, on both stores, on a small and a large data set."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import graphrepo
from benchmarks.harness import DATA, Row, in_new_process, timed
from benchmarks.places import FLOOR, floor, places

# A drug and a disease of each data set.
PAIRS = {"emp-svd": ("DB00321", "114480"), "hetionet": ("DB00945", "DOID:1612")}
COUNT = "MATCH (d:Drug) RETURN count(d)"


def _commands(data: str, out: Path) -> dict[str, tuple[list[object], Callable[..., object]]]:
    drug, disease = PAIRS[data]
    call = partial
    return {
        "train": (["train"], graphrepo.train),
        "train emp-svd": (["train", "--model", "emp-svd"], call(graphrepo.train, "emp-svd")),
        "status": (["status"], graphrepo.status),
        "query": (["query", COUNT], call(graphrepo.query, COUNT)),
        "predict": (
            ["predict", "--disease", disease, "--model", "ranker"],
            call(graphrepo.predict, disease=disease, model="ranker"),
        ),
        "explain": (
            ["explain", drug, disease, "--model", "ranker"],
            call(graphrepo.explain, drug, disease, model="ranker"),
        ),
        "compare": (["compare", "ranker", "emp-svd"], call(graphrepo.compare, "ranker", "emp-svd")),
        "paths": (["paths", "2", "--format", "csv"], call(graphrepo.paths, "2")),
        "evaluate degree": (["evaluate", "--model", "degree"], call(graphrepo.evaluate, "degree")),
        "report": (
            ["report", "-o", out / "report.html", "--disease", disease, "--model", "ranker"],
            call(graphrepo.report, out / "report.html", disease=disease, model="ranker"),
        ),
        "export": (["export", "tables", out / "cli"], call(graphrepo.export, "tables", out / "api")),
    }


def run() -> Iterator[Row]:
    usage = in_new_process("-m", "graphrepo", "--help", repeats=5)
    yield Row(
        "--help", usage.seconds, "import click", in_new_process("-c", "import click", repeats=5).seconds
    )
    with places() as place:
        for data in PAIRS:
            for store in ("embedded", "Neo4j"):
                out = place.folder / "out"
                shutil.rmtree(out, ignore_errors=True)
                out.mkdir()
                in_api = timed(partial(graphrepo.load, data, DATA / data, db=place.empty(store)))
                db = place.empty(store)
                measured = {
                    "load": (in_new_process("-m", "graphrepo", "load", data, DATA / data, "--db", db), in_api)
                }
                for name, (words, function) in _commands(data, out).items():
                    measured[name] = (
                        in_new_process("-m", "graphrepo", *words, "--db", db),
                        timed(partial(function, db=db)),
                    )
                least = floor(db)
                for name, (usage, in_api) in measured.items():
                    yield Row(
                        f"{name}, {data}, {store}",
                        usage.seconds,
                        FLOOR,
                        least,
                        usage.peak_mib,
                        f"API {in_api:.2f} s",
                    )
                for name, words in (("prune", []), ("remove", [data])):
                    usage = in_new_process("-m", "graphrepo", name, *words, "--db", db)
                    yield Row(f"{name}, {data}, {store}", usage.seconds, FLOOR, least, usage.peak_mib)

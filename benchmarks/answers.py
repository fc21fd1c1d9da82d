"""`predict` and `explain` on Hetionet, beside the least that any Python program needs to ask a store."""

from collections.abc import Iterator
from pathlib import Path

import graphrepo
from benchmarks.harness import DATA, Row, in_new_process
from benchmarks.places import FLOOR, floor, places

QUESTIONS = (("predict", "--disease", "breast cancer"), ("explain", "metformin", "breast cancer"))


def answers(store: str, db: str) -> Iterator[Row]:
    # Several repeats, since a new server is slow until it has planned and compiled each query.
    for words in QUESTIONS:
        usage = in_new_process("-m", "graphrepo", *words, "--db", db, repeats=7)
        yield Row(f"{words[0]} on Hetionet, {store}", usage.seconds, FLOOR, floor(db), usage.peak_mib)


def large_report(store: str, db: str, page: Path) -> Row:
    usage = in_new_process("-m", "graphrepo", "report", "--top", 50_000, "--folds", 0, "-o", page, "--db", db)
    job = f"report of 50,000 candidates on Hetionet, --folds 0, {store}"
    return Row(job, usage.seconds, peak_mib=usage.peak_mib, note=f"{page.stat().st_size / 1e6:.1f} MB")


def run() -> list[Row]:
    rows: list[Row] = []
    with places() as where:
        for store in ("embedded", "Neo4j"):
            db = where.empty(store)
            graphrepo.load("hetionet", DATA / "hetionet", db=db)
            graphrepo.train(db=db)
            rows += [*answers(store, db), large_report(store, db, where.folder / "report.html")]
    return rows

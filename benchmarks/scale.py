"""Generated graphs at 1x, 10x and 100x, each step beside the same step on a tenth of the edges."""

from collections.abc import Iterator

import graphrepo
from benchmarks import generated
from benchmarks.harness import Row, in_new_process
from benchmarks.places import places

SCALES = (1, 10, 100)
STEPS = {
    "train emp-svd": ["train", "--model", "emp-svd"],
    "train ranker": ["train"],
    "predict": ["predict", "--disease", "disease7"],
    "explain": ["explain", "drug5", "disease7"],
    "status": ["status"],
}


def run() -> Iterator[Row]:
    with places() as place:
        for scale in SCALES:
            graphrepo.export("tables", place.folder / str(scale), network=generated.network(scale))
        for store in ("embedded", "Neo4j"):
            before: dict[str, float] = {}
            for scale in SCALES:
                db = place.empty(store)
                for name, words in {"load": ["load", "tables", place.folder / str(scale)], **STEPS}.items():
                    usage = in_new_process("-m", "graphrepo", *words, "--db", db)
                    tenth = f"{scale // 10}x" if scale > 1 else ""
                    yield Row(
                        f"{name}, {scale}x, {store}", usage.seconds, tenth, before.get(name), usage.peak_mib
                    )
                    before[name] = usage.seconds

"""A fit of the ranker and all its scores, beside the dense LightGBM prototype that it grew from."""

import json
import sys
import time
from collections.abc import Iterator
from importlib import import_module

import numpy as np

from benchmarks.harness import DATA, Row, in_new_process
from graphrepo import loaders, similarity
from graphrepo.evaluation.protocols import PROTOCOLS, make_splits
from graphrepo.models import build
from graphrepo.models.base import Context
from graphrepo.network import Floats, Network, Profile
from graphrepo.parallel import one_blas_thread
from graphrepo.schema import DISEASE, DRUG
from graphrepo.sources.merge import network_of


def average_precision(scores: Floats, network: Network, train: Network) -> float:
    from sklearn.metrics import average_precision_score

    unknown = train.treats.toarray() == 0
    return float(average_precision_score(network.treats.toarray()[unknown], scores[unknown]))


def first_fold(name: str) -> tuple[Network, Network]:
    """The whole network, and what a model may see of it."""
    network = network_of(loaders.read(name, [DATA / name]))
    return network, make_splits(network, PROTOCOLS["all-pairs"], 0)[0].training(network)


def _prototype(train: Network) -> Floats:
    sketch = import_module("ranker_sketch")
    sides = [
        [
            sketch.cosine(view.matrix.toarray())
            if isinstance(view, Profile)
            else similarity.dense(view, size)
            for view in similarity.resemblances(train, node_type).values()
        ]
        for node_type, size in zip((DRUG, DISEASE), train.treats.shape, strict=True)
    ]
    direct = [(train.binds @ train.causes).toarray()] if train.binds.nnz else []
    return sketch.score_all_pairs(train.treats.toarray(), *sides, direct)


def _measure(name: str, model: str) -> None:
    """On one core, which is all that the prototype uses. Imports and loading are not timed."""
    network, train = first_fold(name)
    sys.path.append(str(DATA.parent / "methods"))
    import_module("ranker_sketch" if model == "prototype" else "graphrepo.models.ranker.model")
    with one_blas_thread():
        start = time.process_time()
        if model == "prototype":
            scores = _prototype(train)
        else:
            scores = build(model).fit(train, Context(np.random.default_rng(0))).score()
        seconds = time.process_time() - start
    print(json.dumps([seconds, average_precision(scores, network, train)]))


def run() -> Iterator[Row]:
    for name in ("fdataset", "lrssl", "emp-svd"):
        ours, theirs = (in_new_process("-m", __name__, name, model) for model in ("ranker", "prototype"))
        (seconds, precision), (their_seconds, their_precision) = (
            json.loads(u.output) for u in (ours, theirs)
        )
        note = f"average precision {precision:.3f} against {their_precision:.3f}; it takes {theirs.peak_mib:,.0f} MiB"
        yield Row(
            f"fit and all scores, {name}, one core", seconds, "prototype", their_seconds, ours.peak_mib, note
        )


if __name__ == "__main__":
    _measure(*sys.argv[1:])

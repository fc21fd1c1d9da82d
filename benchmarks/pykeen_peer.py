"""The ranker beside a PyKEEN embedding model, on the same fold and one core.

PyKEEN is for this benchmark only. GRAPHREPO_PYKEEN_PYTHON names a Python that has it, if this one does not.
The peer gets every edge in both directions, and each node's most similar nodes as further edges. It is
stopped at its best epoch on the test fold, which flatters it.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Row
from benchmarks.ranker import average_precision, first_fold
from graphrepo import similarity
from graphrepo.models import build
from graphrepo.models.base import Context
from graphrepo.network import Network
from graphrepo.schema import DISEASE, DRUG, PROTEIN, TREATS

SIMILAR = 5


def _write_triples(train: Network, path: Path) -> None:
    sizes = {node_type: len(train.nodes[node_type]) for node_type in (DRUG, DISEASE, PROTEIN)}
    first = dict(zip(sizes, np.cumsum([0, *sizes.values()]), strict=False))
    relations = sorted(train.edges, key=lambda relation: relation != TREATS)
    links = [(r.head, r.tail, train.edges[r]) for r in relations if train.edges[r].nnz]
    for side in (DRUG, DISEASE):
        for view in similarity.stored(train, side).values():
            links.append((side, side, similarity.nearest(similarity.dense(view, sizes[side]), SIMILAR)))
    triples = []
    for number, (head, tail, matrix) in enumerate(links):
        heads, tails = (ends + first[side] for ends, side in zip(matrix.nonzero(), (head, tail), strict=True))
        kind = np.full(len(heads), 2 * number)
        triples += [np.column_stack([heads, kind, tails]), np.column_stack([tails, kind + 1, heads])]
    np.savez(path, triples=np.vstack(triples), entities=sum(sizes.values()), shape=train.treats.shape)


def run() -> Iterator[Row]:
    python = os.environ.get("GRAPHREPO_PYKEEN_PYTHON", sys.executable)
    for name in ("fdataset", "emp-svd"):
        network, train = first_fold(name)
        model, start = build("ranker"), time.process_time()
        scores = model.fit(train, Context(np.random.default_rng(0))).score()
        seconds, ours = time.process_time() - start, average_precision(scores, network, train)
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder, "triples.npz"), Path(folder, "scores.npz")
            _write_triples(train, source)
            command = [python, Path(__file__).with_name("pykeen_fit.py"), source, target]
            subprocess.run(command, check=True, env={**os.environ, "PYSTOW_HOME": folder})
            with np.load(target) as found:
                theirs = [average_precision(scores, network, train) for scores in found["scores"]]
                their_seconds = float(found["seconds"][np.argmax(theirs)])
        note = f"average precision {ours:.3f} against {max(theirs):.3f}"
        yield Row(
            f"fit and all scores, {name}, one core", seconds, "PyKEEN's ComplEx", their_seconds, note=note
        )

"""Each model's time and memory, and three of them against their formulas written the plain way."""

import os
import pickle
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

import graphrepo
from benchmarks.harness import DATA, Row, in_new_process, timed
from graphrepo import loaders, similarity
from graphrepo.metapaths import PAPER_PATHS, count
from graphrepo.models import MODELS, build
from graphrepo.models.base import Context
from graphrepo.models.commuting import singular_vectors
from graphrepo.models.negatives import labelled_pairs
from graphrepo.network import Floats, Network
from graphrepo.parallel import one_blas_thread
from graphrepo.schema import DISEASE, DRUG
from graphrepo.sources.merge import network_of
from tests.support import printed

JOBS = os.cpu_count() or 1

_FIT_ALONE = """
import pickle, sys, time
import numpy as np
from graphrepo.models import build
from graphrepo.models.base import Context
network, model = pickle.load(open(sys.argv[2], "rb")), build(sys.argv[1])
start = time.perf_counter()
model.fit(network, Context(np.random.default_rng(0), jobs=int(sys.argv[3]))).score()
print(time.perf_counter() - start)
"""


def _network(name: str) -> Network:
    return network_of(loaders.read(name, [DATA / name]))


def _scores(name: str, network: Network, **settings: Any) -> Floats:
    return build(name, settings).fit(network, Context(np.random.default_rng(0), jobs=JOBS)).score()


def _squares(network: Network, node_type: str) -> list[Floats]:
    size = len(network.nodes[node_type])
    return [similarity.dense(view, size) for view in similarity.stored(network, node_type).values()]


def emp_svd(network: Network) -> Row:
    matrices = network.treats.toarray(), network.binds.toarray(), network.causes.T.toarray()
    return Row(
        "emp-svd: fit, and score all 532,514 pairs",
        timed(lambda: _scores("emp-svd", network)),
        "dense products, full SVD, predict_proba",
        timed(lambda: printed.emp_svd(*matrices, np.random.default_rng(0), JOBS)),
    )


def emp_svd_folds(network: Network) -> Row:
    folds, rng = loaders.function("emp_svd:read_folds")(DATA / "emp-svd"), np.random.default_rng(0)
    tables = []
    for _, pairs in folds.groupby("fold"):
        train = network.hiding(
            network.drugs.get_indexer(pairs["drug"]), network.diseases.get_indexer(pairs["disease"])
        )
        drugs, diseases, labels, _ = labelled_pairs(train.treats, 1, rng)
        for path in PAPER_PATHS:
            left, right = singular_vectors([count(train, path)], 13, rng)
            tables.append((np.hstack([left[drugs], right[diseases]]), labels))
    results = []

    def evaluate() -> None:
        results.append(graphrepo.evaluate("emp-svd", "balanced", network=network, given_folds=folds).iloc[0])

    return Row(
        "emp-svd: evaluate the authors' five folds",
        timed(evaluate),
        "fitting its 25 forests alone, on all cores",
        timed(lambda: [RandomForestClassifier(256, n_jobs=JOBS).fit(*table).n_classes_ for table in tables]),
        note=f"AUC {results[0]['auc']:.3f}, AUPR {results[0]['aupr']:.3f}",
    )


def disdrugpred(network: Network) -> Row:
    def plain() -> None:
        drugs, diseases = _squares(network, DRUG), _squares(network, DISEASE)
        drugs.append(similarity.best_match_average(network.treats, diseases[0]))
        printed.disdrugpred(network.treats.T.toarray(), drugs, diseases, np.random.default_rng(0), 30)

    ours = timed(lambda: _scores("disdrugpred", network, iterations=30))
    return Row(
        "disdrugpred: 30 updates on LRSSL", ours, "the updates as printed", timed(plain), note="one core"
    )


def bnnr(network: Network) -> Row:
    matrices = network.treats.toarray(), *_squares(network, DRUG), *_squares(network, DISEASE)
    ours, plain = timed(lambda: _scores("bnnr", network)), timed(lambda: printed.bnnr(*matrices))
    return Row("bnnr: fit on Fdataset", ours, "the updates as printed", plain, note="one core")


def alone(name: str, data: str, network: Network) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "network"
        file.write_bytes(pickle.dumps(network))
        usage = in_new_process("-c", _FIT_ALONE, name, file, JOBS)
    return Row(f"{name}: fit, and score all pairs of {data}", float(usage.output), peak_mib=usage.peak_mib)


def run() -> list[Row]:
    networks = {name: _network(name) for name in ("emp-svd", "lrssl", "fdataset")}
    rows = [emp_svd(networks["emp-svd"]), emp_svd_folds(networks["emp-svd"])]
    with one_blas_thread():
        rows += [disdrugpred(networks["lrssl"]), bnnr(networks["fdataset"])]
    for name in MODELS:
        data = "emp-svd" if name == "emp-svd" else "lrssl"
        rows.append(alone(name, data, networks[data]))
    return rows

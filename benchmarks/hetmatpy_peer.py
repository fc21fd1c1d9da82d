"""Degree-weighted path counts on Hetionet, beside hetmatpy. `pip install hetmatpy` for this benchmark only."""

import json
import tempfile
from collections.abc import Iterator

import numpy as np
import pandas as pd
from hetmatpy.degree_weight import dwpc
from hetmatpy.hetmat import HetMat, save_matrix
from hetnetpy.readwrite import metagraph_from_writable
from scipy import sparse

from benchmarks.harness import DATA, Row, timed
from graphrepo import loaders, metapaths
from graphrepo.dwpc import path_counts
from graphrepo.sources.merge import network_of

DAMPING = 0.4
FOLDER = DATA / "hetionet"
SAME_PATHS = {
    "CbGaD": "Drug-BINDS-Protein-CAUSES-Disease",
    "CbGiGaD": "Drug-BINDS-Protein-INTERACTS_WITH-Protein-CAUSES-Disease",
    "CbGbCtD": "Drug-BINDS-Protein-BINDS-Drug-TREATS-Disease",
    "CtDtCtD": "Drug-TREATS-Disease-TREATS-Drug-TREATS-Disease",
    "CtDaGaD": "Drug-TREATS-Disease-CAUSES-Protein-CAUSES-Disease",
    "CcSEcCtD": "Drug-HAS_SIDE_EFFECT-SideEffect-HAS_SIDE_EFFECT-Drug-TREATS-Disease",
}


def _hetmat(folder: str) -> HetMat:
    """Built from the published files, past our loader, so that agreement checks that too."""
    hetmat = HetMat(folder, initialize=True)
    hetmat.metagraph = metagraph_from_writable(json.loads((FOLDER / "metagraph.json").read_text()))
    ids = {}
    for kind, nodes in pd.read_csv(FOLDER / "nodes.tsv.gz", sep="\t").groupby("kind"):
        ids[kind] = pd.Index(sorted(nodes["id"]))
        pd.DataFrame({"identifier": ids[kind]}).to_csv(
            hetmat.get_nodes_path(kind), sep="\t", index_label="position"
        )
    for abbreviation, edges in pd.read_csv(FOLDER / "edges.sif.gz", sep="\t").groupby("metaedge"):
        metaedge = hetmat.metagraph.get_metaedge(abbreviation)
        heads, tails = ids[str(metaedge.source)], ids[str(metaedge.target)]
        at = heads.get_indexer(edges["source"]), tails.get_indexer(edges["target"])
        matrix = sparse.csc_matrix((np.ones(len(edges), bool), at), shape=(len(heads), len(tails)))
        save_matrix(matrix + matrix.T if heads is tails else matrix, hetmat.get_edges_path(metaedge, None))
    return hetmat


def run() -> Iterator[Row]:
    network = network_of(loaders.read("hetionet", [FOLDER]))
    with tempfile.TemporaryDirectory() as folder:
        hetmat = _hetmat(folder)
        # hetmatpy reads its matrices from disk on each call. Holding them in memory compares the counting alone.
        held, read = {}, hetmat.metaedge_to_adjacency_matrix

        def from_memory(metaedge, **options):
            key = str(metaedge), str(options)
            if key not in held:
                held[key] = read(metaedge, **options)
            rows, columns, matrix = held[key]
            return rows, columns, matrix.copy()

        hetmat.metaedge_to_adjacency_matrix = from_memory
        totals = np.zeros(2)
        for abbreviation, text in SAME_PATHS.items():
            theirs, ours = hetmat.metagraph.get_metapath(abbreviation), metapaths.parse(network, text)
            expected = sparse.csr_array(dwpc(hetmat, theirs, DAMPING, dense_threshold=0.7)[2]).toarray()
            np.testing.assert_allclose(
                path_counts(network, ours, DAMPING, walks=False).toarray(), expected, atol=1e-12
            )
            times = (
                timed(lambda ours=ours: path_counts(network, ours, DAMPING, walks=False), 5),
                min(
                    timed(lambda path=theirs, cut=cut: dwpc(hetmat, path, DAMPING, dense_threshold=cut), 3)
                    for cut in (0.7, 1)
                ),
            )
            totals += times
            yield Row(abbreviation, times[0], "hetmatpy", times[1], note="equal to 1e-12")
        yield Row("all six", totals[0], "hetmatpy", totals[1])

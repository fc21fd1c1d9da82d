"""The published benchmarks, from a folder and from a server on loopback."""

import gzip
import logging
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from scipy.io import loadmat, savemat
from support.sources import node, pairs, tallied

import graphrepo
from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.network import View
from graphrepo.schema import HAS_SIDE_EFFECT, TREATS
from graphrepo.sources.merge import network_of


def cells(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def test_emp_svd(shared_data):
    folder = shared_data / "emp-svd"
    source = loaders.read("emp-svd", [folder])
    network = network_of(source)
    assert [matrix.nnz for matrix in (network.treats, network.binds, network.causes)] == [1827, 4642, 1365]
    drugs, diseases = (
        [row[0] for row in cells(folder / f"{name}List.txt")[1:]] for name in ("drug", "disease")
    )
    rows, columns = np.loadtxt(folder / "drugDiseaseInteraction.txt").nonzero()
    known = {(drugs[row], diseases[column]) for row, column in zip(rows, columns, strict=True)}
    assert pairs(source, TREATS) == known
    assert node(source, "Disease", "114480")["namespace"] == "OMIM"
    order = np.argsort(diseases)
    expected = np.loadtxt(folder / "diseaseSimilarity.txt")[np.ix_(order, order)]
    np.testing.assert_array_equal(network.similarities[View("Disease", "phenotype")].values, expected)

    folds = loaders.function("emp_svd:read_folds")(folder)
    assert known <= set(zip(folds["drug"], folds["disease"], strict=True))
    assert (len(folds), set(folds["fold"])) == (2 * 1827, {1, 2, 3, 4, 5})


def test_lrssl_and_its_extra_tables(shared_data):
    source = loaders.read("lrssl", [shared_data / "lrssl"])
    network = network_of(source, loaders.read("lrssl-extra", [shared_data / "lrssl-extra"]))
    assert (network.treats.shape, network.treats.nnz) == ((763, 681), 3051)
    assert node(source, "Disease", "D017088")["name"] == "AIDS-Related Opportunistic Infections"
    assert {view.kind for view in network.similarities} == {"go", "semantic"}
    assert network.profiles[View("Drug", "target_domain")].matrix.shape == (763, 1426)
    assert network.edges[HAS_SIDE_EFFECT].nnz == 82184
    assert "DB00513" in network.nodes["Drug"].loc["6-aminocaproic acid", "xrefs"]

    # The profile spells this drug otherwise.
    [row] = [
        row for row in cells(shared_data / "lrssl/drug_pubchem_mat.txt") if row[0] == "ergoloid mesylates"
    ]
    found = network.profiles[View("Drug", "chemical")].matrix[
        [network.drugs.get_loc("ergoloid mesylates, usp")]
    ]
    assert found.toarray()[0].tolist() == list(map(float, row[1:]))


def test_fdataset(shared_data):
    source = loaders.read("fdataset", [shared_data / "fdataset"])
    file = loadmat(shared_data / "fdataset/Fdataset.mat", squeeze_me=True)
    ends = zip(*file["didr"].nonzero(), strict=True)
    assert pairs(source, TREATS) == {
        (file["Wrname"][drug], file["Wdname"][disease][1:]) for disease, drug in ends
    }
    assert set(source.nodes["Disease"]["namespace"]) == {"OMIM"}
    assert {view.kind: len(found.nodes) for view, found in source.similarities.items()} == {
        "chemical": 593,
        "phenotype": 313,
    }


@pytest.mark.parametrize(
    ("name", "file", "kept", "message"),
    [
        ("emp-svd", "drugDiseaseInteraction.txt", 898 * 600, "has 600 rows.*cut short"),
        ("emp-svd", "drugDiseaseInteraction.txt", 898 * 600 + 99, r"Interaction.txt:601: .*cut short"),
        ("emp-svd", "diseaseList.txt", None, "holds no diseaseList.txt"),
        ("lrssl", "drug_dis_mat.txt", 500_000, "cut short"),
        ("fdataset", "Fdataset.mat", 500_000, "cut short"),
    ],
)
def test_a_missing_or_truncated_file_is_refused(shared_data, tmp_path, name, file, kept, message):
    for path in (shared_data / name).glob("*.*"):
        if path.name != file:
            shutil.copyfile(path, tmp_path / path.name)
        elif kept:
            (tmp_path / file).write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=message):
        loaders.read(name, [tmp_path])


def test_a_matrix_of_the_wrong_shape_is_refused(tmp_path):
    ids = {"Wrname": np.array(["a", "b"], object), "Wdname": np.array(["x", "y", "z"], object)}
    savemat(tmp_path / "own.mat", {"didr": np.ones((2, 3)), "drug": np.eye(2), "disease": np.eye(3), **ids})
    with pytest.raises(InputError, match=r"didr has the shape \(2, 3\)"):
        loaders.read("fdataset", [tmp_path / "own.mat"])


def test_another_benchmark_in_fdatasets_format_does_not_replace_it(tmp_path, embedded_db):
    for name in ("Fdataset", "Cdataset"):
        ids = {"Wrname": np.array([name], object), "Wdname": np.array(["x"], object)}
        savemat(tmp_path / f"{name}.mat", {"didr": 1, "drug": 1, "disease": 1, **ids})
        graphrepo.load("fdataset", tmp_path / f"{name}.mat", db=embedded_db)
    assert graphrepo.read_network(db=embedded_db).drugs.tolist() == ["Cdataset", "Fdataset"]


@pytest.fixture
def mirror(shared_data, tmp_path, monkeypatch):
    """The files that a server on loopback offers, by name, and the paths that it has been asked for."""
    served = {
        path.name: path.read_bytes()
        for name in ("emp-svd", "lrssl", "fdataset")
        for path in (shared_data / name).rglob("*.*")
    }
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            content = served.get(self.path.rpartition("/")[2])
            self.send_response(200 if content else 404)
            self.end_headers()
            self.wfile.write(content or b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("GRAPHREPO_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GRAPHREPO_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served, asked
        server.shutdown()


def test_a_download_comes_with_names_and_its_citation(shared_data, mirror, caplog):
    served, asked = mirror
    served["drugbank_vocabulary.csv"] = gzip.decompress(
        (shared_data / "names/drugbank_vocabulary.csv.gz").read_bytes()
    )
    served["xrefs-slim.tsv"] = (shared_data / "names/do_slim_xrefs.tsv").read_bytes()
    served["mondo_exactmatch_omim.sssom.tsv"] = (
        b"# license: CC BY 4.0\nsubject_id\tsubject_label\tpredicate_id\tobject_id\n"
        b"MONDO:0016419\thereditary breast carcinoma\tskos:exactMatch\tOMIM:114480\n"
    )
    with caplog.at_level(logging.INFO, "graphrepo"):
        network = network_of(loaders.read("emp-svd"))
    assert "Wu G, Liu J, Yue X" in caplog.text
    assert "/wgs666/EMP-SVD/176425a4d81dbbabd76a9551eaf5c0a08ec8876f/data/drugList.txt" in asked
    assert (network.treats.shape, network.treats.nnz) == ((1186, 449), 1827)
    assert (network.nodes["Drug"]["name"] != "").sum() >= 1180
    disease = network.nodes["Disease"].loc["114480"]
    assert disease["name"] == "hereditary breast carcinoma"
    assert "breast cancer" in disease["synonyms"]
    assert len(loaders.function("emp_svd:read_folds")()) == 2 * 1827


def test_files_are_downloaded_once(mirror):
    for _ in range(2):
        assert loaders.read("lrssl").edges[TREATS].nnz == 3051
    assert len(mirror[1]) == 5


def test_a_download_with_another_hash_is_discarded(mirror):
    served, _ = mirror
    published = served.pop("Fdataset.mat")
    with pytest.raises(InputError, match="HTTP 404"):
        loaders.read("fdataset")
    served["Fdataset.mat"] = published[:-1]
    with pytest.raises(InputError, match="its hash differs"):
        loaders.read("fdataset")
    served["Fdataset.mat"] = published
    source = loaders.read("fdataset")
    assert source.edges[TREATS].nnz == 1933
    assert tallied(source, "left out", "could not be downloaded") == 3

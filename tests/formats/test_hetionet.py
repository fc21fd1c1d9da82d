import csv
import gzip
import hashlib
import threading
from collections import Counter
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.sources import all_pairs, node, pairs, tallied, written

import graphrepo
from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.loaders import hetionet
from graphrepo.schema import CAUSES, DISEASE, DRUG, PALLIATES, PROTEIN, TREATS

# Written out here, so that a wrong entry in the loader's table cannot pass.
NAMES = {
    "AdG": "Anatomy-DOWNREGULATES-Protein",
    "AeG": "Anatomy-EXPRESSES-Protein",
    "AuG": "Anatomy-UPREGULATES-Protein",
    "CbG": "Drug-BINDS-Protein",
    "CcSE": "Drug-HAS_SIDE_EFFECT-SideEffect",
    "CdG": "Drug-DOWNREGULATES-Protein",
    "CpD": "Drug-PALLIATES-Disease",
    "CrC": "Drug-RESEMBLES-Drug",
    "CtD": "Drug-TREATS-Disease",
    "CuG": "Drug-UPREGULATES-Protein",
    "DaG": "Protein-CAUSES-Disease",
    "DdG": "Disease-DOWNREGULATES-Protein",
    "DlA": "Disease-LOCALIZES_TO-Anatomy",
    "DpS": "Disease-PRESENTS-Symptom",
    "DrD": "Disease-RESEMBLES-Disease",
    "DuG": "Disease-UPREGULATES-Protein",
    "GcG": "Protein-COVARIES_WITH-Protein",
    "GiG": "Protein-INTERACTS_WITH-Protein",
    "GpBP": "Protein-PARTICIPATES_IN-BiologicalProcess",
    "GpCC": "Protein-PARTICIPATES_IN-CellularComponent",
    "GpMF": "Protein-PARTICIPATES_IN-MolecularFunction",
    "GpPW": "Protein-PARTICIPATES_IN-Pathway",
    "Gr>G": "Protein-REGULATES-Protein",
    "PCiC": "Drug-IN_CLASS-DrugClass",
}
ABSENT = {"CrC", "CuG", "CdG", "AeG", "GcG", "Gr>G", "GpBP", "GpCC", "GpMF"}


def published_counts(folder):
    with (folder / "metaedges.tsv").open() as file:
        return {row["abbreviation"]: int(row["edges"]) for row in csv.DictReader(file, delimiter="\t")}


def test_each_edge_type_has_its_published_count_in_the_store(shared_data, db):
    graphrepo.load("hetionet", shared_data / "hetionet", db=db)
    for metaedge, count in published_counts(shared_data / "hetionet").items():
        if metaedge not in ABSENT:
            head, edge, tail = NAMES[metaedge].split("-")
            found = graphrepo.query(f"MATCH (:{head})-[r:{edge}]->(:{tail}) RETURN count(r) AS n", db=db)
            assert found["n"][0] == count, metaedge
    both = "MATCH (a:Drug {id: 'DB00945'}), (b:Disease {id: 'DOID:1612'}) RETURN a.name AS a, b.name AS b"
    assert graphrepo.query(both, db=db).to_numpy().tolist() == [["Acetylsalicylic acid", "breast cancer"]]


def test_all_24_edge_types_of_the_authors_sample(shared_data):
    files = [shared_data / "hetionet" / name for name in ("edges-5k.sif.gz", "nodes.tsv.gz")]
    source = loaders.read("hetionet", files)
    with gzip.open(files[0], "rt") as file:
        expected = Counter(NAMES[row["metaedge"]] for row in csv.DictReader(file, delimiter="\t"))
    assert len(expected) == 24
    assert {str(relation): edges.nnz for relation, edges in source.edges.items()} == expected
    assert sum(map(len, source.nodes.values())) == 47_031
    assert node(source, DISEASE, "DOID:0050425")["name"] == "restless legs syndrome"
    assert node(source, PROTEIN, "10801")["name"] == "SEPT9"
    assert node(source, PROTEIN, "10801")["namespace"] == "Entrez"


def test_the_pinned_hash_is_that_of_the_published_node_file(shared_data):
    content = gzip.decompress((shared_data / "hetionet" / "nodes.tsv.gz").read_bytes())
    assert hetionet.REMOTES[0].files[hetionet.NODES] == hashlib.sha256(content).hexdigest()


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "site" / "/".join(hetionet.REPOSITORY)
    written(
        root / hetionet.NODES,
        "id ; name ; kind",
        "Compound::DB1 ; NA ; Compound",
        "Disease::DOID:1 ; x ; Disease",
    )
    edges = written(
        root / hetionet.EDGES,
        "source ; metaedge ; target",
        "Compound::DB1 ; CtD ; Disease::DOID:1",
        "Compound::DB1 ; CpD ; Disease::DOID:2",
        "Disease::DOID:1 ; DaG ; Gene::7",
    )
    edges.with_name(f"{edges.name}.gz").write_bytes(gzip.compress(edges.read_bytes()))
    edges.unlink()
    return root


def test_the_repository_layout(checkout):
    source = loaders.read("hetionet", [checkout])
    assert pairs(source, TREATS) == {("DB1", "DOID:1")}
    assert pairs(source, PALLIATES) == {("DB1", "DOID:2")}
    assert pairs(source, CAUSES) == {("7", "DOID:1")}
    assert node(source, DRUG, "DB1")["name"] == "NA"
    assert node(source, PROTEIN, "7")["namespace"] == "Entrez"
    assert tallied(source, "created", "node file lacks") == 2
    assert all_pairs(loaders.read("hetionet", [checkout / "hetnet" / "tsv"])) == all_pairs(source)


def test_a_git_lfs_pointer_is_named_as_such(checkout):
    (checkout / f"{hetionet.EDGES}.gz").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(InputError, match="Git LFS pointer"):
        loaders.read("hetionet", [checkout])


def test_download(checkout, tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("GRAPHREPO_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GRAPHREPO_CACHE", str(tmp_path / "cache"))
        try:
            with pytest.raises(InputError, match="hash differs"):
                loaders.read("hetionet")
            remotes = [
                replace(remote, files={path: hashlib.sha256((checkout / path).read_bytes()).hexdigest()})
                for remote in hetionet.REMOTES
                for path in remote.files
            ]
            monkeypatch.setattr(hetionet, "REMOTES", remotes)
            assert pairs(loaders.read("hetionet"), TREATS) == {("DB1", "DOID:1")}
        finally:
            server.shutdown()

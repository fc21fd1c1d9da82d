import csv
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support.sources import written

import graphrepo
from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.network import Profile, View
from graphrepo.schema import BINDS, CAUSES, INTERACTS, SEPARATOR, TREATS, Relation
from graphrepo.sources.merge import network_of
from graphrepo.sources.source import SourceBuilder

ODD = [
    *(
        "NA",
        "nan",
        "None",
        "007",
        "1e5",
        "1.10",
        "114480.0",
        "#N/A",
        "Total",
        "id",
        "drug",
        "disease",
        "name",
    ),
    *(" a", "a ", " ", "a\tb", "a\r\nb", '"', '"a" b', "a,b;c", "a|b", "\\t", "&#9;", "_x0041_", "\ufeffa"),
    *("=1+1", "'=1+1", "'", "@a", "-(a)", "{=1}", "<r>a</r>", "Unnamed: 0", "#", "β", "Id ", "feature"),
]
texts = st.sampled_from(ODD) | st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0\x1f"), min_size=1, max_size=5
)


def odd_network(words):
    """Every word is an id of each type, a name, a synonym and a feature."""
    builder, turned, size = SourceBuilder(), words[1:] + words[:1], len(words)
    rng = np.random.default_rng(size)
    builder.add_nodes("Drug", words, name=turned, synonyms=[SEPARATOR.join([word, "x"]) for word in words])
    builder.add_nodes("Disease", words, namespace="OMIM", xrefs=[f"UMLS:C{n}" for n in range(size)])
    others = Relation("Drug", "FLAG_CTD", "Disease"), Relation("RNA", "acts_on", "RNA")
    for relation in (TREATS, BINDS, CAUSES, INTERACTS, *others):
        builder.add_edges(relation, words, turned)
    builder.add_edges(TREATS, words, words)
    values = rng.normal(size=(size, size)) * 10.0 ** rng.integers(-30, 30, (size, size))
    builder.add_similarity(View("Drug", "Odd-wang (a/b.c)"), pd.DataFrame(values, words, words))
    weights = np.triu(rng.random((size, size)), 1)
    builder.add_profile(View("RNA", "x"), words, Profile(csr_array(weights), pd.Index(turned), "wang"))
    return network_of(builder.finish())


def assert_same(found, expected):
    assert found.fingerprint() == expected.fingerprint()
    for node_type, nodes in expected.nodes.items():
        assert found.nodes[node_type][nodes.columns].to_dict() == nodes.to_dict()
    assert found.edges.keys() == expected.edges.keys()
    assert not any((found.edges[relation] != matrix).nnz for relation, matrix in expected.edges.items())
    for view, profile in expected.profiles.items():
        assert list(found.profiles[view].features) == list(profile.features)


@pytest.mark.parametrize("file_type", ["tsv", "csv", "parquet", "xlsx"])
@settings(max_examples=4)
@given(words=st.lists(texts, min_size=2, max_size=8, unique=True))
@example(words=ODD)
def test_tables_come_back_whole(tmp_path, file_type, words):
    network, folder = odd_network(words), tempfile.mkdtemp(dir=tmp_path)
    graphrepo.export("tables", folder, file_type=file_type, network=network)
    assert_same(network_of(loaders.read("tables", [folder])), network)


@settings(max_examples=1)
@given(words=st.lists(texts, min_size=2, max_size=8, unique=True))
@example(words=ODD)
def test_odd_ids_and_names_pass_through_a_store(tmp_path, db, words):
    network, before, after = odd_network(words), *(tempfile.mkdtemp(dir=tmp_path) for _ in range(2))
    graphrepo.export("tables", before, network=network)
    graphrepo.load("tables", before, db=db, source="odd")
    graphrepo.export("tables", after, file_type="parquet", db=db)
    assert_same(network_of(loaders.read("tables", [after])), network)


def test_a_graph_moves_with_its_terms_and_without_its_predictions(tmp_path, db, cli):
    uses = written(
        tmp_path / "uses.tsv", "A ; B ; C", "a ; 1 ; yes", "b ; 1 ; yes", "b ; 2 ; yes", "c ; 3 ; no"
    )
    options = "--drug", "A", "--disease", "B", "--where", "C=yes", "--namespace", "Disease=OMIM"
    first = tmp_path / "first.db"
    assert (
        cli("load", "table", uses, *options, "--licence", "CC0", "--citation", "Me", "--db", first).exit_code
        == 0
    )
    graphrepo.train(model="degree", db=first)
    assert len(graphrepo.predict(drug="a", db=first)) == 1
    listed = cli("export", "tables", tmp_path / "out", "--db", first, "--format", "csv")
    assert "treats.tsv,3" in listed.stdout
    assert cli("load", "tables", tmp_path / "out", "--db", db).exit_code == 0
    assert_same(graphrepo.read_network(db=db), graphrepo.read_network(db=first))
    graphrepo.export("tables", tmp_path / "again", db=db)
    [source] = json.loads((tmp_path / "again/graphrepo.json").read_text())["sources"]
    assert (source["licence"], source["citation"]) == ("CC0", "Me")


def test_a_bad_row_stops_the_command_and_stores_nothing(tmp_path, embedded_db, cli):
    graphrepo.load("tables", written(tmp_path / "drugs.tsv", "id", "a"), db=embedded_db)
    written(tmp_path / "more/binds.tsv", "drug ; protein", "b ; p")
    written(tmp_path / "more/treats.tsv", "drug ; disease", "b ; x", "c ;")
    result = cli("load", "tables", tmp_path / "more", "--db", embedded_db)
    assert (result.exit_code, "treats.tsv:3" in result.stderr) == (1, True)
    assert list(graphrepo.read_network(db=embedded_db).drugs) == ["a"]


@pytest.mark.parametrize(("layout", "quoting"), [("tables", csv.QUOTE_MINIMAL), ("kgx", csv.QUOTE_NONE)])
def test_no_cell_is_a_formula_and_no_row_is_split(tmp_path, layout, quoting):
    listed = graphrepo.export(layout, tmp_path, network=odd_network(ODD))
    for name, count in listed.itertuples(index=False):
        lines = (tmp_path / name).read_text(encoding="utf-8").splitlines()
        rows = list(csv.reader(lines, delimiter="\t", quoting=quoting))
        assert (len(lines), len(set(map(len, rows)))) == (count + 1, 1)
        assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "@", "-("))]


@pytest.mark.parametrize("file_type", ["tsv", "jsonl"])
def test_kgx_is_read_back(tmp_path, file_type):
    written(tmp_path / "drugs.tsv", "id ; name ; synonyms ; xrefs", 'DB00945 ; 5" ASA ; a|b ; ChEBI:15365')
    written(tmp_path / "treats.tsv", "drug ; disease", "DB00945 ; 114480")
    written(tmp_path / "binds.tsv", "drug ; protein", "DB00945 ; x", "x ; x")
    written(tmp_path / "causes.tsv", "protein ; disease", "x ; 114480")
    written(tmp_path / "contraindications.tsv", "drug ; disease", "x ; 114480")
    written(tmp_path / "interactions.tsv", "head ; tail", "x ; y")
    network = network_of(loaders.read("tables", [tmp_path], namespace={"Disease": "OMIM"}))
    graphrepo.export("kgx", tmp_path / "kgx", file_type=file_type, network=network)
    back = network_of(loaders.read("kgx", [tmp_path / "kgx"]))
    assert [list(nodes.index) for nodes in back.nodes.values()] == [
        ["DRUGBANK:DB00945", "x"],
        ["Protein:x", "y"],
        ["OMIM:114480"],
    ]
    assert {r: m.toarray().tolist() for r, m in back.edges.items()} == {
        r: m.toarray().tolist() for r, m in network.edges.items()
    }
    aspirin = back.nodes["Drug"].iloc[0]
    assert (aspirin["name"], aspirin["synonyms"], aspirin["xrefs"]) == (
        '5" ASA',
        f"a{SEPARATOR}b",
        "CHEBI:15365",
    )


def test_nodes_that_share_an_ambiguous_cross_reference_stay_apart(tmp_path):
    drugs = {"id": ["a", "DB00001"], "xrefs": ["DrugBank:DB00002|UNII:1|ChEBI:7", "UNII:1"]}
    network = graphrepo.from_frames(drugs=pd.DataFrame(drugs).assign(xrefs=""))
    network.nodes["Drug"].loc[drugs["id"], "xrefs"] = [
        xrefs.replace("|", SEPARATOR) for xrefs in drugs["xrefs"]
    ]
    graphrepo.export("tables", tmp_path, network=network)
    back = network_of(loaders.read("tables", [tmp_path]))
    assert back.nodes["Drug"]["xrefs"].to_dict() == {
        "DB00001": "",
        "a": f"ChEBI:7{SEPARATOR}DrugBank:DB00002",
    }


def test_an_export_overwrites_nothing_and_leaves_nothing_half_written(tmp_path):
    network = graphrepo.from_frames(diseases=pd.DataFrame({"id": ["a"], "name": ["x" * 40_000]}))
    with pytest.raises(InputError, match="32,767 characters"):
        graphrepo.export("tables", tmp_path / "out", file_type="xlsx", network=network)
    assert not list(tmp_path.iterdir())
    written(tmp_path / "diseases.tsv", "mine")
    with pytest.raises(InputError, match="not an empty folder"):
        graphrepo.export("tables", tmp_path, network=network)


def test_an_export_that_is_cut_short_or_newer_is_refused(tmp_path):
    graphrepo.export("tables", tmp_path, network=odd_network(["first", "second"]))
    treats = Path(tmp_path, "treats.tsv")
    treats.write_bytes(treats.read_bytes()[:-3])
    with pytest.raises(InputError, match="cut short"):
        loaders.read("tables", [tmp_path])
    (tmp_path / "graphrepo.json").write_text(json.dumps({"version": 99}))
    with pytest.raises(InputError, match="newer graphrepo"):
        loaders.read("tables", [tmp_path])

import pytest

from graphrepo.errors import InputError
from graphrepo.schema import CONTRAINDICATED, DISEASE, INTERACTS, SEPARATOR, TREATS, Relation
from graphrepo.sources.identifiers import identify
from graphrepo.sources.merge import join_all, network_of
from graphrepo.sources.source import SourceBuilder
from graphrepo.sources.summary import joining_tallies


def diseases(ids, drug=None, **columns):
    builder = SourceBuilder()
    builder.add_nodes(DISEASE, ids, **columns)
    if drug:
        builder.add_edges(TREATS, [drug] * len(ids), ids)
    return builder.finish()


def report(*sources):
    named = dict(zip("abc", sources, strict=False))
    joined = join_all({name: source.nodes for name, source in named.items()})
    return {
        t.outcome: t for t in joining_tallies([*named][-1], sources[-1], joined) if t.what.startswith(DISEASE)
    }


@pytest.mark.parametrize(
    ("spellings", "key"),
    [
        (
            [("DB00945",), ("DRUGBANK:DB00945",), ("Compound::DB00945",), ("DB00945", "drugbank")],
            "DrugBank:DB00945",
        ),
        ([("MONDO_0007254",), ("mondo:7254",), ("7254", "MONDO")], "Mondo:0007254"),
        ([("Disease::MESH:D001943",), ("D001943", "MSH")], "MeSH:D001943"),
        ([("0050425",)], "0050425"),
        ([("go_fast",)], "go_fast"),
    ],
)
def test_spellings_of_one_id_share_a_key(spellings, key):
    assert {identify(*spelling)[1] for spelling in spellings} == {key}


def test_equal_numbers_of_different_namespaces_are_different_nodes():
    network = network_of(
        diseases(["8233"], "a", namespace="OMIM"), diseases(["8233"], "b", namespace="Orphanet")
    )
    assert network.diseases.tolist() == ["8233", "Orphanet:8233"]
    assert network.treats.toarray().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_an_id_with_no_namespace_joins_the_node_written_the_same(order):
    network = network_of(*[diseases(["114480"], "a", namespace="OMIM"), diseases(["114480"], "b")][order])
    assert network.nodes[DISEASE]["namespace"].to_dict() == {"114480": "OMIM"}
    assert network.treats.nnz == 2


@pytest.mark.parametrize("place", range(3))
def test_a_mapping_joins_whenever_it_is_loaded(place):
    sources = [diseases(["OMIM:1"], "a"), diseases(["DOID:2"], "b", name="two")]
    mapping = diseases(
        ["MONDO:3", "MONDO:4"], creates=False, name=["three", "four"], xrefs=[f"MIM:1{SEPARATOR}DOID:2", ""]
    )
    network = network_of(*sources[:place], mapping, *sources[place:])
    assert network.nodes[DISEASE][["name", "synonyms"]].to_dict("index") == {
        "OMIM:1": {"name": "two", "synonyms": "three"}
    }
    assert network.treats.nnz == 2


def test_an_ambiguous_mapping_is_shown_and_not_used_and_spoils_no_other():
    sources = (
        diseases(["OMIM:1", "OMIM:2", "MESH:D3"], "a"),
        diseases(["DOID:4"], "b", xrefs=SEPARATOR.join(["OMIM:1", "OMIM:2", "MESH:D3"])),
    )
    assert network_of(*sources).treats.toarray().tolist() == [[1, 1, 1], [1, 0, 0]]
    assert {"OMIM:1", "OMIM:2", "DOID:4"} <= set(report(*sources)["ambiguous"].examples.split("; "))


def test_a_load_that_joins_nothing_says_so():
    assert "unjoined" in report(diseases(["OMIM:1"]), diseases(["DOID:1"]))
    assert "unjoined" not in report(diseases(["OMIM:1"]), diseases(["MIM:1", "DOID:1"]))


def test_loops_mirrors_and_repeats_are_dropped_and_counted():
    builder = SourceBuilder()
    builder.add_edges(INTERACTS, ["a", "b", "c"], ["b", "a", "c"])
    builder.add_edges(INTERACTS, ["a"], ["b"])
    source = builder.finish()
    assert {tally.outcome: tally.number for tally in source.tallies} == {
        "read": 4,
        "left out": 1,
        "merged": 2,
    }
    assert network_of(source).edges[INTERACTS].toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    "relation",
    [
        Relation("Drug", "X`]->() DELETE n //", "Drug"),
        Relation("Drug", "PATHWAY", "Pathway"),
        Relation("Drug", "IN", "Run"),
    ],
)
def test_type_names_that_a_store_could_misread_are_refused(relation):
    builder = SourceBuilder()
    with pytest.raises(InputError):
        builder.add_edges(relation, ["a"], ["b"])
        network_of(builder.finish())


@pytest.mark.parametrize(("xref", "expected"), [("MONDO:0000001", "1"), ("MONDO:0000002", "mine")])
def test_a_node_keeps_a_removed_sources_id_only_while_it_is_linked_to_it(xref, expected):
    table = diseases(["mine"], xrefs=xref).nodes[DISEASE].assign(placed="1")
    assert join_all({"lab": {DISEASE: table}})[DISEASE].nodes.index.tolist() == [expected]


def test_a_contraindication_given_backwards_is_turned_round():
    builder = SourceBuilder()
    builder.add_edges(Relation(DISEASE, CONTRAINDICATED.type, "Drug"), ["s1", "s2"], ["r", "r"])
    assert network_of(builder.finish()).edges[CONTRAINDICATED].toarray().tolist() == [[1, 1]]

import pytest

import graphrepo
from graphrepo.errors import InputError

THEIR_GRAPH = """
CREATE (a:Compound {identifier: 'DB00945', name: 'Aspirin'}), (b:Compound:Approved {identifier: 'DB00331'}),
       (:Compound {name: 'no id'}), (g:`Gene``s` {identifier: 5742, symbol: 'PTGS1'}),
       (d:Disease {identifier: 'DOID:1', name: 'pain'}), (p:Person {identifier: 'ann'}),
       (d)-[:TREATED_BY]->(a), (d)-[:TREATED_BY {predicted: true}]->(b), (a)-[:BINDS]->(g),
       (d)-[:hasGene]->(g), (b)-[:CAUSES]->(d), (a)-[:SOLD_WITH]->(b), (p)-[:TAKES]->(a)
"""
EVERYTHING = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN labels(n), properties(n), type(r), properties(r)"
MAPPING = ["--label", "Compound=Drug", "--label", "Gene`s=Protein", "--id-property", "identifier"]


@pytest.fixture
def theirs(neo4j_db, by_hand):
    by_hand(THEIR_GRAPH)
    return neo4j_db


def test_a_mapped_graph_is_read_without_change(theirs, by_hand, embedded_db, cli):
    before = str(by_hand(EVERYTHING))
    types = ["--edge", "TREATED_BY=TREATS", "--edge", "hasGene=CAUSES", "--edge", "SOLD_WITH=-"]
    names = ["--name-property", "name", "--name-property", "symbol", "--namespace", "Gene`s=Entrez"]
    result = cli("load", "neo4j", theirs, *MAPPING, *types, *names, "--db", embedded_db)
    assert result.exit_code == 0, result.output
    assert all(words in result.output for words in ("Person", "TAKES", "SOLD_WITH", "no id", "predicted"))
    network = graphrepo.read_network(db=embedded_db)
    edges = {
        (network.nodes[relation.head].index[head], relation.type, network.nodes[relation.tail].index[tail])
        for relation, matrix in network.edges.items()
        for head, tail in zip(*matrix.nonzero(), strict=True)
    }
    assert edges == {
        ("DB00945", "TREATS", "DOID:1"),
        ("DB00945", "BINDS", "5742"),
        ("5742", "CAUSES", "DOID:1"),
        ("DB00331", "CAUSES_DISEASE", "DOID:1"),
    }
    assert network.nodes["Protein"].loc["5742", ["name", "namespace"]].tolist() == ["PTGS1", "Entrez"]
    assert "Aspirin" in before and str(by_hand(EVERYTHING)) == before


def test_a_mapping_that_does_not_fit_says_why(theirs, embedded_db):
    for options, message in (
        ({"label": {"Compund": "Drug"}}, "It has: Compound"),
        ({"label": {"Compound": "Drug"}}, "--id-property"),
        ({"label": {"Disease": "-"}}, "Map some"),
        ({"edge": {"TREATED_BY": "TREATS"}, "id_property": "identifier"}, "Map the labels of its ends"),
        ({"label": {"Person": "x`) DELETE"}, "id_property": "identifier"}, "cannot name"),
    ):
        with pytest.raises(InputError, match=message):
            graphrepo.load("neo4j", theirs, db=embedded_db, **options)


def test_a_store_in_the_same_database_follows_the_original(theirs, by_hand):
    options = {"label": {"Compound": "Drug"}, "edge": {"TREATED_BY": "TREATS"}, "id_property": "identifier"}
    graphrepo.load("neo4j", theirs, db=theirs, **options)
    assert graphrepo.read_network(db=theirs).treats.nnz == 1
    by_hand("MATCH ()-[r:TREATED_BY]->() SET r.predicted = true")
    graphrepo.load("neo4j", theirs, db=theirs, **options)
    assert graphrepo.read_network(db=theirs).treats.nnz == 0

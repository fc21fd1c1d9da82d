"""A Neo4j database also holds what people make by hand, and other people's data."""

import pytest
from support.graphs import ids, known, predicted, random_edges, write_tables
from support.neo4j_server import free_port

import graphrepo
from graphrepo.errors import StoreError

THEIRS = (
    "MATCH (n) WHERE n.theirs OPTIONAL MATCH (n)-[r {theirs: true}]->(m) "
    "RETURN properties(n) AS n, properties(r) AS r, m.id AS m ORDER BY n.theirs_number, m"
)


def test_other_peoples_nodes_and_edges_survive_every_command(neo4j_db, by_hand, tmp_path):
    by_hand(
        "CREATE (a:Drug {id: 'r0', name: 'Theirs', synonyms: 7, theirs: true, theirs_number: 1}),"
        " (b:Drug {id: 12, name: 3, theirs: true, theirs_number: 2}), (c:Disease {theirs: true, theirs_number: 3}),"
        " (:Run {id: 'marathon', theirs: true, theirs_number: 4}), (b)-[:TREATS {theirs: true}]->(c)"
    )
    folder = write_tables(tmp_path / "lab", **random_edges(0, 30, 20, 40, 0.1))
    graphrepo.load("tables", folder, db=neo4j_db, source="lab")
    by_hand(
        "MATCH (r:Drug {id: 'r0'}), (s:Disease {id: 's1'}), (b:Drug {id: 12}), (p:Protein {id: 'p3'}) "
        "CREATE (:Paper {theirs: true, theirs_number: 5})-[:CITES {theirs: true}]->(s),"
        " (b)-[:BINDS {theirs: true}]->(p),"
        " (r)-[:TREATS {theirs: true, predicted: true, model: 'emp-svd', run: 'their own'}]->(s)"
    )
    before = by_hand(THEIRS)
    for _ in range(2):
        graphrepo.train("emp-svd", settings={"trees": 4}, db=neo4j_db)
    graphrepo.prune(db=neo4j_db)
    assert graphrepo.predict(drug="theirs", top=1, db=neo4j_db)["drug_id"].tolist() == ["r0"]
    graphrepo.remove("lab", db=neo4j_db)
    graphrepo.prune("emp-svd-2", db=neo4j_db)
    assert by_hand(THEIRS) == before
    assert (ids(neo4j_db, "Disease"), ids(neo4j_db, "Protein"), ids(neo4j_db, "Run")) == (
        ["s1"],
        ["p3"],
        ["marathon"],
    )
    assert by_hand("MATCH (p:GraphrepoPart) RETURN count(p) AS parts") == [{"parts": 0}]


def test_edges_made_or_confirmed_by_hand_are_known_and_stay(neo4j_db, by_hand, tmp_path):
    edges = random_edges(1)
    graphrepo.load("tables", write_tables(tmp_path / "lab", **edges), db=neo4j_db)
    best = graphrepo.train("degree", db=neo4j_db)[["drug_id", "disease_id"]]
    confirmed, made, twice = tuple(best.iloc[0]), tuple(best.iloc[1]), min(edges["treats"])
    ends = "MATCH (a:Drug {id: $pair[0]}), (b:Disease {id: $pair[1]})"
    by_hand(f"{ends} MATCH (a)-[r:TREATS]->(b) SET r.predicted = false", pair=confirmed)
    for pair in (made, twice):
        by_hand(f"{ends} CREATE (a)-[:TREATS]->(b)", pair=pair)
    shown = graphrepo.predict(top=3, db=neo4j_db)[["drug_id", "disease_id"]]
    assert shown.to_numpy().tolist() == best.iloc[2:5].to_numpy().tolist()
    counted = graphrepo.paths("1", db=neo4j_db).set_index(["drug_id", "disease_id"])["count"]
    assert counted.to_dict() == dict.fromkeys({*edges["treats"], confirmed, made}, 1)
    graphrepo.train("degree", db=neo4j_db)
    assert not {confirmed, made} & {edge[:2] for edge in predicted(neo4j_db)}
    graphrepo.remove("tables:lab", db=neo4j_db)
    assert known(neo4j_db) == sorted((*pair, "by hand") for pair in (confirmed, made, twice))


def test_an_edge_deleted_by_hand_returns_only_with_its_own_source(neo4j_db, by_hand, tmp_path):
    first = write_tables(tmp_path / "a", treats=[("r1", "s1"), ("r2", "s1")])
    graphrepo.load("tables", first, db=neo4j_db, source="a")
    by_hand("MATCH (:Drug {id: 'r1'})-[r:TREATS]->() DELETE r")
    graphrepo.load("tables", write_tables(tmp_path / "b", treats=[("r2", "s2")]), db=neo4j_db, source="b")
    assert known(neo4j_db) == [("r2", "s1", "a"), ("r2", "s2", "b")]
    graphrepo.load("tables", first, db=neo4j_db, source="a")
    assert ("r1", "s1", "a") in known(neo4j_db)


def test_a_load_that_the_server_refuses_leaves_nothing(neo4j_db, by_hand, tmp_path):
    by_hand("CREATE CONSTRAINT their_rule FOR (n:Protein) REQUIRE n.name IS UNIQUE")
    try:
        folder = write_tables(
            tmp_path / "a", treats=[("r1", "s1")], proteins={"id": ["p1", "p2"], "name": "same"}
        )
        with pytest.raises(StoreError, match="refused"):
            graphrepo.load("tables", folder, db=neo4j_db)
    finally:
        by_hand("DROP CONSTRAINT their_rule")
    assert ids(neo4j_db, "Drug") == []
    assert "source" not in graphrepo.status(db=neo4j_db)["section"].tolist()


def test_a_wrong_password_is_named_and_never_shown(neo4j_db, cli, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    result = cli("status", "--db", neo4j_db)
    assert result.exit_code == 1
    assert "NEO4J_PASSWORD" in result.stderr
    assert "not-the-password" not in result.output
    result = cli("status", "--db", neo4j_db.replace("://", "://neo4j:secret@"))
    assert result.exit_code == 1
    assert "secret" not in result.output


def test_a_server_that_is_down(cli):
    result = cli("status", "--db", f"bolt://127.0.0.1:{free_port()}")
    assert result.exit_code == 1
    assert "Cannot reach Neo4j" in result.stderr


def test_a_confirmed_pair_stays_known_when_its_drug_is_joined_to_another(neo4j_db, by_hand, tmp_path):
    for name, drug, disease in (("a", "DB00001", "s"), ("b", "mine", "t")):
        folder = write_tables(tmp_path / name, treats=[(drug, disease)], diseases={"id": ["u"]})
        graphrepo.load("tables", folder, db=neo4j_db)
    graphrepo.train("degree", db=neo4j_db)
    by_hand("MATCH (:Drug {id: 'mine'})-[r:TREATS]->({id: 'u'}) SET r.predicted = false")
    mapping = write_tables(tmp_path / "c", drugs={"id": ["mine"], "xrefs": ["DB00001"]})
    for _ in range(2):
        graphrepo.load("tables", mapping, db=neo4j_db)
        assert graphrepo.read_network(db=neo4j_db).treats.toarray().tolist() == [[1, 1, 1]]


def test_properties_of_an_unexpected_type_cause_no_crash(neo4j_db, by_hand, tmp_path):
    drugs = {"id": ["a", "b"], "synonyms": ["x", "y"]}
    graphrepo.load("tables", write_tables(tmp_path / "lab", drugs=drugs, treats=[("a", "s")]), db=neo4j_db)
    by_hand("MATCH (a:Drug {id: 'b'}), (b:Disease) CREATE (a)-[:TREATS {predicted: 'no'}]->(b)")
    assert graphrepo.paths("1", db=neo4j_db)["count"].sum() == 2
    by_hand("MATCH (a:Drug {id: 'b'}) SET a.synonyms = 'no list'")
    with pytest.raises(StoreError, match="synonyms"):
        graphrepo.read_network(db=neo4j_db)

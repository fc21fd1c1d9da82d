"""What both stores promise."""

import numpy as np
import pandas as pd
import pytest
from support.graphs import ids, known, predicted, random_edges, rows, write_tables

import graphrepo
from graphrepo import loaders
from graphrepo.errors import InputError, StoreError
from graphrepo.network import View
from graphrepo.sources.merge import network_of
from graphrepo.store import catalog, embedded_writing, journal, open_store
from graphrepo.store.change import Change


def test_a_loaded_graph_reads_back_as_the_files_say(db, tmp_path):
    edges = random_edges(0)
    values = np.array([[1, 1e-300, 0.1 + 0.2], [1e-300, 1, 1 / 3], [0.1 + 0.2, 1 / 3, 1]])
    similarity = pd.DataFrame(values, ["r3", "r1", "r2"], ["r3", "r1", "r2"])
    folder = write_tables(tmp_path / "lab", **edges, drug_similarity_shape=similarity)
    graphrepo.load("tables", folder, db=db)
    network = graphrepo.read_network(db=db)
    drugs, diseases = network.treats.nonzero()
    assert set(zip(network.drugs[drugs], network.diseases[diseases], strict=True)) == edges["treats"]
    stored = network.similarities[View("Drug", "shape")]
    order = network.drugs[stored.nodes]
    np.testing.assert_array_equal(stored.values, similarity.loc[order, order])
    assert network.fingerprint() == network_of(loaders.read("tables", [folder])).fingerprint()


def test_loading_the_same_files_again_changes_nothing(db, tmp_path):
    folder = write_tables(tmp_path / "lab", **random_edges(1))
    graphrepo.load("tables", folder, db=db)
    before = known(db), rows(db, "MATCH (c:Graphrepo) WHERE c.format = 1 RETURN c.catalog")
    report = graphrepo.load("tables", folder, db=db)
    assert set(report["outcome"]) == {"read"}
    assert (known(db), rows(db, "MATCH (c:Graphrepo) WHERE c.format = 1 RETURN c.catalog")) == before


def test_a_source_is_refreshed_and_removed_without_touching_another(db, tmp_path):
    def load(name, *pairs):
        graphrepo.load("tables", write_tables(tmp_path / name, treats=pairs), db=db, source=name)

    load("a", ("r1", "s1"), ("r2", "s1"), ("r4", "s4"))
    load("b", ("r2", "s1"), ("r3", "s2"))
    assert known(db) == [("r1", "s1", "a"), ("r2", "s1", "a|b"), ("r3", "s2", "b"), ("r4", "s4", "a")]
    load("a", ("r1", "s1"), ("r3", "s2"))
    assert known(db) == [("r1", "s1", "a"), ("r2", "s1", "b"), ("r3", "s2", "a|b")]
    assert ids(db, "Drug") == ["r1", "r2", "r3"]
    graphrepo.remove("b", db=db)
    assert known(db) == [("r1", "s1", "a"), ("r3", "s2", "a")]
    load("b", ("r2", "s4"))
    assert ("r2", "s4", "b") in known(db)
    graphrepo.remove("a", db=db)
    assert (ids(db, "Drug"), ids(db, "Disease")) == (["r2"], ["s4"])


def test_a_late_cross_reference_joins_two_nodes_and_its_removal_parts_them(db, tmp_path):
    graphrepo.load("tables", write_tables(tmp_path / "a", treats=[("r1", "OMIM:1")]), db=db, source="a")
    graphrepo.load(
        "tables", write_tables(tmp_path / "b", treats=[("r2", "MONDO:0000002")]), db=db, source="b"
    )
    apart = known(db)
    mapping = write_tables(tmp_path / "c", diseases={"id": ["MONDO:0000002"], "xrefs": ["MIM:1"]})
    graphrepo.load("tables", mapping, db=db, source="c")
    assert known(db) == [("r1", "OMIM:1", "a"), ("r2", "OMIM:1", "b")]
    assert ids(db, "Disease") == ["OMIM:1"]
    graphrepo.remove("c", db=db)
    assert known(db) == apart


def test_a_dry_run_reports_what_a_load_would_and_writes_nothing(db, tmp_path):
    graphrepo.load("tables", write_tables(tmp_path / "a", treats=[("r1", "s1")]), db=db)
    folder = write_tables(tmp_path / "b", **random_edges(2))
    planned = graphrepo.load("tables", folder, db=db, dry_run=True)
    assert known(db) == [("r1", "s1", "tables:a")]
    pd.testing.assert_frame_equal(planned, graphrepo.load("tables", folder, db=db))


def test_another_folder_of_the_same_name_does_not_wipe_the_first(embedded_db, tmp_path):
    (tmp_path / "other").mkdir()
    graphrepo.load("tables", write_tables(tmp_path / "data", treats=[("r1", "s1")]), db=embedded_db)
    with pytest.raises(InputError, match="--source"):
        graphrepo.load("tables", write_tables(tmp_path / "other/data", treats=[("r2", "s2")]), db=embedded_db)
    assert ids(embedded_db, "Drug") == ["r1"]


def test_a_run_replaces_only_its_own_models_edges_and_feeds_nothing(db, tmp_path):
    edges = random_edges(3)
    graphrepo.load("tables", write_tables(tmp_path / "lab", **edges), db=db)
    fingerprint = graphrepo.read_network(db=db).fingerprint()
    graphrepo.train("degree", top=4, db=db)
    other = graphrepo.train("mbirw", top=3, db=db)
    latest = graphrepo.train("degree", top=2, db=db)
    expected = [
        (row.drug_id, row.disease_id, run, row.score)
        for run, table in (("mbirw-2", other), ("degree-3", latest))
        for row in table.itertuples()
    ]
    assert predicted(db) == sorted(expected)
    assert not {edge[:2] for edge in expected} & edges["treats"]
    assert graphrepo.read_network(db=db).fingerprint() == fingerprint
    assert len(graphrepo.predict(run="degree-1", drug="r0", top=4, db=db)) == 4
    assert graphrepo.prune(db=db)["pruned"].tolist() == ["degree-1"]
    graphrepo.prune("degree-3", db=db)
    assert predicted(db) == sorted(edge for edge in expected if edge[2] == "mbirw-2")
    assert ids(db, "Run") == ["mbirw-2"]


def test_a_prediction_that_becomes_known_is_no_candidate_any_more(db, tmp_path):
    graphrepo.load("tables", write_tables(tmp_path / "lab", **random_edges(4)), db=db)
    best = tuple(graphrepo.train("degree", db=db).loc[0, ["drug_id", "disease_id"]])
    graphrepo.load("tables", write_tables(tmp_path / "trial", treats=[best]), db=db)
    assert (*best, "tables:trial") in known(db)
    assert best not in {edge[:2] for edge in predicted(db)}
    assert best[1] not in graphrepo.predict(drug=best[0], db=db)["disease_id"].tolist()
    assert graphrepo.status(db=db)["detail"].iloc[-1].endswith("older than the data")


def test_one_seed_gives_the_same_scores_on_both_stores_and_any_cores(embedded_db, neo4j_db, tmp_path):
    folder = write_tables(tmp_path / "lab", **random_edges(5, 40, 30, 50, 0.08))
    scores = []
    for db, jobs, seed in ((embedded_db, 1, 7), (embedded_db, 2, 7), (neo4j_db, 2, 7), (embedded_db, 2, 8)):
        graphrepo.load("tables", folder, db=db)
        graphrepo.train(
            "emp-svd", db=db, seed=seed, jobs=jobs, settings={"trees": 8}, scores=tmp_path / "s.tsv"
        )
        scores.append((tmp_path / "s.tsv").read_text())
    assert scores[0] == scores[1] == scores[2] != scores[3]
    assert scores[0].count("\n") == 1 + np.sum(graphrepo.read_network(db=embedded_db).treats.toarray() == 0)


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (n:Drug) DETACH DELETE n",
        "CREATE (:Drug {id: 'x'})",
        "MATCH (n:Drug) SET n.name = 'x'",
        "COPY (MATCH (n:Drug) RETURN n.id) TO 'FILE'",
        "RETURN 1; COPY (MATCH (n:Drug) RETURN n.id) TO 'FILE'",
        "MATCH (n",
    ],
)
def test_query_only_reads(db, tmp_path, cypher):
    graphrepo.load("tables", write_tables(tmp_path / "a", treats=[("r1", "s1")]), db=db)
    with pytest.raises(InputError):
        graphrepo.query(cypher.replace("FILE", str(tmp_path / "out.csv")), db=db)
    assert rows(db, "MATCH (n:Drug) RETURN n.id, n.name") == [("r1", None)]
    assert not (tmp_path / "out.csv").exists()


def test_query_gives_nodes_paths_and_sums_as_plain_values(db, tmp_path):
    graphrepo.load("tables", write_tables(tmp_path / "a", treats=[("r'1", "s1")]), db=db, source="a")
    cypher = "// why\nMATCH p = (d:Drug {id: $id})-[:TREATS]->(:Disease) RETURN d, p"
    [[drug, path]] = graphrepo.query(cypher, {"id": "r'1"}, db=db).to_numpy()
    ours = {"graphrepo_sources": "a"}
    assert path == [drug, {"predicted": False, **ours}, {"id": "s1", **ours}]
    assert drug == {"id": "r'1", **ours}
    assert graphrepo.query("UNWIND [1, 2] AS n RETURN sum(n) AS total", db=db)["total"].dtype == "int64"


def test_a_second_writer_is_told_and_changes_nothing(db, tmp_path):
    graphrepo.load("tables", write_tables(tmp_path / "a", treats=[("r1", "s1")]), db=db)

    def while_writing(graph):
        with pytest.raises(StoreError, match="Another graphrepo is writing"):
            graphrepo.load("tables", write_tables(tmp_path / "b", treats=[("r2", "s2")]), db=db)
        assert ids(db, "Drug") == ["r1"]
        return Change(graph.catalog)

    with open_store(db) as store:
        store.write(while_writing)
    graphrepo.load("tables", tmp_path / "b", db=db)
    assert ids(db, "Drug") == ["r1", "r2"]


def test_a_newer_format_is_refused(db, tmp_path, monkeypatch):
    folder = write_tables(tmp_path / "a", treats=[("r1", "s1")])
    with monkeypatch.context() as later_release:
        for module in (catalog, embedded_writing, journal):
            later_release.setattr(module, "FORMAT", catalog.FORMAT + (module is catalog))
        graphrepo.load("tables", folder, db=db)
    for command in (graphrepo.status, lambda db: graphrepo.load("tables", folder, db=db, source="b")):
        with pytest.raises(StoreError, match="Upgrade graphrepo"):
            command(db=db)

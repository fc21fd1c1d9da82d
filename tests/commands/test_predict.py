import io
import json

import pandas as pd
import pytest
from support.graphs import write_tables

import graphrepo
from graphrepo.errors import InputError, ModelError
from graphrepo.lookup import find_node
from graphrepo.store import networks, open_store, snapshot

PAIR = ["drug_id", "disease_id"]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    db = folder / "graph.db"
    graphrepo.load("example", db=db)
    graphrepo.train(
        "disdrugpred", top=3, settings={"iterations": 30}, scores=folder / "scores.parquet", db=db
    )
    graphrepo.train(top=3, db=db)
    return db, pd.read_parquet(folder / "scores.parquet")


@pytest.mark.parametrize("question", [{"disease": "asthma"}, {"drug": "aspirin"}, {}])
@pytest.mark.parametrize("top", [2, 40, 100_000])
def test_a_list_is_the_head_of_all_the_scores_however_few_the_run_stored(example, question, top):
    db, scores = example
    top = top if question else min(top, 700)
    for side, node in question.items():
        scores = scores[scores[f"{side}_id"] == node]
    scores = scores.sort_values("score", ascending=False, kind="stable")
    flagged = graphrepo.query("MATCH (a:Drug)-[:CONTRAINDICATED_FOR]->(b:Disease) RETURN a.id, b.id", db=db)
    barred = scores.set_index(PAIR).index.isin([*map(tuple, flagged.to_numpy())])
    for keep, expected in ((True, scores), (False, scores[~barred])):
        found = graphrepo.predict(**question, top=top, model="disdrugpred", contraindicated=keep, db=db)
        assert found[[*PAIR, "score"]].to_numpy().tolist() == expected.head(top).to_numpy().tolist()
        if top > 1000:
            assert (found["flags"] == "contraindicated").sum() == keep * barred.sum()


@pytest.mark.parametrize("form", ["json", "csv", "tsv"])
def test_tiny_scores_are_printed_whole_and_notes_stay_out_of_the_rows(example, cli, form):
    db, _ = example
    result = cli(
        "predict", "--drug", "ASPIRIN", "--top", 500, "--model", "disdrugpred", "--format", form, "--db", db
    )
    if form == "json":
        printed = pd.DataFrame(json.loads(result.stdout))
    else:
        printed = pd.read_csv(io.StringIO(result.stdout), sep="," if form == "csv" else "\t")
    expected = graphrepo.predict(drug="aspirin", top=500, model="disdrugpred", db=db)["score"]
    assert printed["score"].tolist() == expected.tolist()
    assert 0 < expected[expected > 0].min() < 1e-16
    assert list(printed)[:6] == ["rank", "drug_id", "drug_name", "disease_id", "disease_name", "score"]
    assert "disdrugpred-1" in result.stderr
    assert f"only {len(expected)} candidates" in result.stderr


def test_ranking_by_excess_keeps_each_pairs_own_score(example):
    db, _ = example
    by_score = graphrepo.predict(disease="asthma", top=1000, db=db).set_index("drug_id")
    by_excess = graphrepo.predict(disease="asthma", top=30, rank_by="excess", db=db).set_index("drug_id")
    assert by_excess["excess"].tolist() == by_score["excess"].nlargest(30).tolist()
    assert by_excess["score"].equals(by_score["score"][by_excess.index])
    with pytest.raises(ModelError, match="ranker"):
        graphrepo.predict(model="disdrugpred", rank_by="excess", db=db)


def test_a_network_in_memory_gives_the_stores_candidates(example):
    db, _ = example
    run = graphrepo.fit(graphrepo.read_network(db=db), top=3)
    in_memory, stored = (
        graphrepo.predict(drug="metformin", run=run),
        graphrepo.predict(drug="metformin", db=db),
    )
    pd.testing.assert_frame_equal(in_memory.drop(columns="run"), stored.drop(columns="run"))


def test_the_snapshot_equals_the_graph_and_yields_to_an_edit_by_hand(neo4j_db, by_hand, tmp_path):
    edges = {"treats": [("r1", "s1"), ("r2", "s2")], "binds": [("r1", "p1"), ("r2", "p1")]}
    graphrepo.load("tables", write_tables(tmp_path / "lab", **edges), db=neo4j_db)
    graphrepo.train("degree", db=neo4j_db)
    seen = set()
    for edit in (
        "RETURN 1",
        "MATCH ()-[r:TREATS]->({id: 's1'}) SET r.predicted = false",
        "MATCH ({id: 'r1'})-[r:BINDS]->() DELETE r",
    ):
        by_hand(edit)
        with open_store(neo4j_db) as store:
            fingerprint = store.read(networks.network).fingerprint()
            assert store.read(snapshot.network).fingerprint() == fingerprint
        seen.add(fingerprint)
    assert len(seen) == 3


NODES = pd.DataFrame(
    [
        ("114480", "hereditary breast carcinoma", "OMIM", "breast cancer\x1fHBC", "MESH:D001943"),
        ("DOID:1612", "Breast Cancer", "DOID", "", ""),
        ("1", "cold", "", "", ""),
        ("2", "COLD", "", "", ""),
        ("3", "Sj\u00f6gren\u2019s", "", "", ""),
    ],
    columns=["id", "name", "namespace", "synonyms", "xrefs"],
).set_index("id")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("doid:1612", "DOID:1612"),
        *((text, "3") for text in ("sjogren's", "Sjo\u0308gren's")),
        (" breast CANCER", "DOID:1612"),
        *((text, "114480") for text in ("hbc", "mim:114480", "d001943")),
    ],
)
def test_a_node_is_found_by_id_name_synonym_or_cross_reference(text, expected):
    assert find_node(NODES, text, "Disease") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cold", r"1 \(cold\), 2 \(COLD\)"),
        ("brest cancer", "Did you mean DOID:1612"),
        ("carcinoma", "Did you mean 114480"),
        ("", "no disease"),
    ],
)
def test_a_name_that_fits_several_or_none_is_never_guessed(text, message):
    with pytest.raises(InputError, match=message):
        find_node(NODES, text, "Disease")


def test_a_pair_that_is_no_longer_ruled_out_returns_to_its_place(embedded_db, tmp_path):
    treats = [("a", "s"), ("b", "s"), ("b", "t"), ("c", "u")]
    graphrepo.load("tables", write_tables(tmp_path / "lab", treats=treats), db=embedded_db)
    (tmp_path / "no.csv").write_text("drug,disease\nc,s\n")
    graphrepo.load("evidence", tmp_path / "no.csv", name="contraindicated", source="no", db=embedded_db)
    graphrepo.train("degree", db=embedded_db)
    assert graphrepo.predict(drug="c", top=1, db=embedded_db)["disease_id"].tolist() == ["t"]
    graphrepo.remove("no", db=embedded_db)
    assert graphrepo.predict(drug="c", top=1, db=embedded_db)["disease_id"].tolist() == ["s"]


def test_a_list_that_is_one_tie_says_so(cli, embedded_db, tmp_path):
    treats = [("a", "s"), ("b", "s"), ("b", "t")]
    folder = write_tables(tmp_path / "lab", treats=treats, drugs={"id": ["c", "d"]})
    graphrepo.load("tables", folder, db=embedded_db)
    graphrepo.train("degree", db=embedded_db)
    assert "they tie" in cli("predict", "--disease", "s", "--db", embedded_db).stderr
    assert "they tie" not in cli("predict", "--disease", "t", "--db", embedded_db).stderr

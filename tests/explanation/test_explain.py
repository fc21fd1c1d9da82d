import json

import numpy as np
import pandas as pd
import pytest
from support.graphs import random_edges, write_tables
from support.networks import planted

import graphrepo

ODD = 'it\'s a \\u0027 {0} "drug" \\'
NAME = "\x1b[31m<b>$x^$</b>"


def test_explain_on_a_store(db, cli, tmp_path):
    ours = {"treats": [("Y", "D"), ("X", "E")], "binds": [(ODD, "P")], "drugs": {"id": [ODD], "name": [NAME]}}
    graphrepo.load("tables", write_tables(tmp_path / "a", **ours), source="lab", db=db)
    theirs = write_tables(tmp_path / "b", binds=[("Y", "P")], causes=[("P", "D")])
    graphrepo.load("tables", theirs, source="public", db=db)
    assert "No run has scored" in cli("explain", ODD, "D", "--db", db).stdout
    graphrepo.train("degree", db=db)

    paths = json.loads(cli("explain", ODD, "d", "--format", "json", "--db", db).stdout)
    assert [(path["nodes"], path["sources"]) for path in paths] == [
        ([ODD, "P", "D"], "lab, public"),
        ([ODD, "P", "Y", "D"], "lab, public"),
    ]
    text = cli("explain", ODD, "D", "--db", db).stdout
    assert "\x1b" not in text
    assert "\\x1b[31m<b>$x^$</b> binds P, as does Y, which treats D [lab, public]" in text
    assert "degree does not split its score" in text

    drawn = graphrepo.query(cli("explain", ODD, "D", "--part", "cypher", "--db", db).stdout, db=db).iloc[0]
    ids = sorted([part["id"] for part in path if "id" in part] for path in drawn)
    assert ids == [[ODD, "D"], [ODD, "P", "D"], [ODD, "P", "Y", "D"]]

    # Predicted edges join every pair, yet none is evidence.
    nothing = cli("explain", "X", "D", "--format", "json", "--db", db)
    assert json.loads(nothing.stdout) == []
    assert "No short path" in nothing.stderr
    assert "known treatment" in cli("explain", "Y", "D", "--db", db).stdout


@pytest.mark.parametrize("output_format", ["table", "csv", "json"])
def test_every_part_prints(embedded_db, cli, tmp_path, output_format):
    graphrepo.load("tables", write_tables(tmp_path / "t", **random_edges(0)), db=embedded_db)
    graphrepo.train("emp-svd", settings={"trees": 4}, jobs=1, db=embedded_db)
    for part, word in {"paths": "Drug-", "shares": "Drug-TREATS-Disease", "summary": "emp-svd-1"}.items():
        assert (
            word
            in cli(
                "explain", "r1", "s1", "--part", part, "--format", output_format, "--db", embedded_db
            ).stdout
        )


@pytest.fixture(scope="module")
def ranked():
    return graphrepo.fit(planted(), settings={"members": 2}, jobs=1)


def test_scores_and_ranks_are_those_of_predict(ranked):
    for candidate in graphrepo.predict(disease="DI003", top=55, run=ranked).iloc[::9].itertuples():
        found = graphrepo.explain(candidate.drug_id, "disease 3", run=ranked)
        assert found.summary["score"] == pytest.approx(candidate.score)
        assert found.summary["hit_rate"] == pytest.approx(candidate.hit_rate)
        assert found.summary["disease_rank"] == candidate.rank
        listed = graphrepo.predict(drug=candidate.drug_id, top=99, run=ranked)["disease_id"].tolist()
        assert (found.summary["drug_rank"], found.summary["drug_candidates"]) == (
            listed.index("DI003") + 1,
            len(listed),
        )
        if len(found) or len(found.similar):
            assert candidate.reason in {*found["sentence"][:1], *found.similar["sentence"][:1]}


def test_the_rankers_shares_and_baseline_make_its_score(ranked):
    found = graphrepo.explain("DR000", "DI005", run=ranked)
    baseline = float(found.shares_note.removesuffix(".").split()[-1])
    assert found.shares["contribution"].sum() + baseline == pytest.approx(found.summary["score"], abs=0.06)
    assert found.shares["share"].abs().sum() == pytest.approx(1)


@pytest.mark.parametrize("cold", [False, True])
def test_the_shares_of_emp_svd_add_up_to_its_score(cold):
    network = planted().hiding(np.zeros(45), np.arange(45))
    run = graphrepo.fit(network, "emp-svd", settings={"trees": 8, "cold_drugs": cold}, jobs=1)
    found = graphrepo.explain("DR000", "DI005", run=run)
    assert found.summary["score"] > 0
    assert found.shares["contribution"].sum() == pytest.approx(found.summary["score"])


def test_an_explanation_draws_itself_and_keeps_names_as_text():
    network = planted()
    network.nodes["Drug"].loc["DR000", "name"] = NAME[5:]
    found = graphrepo.explain("DR000", "DI005", run=graphrepo.fit(network, "degree"))
    assert len(found.similar)
    page = found._repr_html_()
    assert "data:image/svg+xml" in page
    assert "&lt;b&gt;$x^$" in page
    assert "<b>$x" not in page
    assert NAME[5:] in [text.get_text() for text in found.plot().axes[0].texts]
    assert type(found.head(2)) is pd.DataFrame


def test_plot_of_shares(ranked):
    found = graphrepo.explain("DR000", "DI005", run=ranked)
    bars = found.plot_shares().axes[0].patches
    assert [bar.get_width() for bar in bars] == found.shares["contribution"].tolist()

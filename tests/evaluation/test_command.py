"""`graphrepo evaluate`, from files to printed rows."""

import io
import json

import pandas as pd
import pytest
from support.networks import planted

import graphrepo


@pytest.fixture
def store(embedded_db, tmp_path):
    network, folder = planted(), tmp_path / "tables"
    folder.mkdir()
    for relation, matrix in network.edges.items():
        ends = zip((relation.head, relation.tail), matrix.nonzero(), strict=True)
        table = pd.DataFrame({name.lower(): network.nodes[name].index[rows] for name, rows in ends})
        table.to_csv(folder / f"{relation.type.lower()}.csv", index=False)
    graphrepo.load("tables", folder, db=embedded_db)
    return embedded_db


def test_the_command_prints_what_the_function_returns(cli, store, tmp_path):
    common = ("--protocol", "per-drug", "--folds", 3, "--seed", 4, "--db", store)
    expected = graphrepo.evaluate(["mbirw", "tl-hgbi"], "per-drug", folds=3, seed=4, db=store)
    for models in (("mbirw", "--model", "tl-hgbi"), ("mbirw", "tl-hgbi"), ("mbirw,tl-hgbi",)):
        done = cli("evaluate", "--model", *models, *common, "--format", "json")
        assert json.loads(done.stdout) == expected.to_dict("records")

    done = cli(
        "evaluate",
        "--model",
        "mbirw",
        "--grid",
        "alpha=0.1,0.5",
        "--show",
        "folds",
        *common,
        "--format",
        "csv",
    )
    assert set(pd.read_csv(io.StringIO(done.stdout))["chosen"].dropna()) <= {"alpha=0.1", "alpha=0.5"}

    done = cli("evaluate", "--model", "degree", *common, "-o", tmp_path / "saved")
    assert done.stdout.split()[:3] == ["model", "auc", "aupr"]
    assert "Protocol: per-drug, 3 folds; seed 4" in done.stderr
    assert (tmp_path / "saved/roc.png").stat().st_size

    done = cli("evaluate", "--model", "oracle", "--db", store)
    assert done.exit_code == 1
    assert "There is no model 'oracle'" in done.stderr

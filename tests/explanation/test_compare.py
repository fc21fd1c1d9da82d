import pandas as pd
import pytest
from support.graphs import random_edges, write_tables

import graphrepo


@pytest.fixture
def store(embedded_db, tmp_path):
    names = {"id": [f"r{n}" for n in range(14)], "name": [f"=SUM({n})" for n in range(14)]}
    graphrepo.load("tables", write_tables(tmp_path / "t", drugs=names, **random_edges(1)), db=embedded_db)
    graphrepo.train("degree", db=embedded_db)
    return embedded_db


def test_compare_lists_both_tops_with_the_agreed_first(store, cli, tmp_path):
    graphrepo.train("emp-svd", settings={"trees": 4}, jobs=1, db=store)
    one, other = (
        {
            (row.drug_id, row.disease_id): row.rank
            for row in graphrepo.predict(model=model, db=store).itertuples()
        }
        for model in ("degree", "emp-svd")
    )
    both = one.keys() & other.keys()
    assert 0 < len(both) < 20

    rows = graphrepo.compare(db=store)
    assert rows.attrs == {
        "runs": ["degree-1", "emp-svd-2"],
        "overlap": len(both),
        "jaccard": len(both) / (40 - len(both)),
    }
    rows = rows.set_index(["drug_id", "disease_id"])
    assert set(rows.index[: len(both)]) == set(rows.index[rows["agreed"]]) == both
    assert (rows["rank_1"].dropna().to_dict(), rows["rank_2"].dropna().to_dict()) == (one, other)

    for name in ("agreed.xlsx", "agreed.csv"):
        assert (
            cli("compare", "degree", "emp-svd-2", "--agreed", "-o", tmp_path / name, "--db", store).exit_code
            == 0
        )
    sheet = pd.read_excel(tmp_path / "agreed.xlsx", engine="openpyxl")
    assert sheet["drug_name"].tolist() == rows["drug_name"][: len(both)].tolist()
    assert pd.read_csv(tmp_path / "agreed.csv")["drug_name"].str.startswith("'=SUM").all()


def test_compare_needs_two_runs(store, cli):
    for words, message in {
        (): "needs two runs",
        ("degree",): "Name two runs",
        ("degree", "degree-1"): "Both are run degree-1",
        ("degree", "bnnr"): "no run of 'bnnr'",
    }.items():
        result = cli("compare", *words, "--db", store)
        assert result.exit_code == 1
        assert message in result.stderr

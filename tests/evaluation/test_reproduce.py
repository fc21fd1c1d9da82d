"""Every part runs on a small generated network. Only the quickest run on the papers' data."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support.networks import planted

import graphrepo
from graphrepo.api.pairs import read_folds
from graphrepo.errors import InputError
from graphrepo.evaluation.harness import Study
from graphrepo.evaluation.protocols import PROTOCOLS
from graphrepo.models import empsvd
from graphrepo.parallel import Workers
from graphrepo.reproduction import disdrugpred, emp_svd
from graphrepo.reproduction.findings import Findings
from graphrepo.schema import HAS_SIDE_EFFECT

NETWORK = planted()


def figure(result, part, row, metric, side="ours"):
    return result.set_index(["part", "row", "metric"])[side].sort_index()[[(part, row, metric)]].iloc[0]


def test_emp_svd_gives_what_evaluate_gives(monkeypatch):
    monkeypatch.setattr(empsvd, "_PAPER_TREES", 4)
    drugs, diseases = np.concatenate(
        [NETWORK.treats.nonzero(), np.nonzero(NETWORK.treats.toarray()[::6] < 1)], 1
    )
    folds = pd.DataFrame({"drug": NETWORK.drugs[drugs], "disease": NETWORK.diseases[diseases]})
    folds["fold"] = folds.index % 5
    with Workers(1) as workers:
        result = emp_svd.reproduce(NETWORK, read_folds(NETWORK, folds), list(emp_svd.PARTS), workers, first=1)
    assert result["part"].unique().tolist() == list(emp_svd.PARTS)
    assert result["ours"].notna().all()
    assert len(result.figures) == 6
    options = {"network": NETWORK, "given_folds": folds, "first": 1}
    plain = graphrepo.evaluate("emp-svd", "balanced", vary={"fraction": [0.2]}, **options)
    assert figure(result, "meta-paths", "emp-svd", "auc") == plain["auc"][0]
    assert figure(result, "latent-size", "emp-svd", "auc at 20%") == plain["auc"][1] != plain["auc"][0]
    every = result[result["protocol"].str.startswith("all-pairs")]
    assert (
        figure(every, "competitors", "emp-svd", "aupr") == graphrepo.evaluate("emp-svd", **options)["aupr"][0]
    )
    assert figure(result, "competitors", "emp-svd", "recall", "paper") == 0.913
    f1 = result[result["metric"] == "f1"].pivot(index="row", columns="protocol", values="ours")
    assert (f1.filter(like="test fold").squeeze() >= f1.filter(like="training data").squeeze()).all()


def test_disdrugpred_gives_what_evaluate_gives():
    nodes = {**NETWORK.nodes, "SideEffect": NETWORK.nodes["Protein"]}
    network = replace(NETWORK, nodes=nodes, edges={**NETWORK.edges, HAS_SIDE_EFFECT: NETWORK.binds[::-1]})
    with Workers(1) as workers:
        result = disdrugpred.reproduce(network, list(disdrugpred.PARTS), workers, first=1)
    assert result["part"].unique().tolist() == list(disdrugpred.PARTS)
    assert result["ours"].notna().all()
    assert len(result.tables["objective"]) == 100
    options = {"network": network, "settings": {"iterations": 30}, "first": 1}
    plain = graphrepo.evaluate("disdrugpred", "per-drug", without=["gene+side_effect", "gene"], **options)
    assert figure(result, "competitors", "disdrugpred", "auc") == plain["auc"][1]
    assert figure(result, "inputs", "disdrugpred with R5", "auc") == plain["auc"][2] != plain["auc"][1]


def test_a_case_study_is_ranked_among_its_own_candidates():
    scores = -np.arange(60 * 45.0).reshape(60, 45)
    scores[2, 0] = -np.inf
    cases = {
        "drug": [("DR002", "DI002"), ("DR002", "DI009")],
        "disease": [("DR003", "DI000"), ("DR000", "DI000"), ("absent", "DI000")],
        "overall": [("DR001", "DI000"), ("DR000", "DI001")],
    }
    found = Findings(Study(NETWORK, PROTOCOLS["all-pairs"], []), Workers(1))
    found.case_studies(scores, cases)
    lists = found.tables["case-studies"]
    assert lists["our_rank_of_paper"].fillna(0).tolist() == [2, 9, 3, 1, 0, 46, 2]
    assert lists["ours"][0] == "drug 2: disease 1"
    assert found.rows[0][["ours", "paper"]].to_numpy().tolist() == [[1, 2], [2, 3], [1, 2], [4, 7]]


def test_the_five_drugs_of_disdrugpred(cli, shared_data, tmp_path):
    done = cli("reproduce", "disdrugpred", shared_data / "lrssl", "--part", "case-studies", "-o", tmp_path)
    assert done.exit_code == 0
    assert "[50]" in done.stdout
    assert "Stand-in: R3" in done.stderr
    saved = pd.read_csv(tmp_path / "comparison.tsv", sep="\t")
    assert figure(saved, "case-studies", "all", "candidates in our list") >= 33
    assert pd.read_csv(tmp_path / "case-studies.tsv", sep="\t")["our_rank_of_paper"].notna().all()
    assert json.loads((tmp_path / "reproduction.json").read_text())["seed"] == 0


def test_an_unknown_part_is_refused_before_any_download():
    with pytest.raises(InputError, match="Choose from: meta-paths"):
        graphrepo.reproduce("emp-svd", parts="wilcoxon")

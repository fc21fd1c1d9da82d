import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.stats import wilcoxon
from sklearn.metrics import f1_score, roc_auc_score
from support.networks import planted

import graphrepo
from graphrepo import models
from graphrepo.errors import InputError
from graphrepo.evaluation.protocols import PROTOCOLS, make_splits, protocol_named
from graphrepo.models.scorers import MatrixScorer
from graphrepo.network import View

NETWORK = planted()
SAME_GROUP = np.equal.outer(np.arange(60) % 5, np.arange(45) % 5)
NOISE = np.random.default_rng(99).random(SAME_GROUP.shape)
FITS = []


@dataclass(frozen=True)
class Dial:
    """Knows the planted groups, to the degree that `signal` says."""

    signal: float = 0.5
    threshold: float | None = None

    def fit(self, train, context):
        FITS.append((self, train))
        if self.threshold is not None:
            context.details["threshold"] = self.threshold
        return MatrixScorer(NOISE + self.signal * SAME_GROUP)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(models.MODELS, "dial", "base:Dial")
    monkeypatch.setattr(models.base, "Dial", Dial, raising=False)
    FITS.clear()


def evaluate(*arguments, **options):
    return graphrepo.evaluate(*arguments, network=NETWORK, jobs=1, **options)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_one_row_per_model_with_degree_beside(protocol):
    result = evaluate("dial", protocol)
    assert list(result.columns[:3]) == ["model", "auc", "aupr"]
    assert result["model"].tolist() == ["dial", "degree"]
    assert {"precision", "recall", "accuracy", "mcc", "f1", "f1_sd"} < set(result)
    assert result.notna().all(axis=None)
    assert (result["protocol"] == protocol).all()
    assert result["auc"][0] > 0.75 > result["auc"][1]


def test_the_table_is_the_mean_and_spread_of_the_folds():
    known = NETWORK.treats.toarray() > 0
    aucs = []
    for split in make_splits(NETWORK, protocol_named("all-pairs"), 7):
        held = split.positives.toarray() > 0
        aucs.append(roc_auc_score(held[held | ~known], (NOISE + 0.5 * SAME_GROUP)[held | ~known]))
    result = evaluate("dial", seed=7)
    assert result.loc[0, ["auc", "auc_sd"]].tolist() == pytest.approx([np.mean(aucs), np.std(aucs, ddof=1)])
    assert evaluate("dial", seed=7, first=2).per_fold["auc"][:2].tolist() == pytest.approx(aucs[:2])


def test_a_threshold_is_the_models_own_or_comes_from_a_fit_inside_the_training_data():
    split = make_splits(NETWORK, protocol_named("balanced"), 0)[0]
    pairs = (split.positives + split.negatives).nonzero()
    expected = f1_score(split.positives[pairs], (NOISE + 0.5 * SAME_GROUP)[pairs] >= 0.9)
    assert evaluate("dial", "balanced", settings={"threshold": 0.9}, first=1)["f1"][0] == pytest.approx(
        expected
    )
    assert len(FITS) == 1
    FITS.clear()
    assert evaluate("dial", "balanced", settings={"signal": 2}, first=1)["f1"][0] > 0.8
    outer, inner = (train.treats.toarray() for _, train in FITS)
    assert (inner <= outer).all()
    assert inner.sum() < outer.sum()


def test_a_grid_is_searched_inside_each_folds_training_data():
    result = evaluate("dial", grid={"signal": [0, 2, -1]}, first=1, inner_folds=2)
    assert result.per_fold["chosen"][0] == "signal=2.0"
    assert result["auc"][0] == evaluate("dial", settings={"signal": 2}, first=1)["auc"][0]
    assert result.record["models"]["dial"]["settings"]["signal"] == [0, 2, -1]
    *trials, (_, outer), _ = FITS
    assert len(trials) == 6
    for _, inner in trials:
        assert (inner.treats.toarray() <= outer.treats.toarray()).all()
        assert inner.treats.nnz < outer.treats.nnz


def test_varying_a_setting_adds_rows_with_their_sensitivity():
    result = evaluate("dial", vary={"dial.signal": [0.5, 0.25]}).set_index("model")
    assert list(result.index) == ["dial", "dial signal=0.25", "degree"]
    full, half, _ = result["auc"]
    assert result["sensitivity"].iloc[1] == pytest.approx((full - half) / full / 0.5)


def test_an_edge_type_or_a_similarity_can_be_left_out():
    result = evaluate("dial", without=["binds", "chemical+disease.semantic"], first=1)
    assert result["model"].tolist()[1:3] == ["dial without binds", "dial without chemical+disease.semantic"]
    seen = [(train.binds.nnz > 0, len(train.similarities), len(train.profiles)) for _, train in FITS]
    assert seen == [(True, 1, 1), (False, 1, 1), (True, 0, 0)]
    assert View("Drug", "chemical") in NETWORK.profiles


def test_leaving_out_a_meta_path_equals_not_listing_it():
    small = {"trees": 4, "paths": "1,2"}
    ablated = evaluate("emp-svd", settings=small, without="2", first=1)["auc"]
    assert ablated[0] != ablated[1] == evaluate("emp-svd", settings=small | {"paths": "1"}, first=1)["auc"][0]


def test_each_model_leaves_out_what_it_uses():
    options = {"settings": {"trees": 2}, "without": ["CAUSES", "3", "gene"], "first": 1}
    rows = evaluate(["emp-svd", "mbirw"], **options).record["models"]
    assert {label: row["settings"]["without"] for label, row in rows.items() if " " in label} == {
        "emp-svd without CAUSES": ("2", "5"),
        "mbirw without CAUSES": (),
        "emp-svd without 3": ("3",),
        "mbirw without gene": ("gene",),
    }


def test_wilcoxon_pairs_each_drug_once():
    result = evaluate({"a": Dial(0.3), "b": Dial(0.35), "same": Dial(0.3)}, "per-drug")
    tests = result.tests.set_index(["model", "other", "metric"]).sort_index()
    by_drug = result.held_out.pivot_table("auc", "drug_id", "model").round(12)
    assert tests.loc[("a", "b", "auc"), "pairs"] == (NETWORK.treats.sum(axis=1) > 0).sum()
    expected = wilcoxon(by_drug["a"], by_drug["b"]).pvalue
    assert tests.loc[("a", "b", "auc"), "p_value"] == pytest.approx(expected, rel=0.05)
    assert tests.loc[("a", "same", "auc"), "p_value"] == 1
    smallest = tests.xs("auc", level="metric").sort_values("p_value").iloc[0]
    assert smallest["p_holm"] == pytest.approx(6 * smallest["p_value"], abs=0)


def test_saved_results_name_the_protocol_settings_seed_and_data(tmp_path):
    result = evaluate(
        "dial", "balanced", seed=5, settings={"signal": "0.7"}, first=2, output=tmp_path / "out"
    )
    record = json.loads((tmp_path / "out/evaluation.json").read_text())
    assert (record["seed"], record["fingerprint"]) == (5, NETWORK.fingerprint())
    assert record["models"]["dial"]["settings"]["signal"] == 0.7
    saved = {path.stem: pd.read_csv(path, sep="\t") for path in tmp_path.glob("out/*.tsv")}
    assert set(saved) == {"metrics", "folds", "tests", "held-out", "curves"}
    assert all((table["protocol"] == "balanced").all() for table in saved.values())
    pd.testing.assert_frame_equal(saved["metrics"], pd.DataFrame(result))
    assert len(list(tmp_path.glob("out/*.png"))) == 3
    for figure in (result.plot_roc(), result.plot_precision_recall(), result.plot_recall_at_k()):
        assert isinstance(figure, Figure)
        assert figure.axes[0].get_title("left") == "Protocol: balanced, 2 of 5 folds, random negatives"
        assert len(figure.axes[0].lines) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"sginal": 1}}, "dial has signal"),
        ({"settings": {"degree.signal": 1}}, "No model of this evaluation"),
        ({"grid": {"signal": "12"}}, "list of values"),
        ({"grid": {"signal": range(200), "threshold": range(200)}}, "40,000 points"),
        ({"grid": {"signal": [1, 2]}, "vary": {"signal": [3]}}, "both searched"),
        ({"without": "colour"}, "drug.chemical"),
        ({"without": "2"}, "Only emp-svd has meta-paths"),
        ({"without": "target"}, "goes with its edge type"),
        ({"without": "treated"}, "No model of this evaluation can"),
        ({"first": 0}, "at least 1"),
        ({"db": "graph.db"}, "not both"),
        ({"labels": "labels.tsv", "folds": 3}, "no folds"),
        ({"output": __file__}, "not a folder"),
    ],
)
def test_wrong_options_are_refused_before_any_fit(options, message):
    with pytest.raises(InputError, match=message):
        evaluate("dial", **options)
    assert not FITS

"""External labels and given folds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from support.networks import planted

import graphrepo
from graphrepo.api.pairs import positions
from graphrepo.errors import InputError
from graphrepo.loaders import read
from graphrepo.sources.merge import network_of

NETWORK = planted()
KNOWN = NETWORK.treats.toarray() > 0
DEGREE = np.outer(KNOWN.sum(axis=1) + 1, KNOWN.sum(axis=0) + 1)


def table(pairs, **columns):
    drugs, diseases = np.transpose(pairs)
    return pd.DataFrame({"drug": NETWORK.drugs[drugs], "disease": NETWORK.diseases[diseases], **columns})


def evaluate(*arguments, **options):
    return graphrepo.evaluate("degree", *arguments, network=NETWORK, **options)


def test_labelled_pairs_are_scored_and_no_others(tmp_path):
    pairs, labels = np.argwhere(~KNOWN)[::7][:200], np.arange(200) % 3 == 0
    table(pairs, label=labels * 1).to_csv(tmp_path / "labels.csv", sep=";", index=False, encoding="utf-16")
    result = evaluate(labels=tmp_path / "labels.csv", encoding="utf-16")
    assert result["protocol"][0] == "external"
    assert result["auc"][0] == pytest.approx(roc_auc_score(labels, DEGREE[*pairs.T]))
    assert result["aupr"][0] == pytest.approx(average_precision_score(labels, DEGREE[*pairs.T]))


def test_a_list_of_positives_stands_against_every_unknown_pair(caplog):
    caplog.set_level("INFO")
    new = np.argwhere(~KNOWN)[::50]
    stranger = pd.DataFrame({"drug": ["nobody"], "disease": ["DI001"]})
    result = evaluate(labels=pd.concat([table(new), table(new[:3]), table(np.argwhere(KNOWN)[:4]), stranger]))
    labels = np.zeros_like(KNOWN)
    labels[*new.T] = True
    assert result["auc"][0] == pytest.approx(roc_auc_score(labels[~KNOWN], DEGREE[~KNOWN]))
    assert "left out 4 pairs that are known" in caplog.text
    assert "left out 1 rows (1 positive)" in caplog.text


@pytest.mark.parametrize("protocol", ["all-pairs", "balanced", "fold-negatives", "per-drug"])
def test_given_folds_hold_out_their_own_pairs(protocol):
    pairs = np.argwhere(KNOWN)
    folds = table(pairs, fold=np.arange(len(pairs)) % 11 + 1)
    held_out = evaluate(protocol, given_folds=folds).held_out.sort_values(["drug_id", "disease_id"])
    assert held_out[["drug_id", "disease_id", "fold"]].to_numpy().tolist() == folds.to_numpy().tolist()


def test_a_folds_unknown_pairs_are_its_negatives_only_where_the_protocol_samples():
    folds = table([*np.argwhere(KNOWN)[::5][:30], *np.argwhere(~KNOWN)[::9][:44]], fold=["a", "b"] * 37)
    assert evaluate("balanced", given_folds=folds).per_fold["negatives"].tolist() == [22, 22]
    assert evaluate("all-pairs", given_folds=folds).per_fold["negatives"].tolist() == [(~KNOWN).sum()] * 2


def test_ids_are_found_in_any_spelling_but_never_guessed():
    diseases = pd.DataFrame(
        {
            "name": ["Asthma", "Gout", "gout"],
            "namespace": ["OMIM", "Mondo", "Entrez"],
            "xrefs": ["UMLS:C0004096", "", ""],
        },
        index=["600807", "MONDO:0005393", "Entrez:77"],
    )
    network = replace(NETWORK, nodes={"Disease": diseases})
    written = ["MIM:600807", "MONDO_0005393", "C0004096", "77", "asthma", "GOUT", "OMIM:77"]
    assert positions(network, "Disease", pd.Series(written)).tolist() == [0, 1, 0, 2, 0, -1, -1]


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("labels", "drug,disease,label\nDR000,DI001,1\nDR000,DI002,maybe", r"csv:3: the label 'maybe'"),
        (
            "labels",
            "drug,disease,label\nDR000,DI001,1\nDR000,DI001,0",
            "csv:3: DR000 and DI001 are labelled both",
        ),
        ("labels", "drug,disease,worked\nDR000,DI001,1\nDR000,DI002,0", "--label-column` as worked"),
        ("labels", "drug,disease\nx,y", "No pair"),
        ("labels", "drug,disease\n", "no rows"),
        ("labels", "drug,disease,label\nDR000,DI001,0", "no positive"),
        ("given_folds", "drug,disease\nDR000,DI001", "no column 'fold'"),
        (
            "given_folds",
            "drug,disease,fold\nDR000,DI001,1\nDR000,DI999,2",
            "csv:3: 'DI999' is not one disease",
        ),
        ("given_folds", "drug,disease,fold\nDR000,DI001,1", "holds no known treatment"),
        ("given_folds", "drug,disease,fold,label\nDR000,DI001,1,1", "csv:2: the label differs"),
    ],
)
def test_wrong_tables_are_refused_with_the_place(tmp_path, option, text, message):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        evaluate(**{option: tmp_path / "pairs.csv"})


def test_the_folds_of_emp_svd(shared_data):
    network = network_of(read("emp-svd", [shared_data / "emp-svd"]))
    balanced, every = (
        graphrepo.evaluate("degree", protocol, network=network, given_folds=shared_data / "emp-svd/folds")
        for protocol in ("balanced", "all-pairs")
    )
    assert balanced.per_fold["positives"].sum() == every.per_fold["positives"].sum() == 1827 + 3
    assert balanced.per_fold["negatives"].sum() == 1827 - 3
    assert (every.per_fold["negatives"] == 1186 * 449 - 1827).all()
    assert balanced["aupr"][0] > 0.85 > 0.1 > every["aupr"][0]


def test_rephetios_labels_are_scored_exactly(shared_data):
    network = network_of(read("hetionet", [shared_data / "hetionet"]))
    labels = shared_data / "rephetio/validation-statuses.tsv.gz"
    with pytest.raises(InputError, match="status_trials or status_drugcentral"):
        graphrepo.evaluate("degree", network=network, labels=labels)
    result = graphrepo.evaluate("degree", network=network, labels=labels, label_column="status_drugcentral")
    assert result.per_fold.loc[0, ["positives", "negatives"]].tolist() == [208, 207_572]

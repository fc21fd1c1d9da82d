"""Runs in a store: the record, the ranked lists, the fitted model, and the predicted TREATS edges."""

import json
import pkgutil
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from graphrepo.errors import InputError, StoreError
from graphrepo.models.base import Scorer
from graphrepo.runs import Run
from graphrepo.schema import CONTRAINDICATIONS, DISEASE, DRUG, TREATS
from graphrepo.store.change import PREDICTION_COLUMNS, RUN_COLUMNS, SOURCES, Change
from graphrepo.store.graph import Graph, positions
from graphrepo.store.packing import Parts, pack, pack_arrays, pack_table, unpack, unpack_arrays, unpack_table

MODELS_PACKAGE = "graphrepo.models."


def find(graph: Graph, model: str | None = None, run: str | None = None) -> dict[str, Any]:
    """The record of the latest run, among those of `model` if given. `run` is an id, or a model's name."""
    runs = graph.catalog.runs
    fitting = [r for r in runs if model in (None, r["model"]) and run in (None, r["id"], r["model"])]
    if fitting:
        return fitting[-1]
    if not runs:
        raise InputError(
            f"Nothing has been trained yet. Run `graphrepo train{f' --model {model}' if model else ''}`."
        )
    listed = ", ".join(record["id"] for record in runs)
    raise InputError(f"There is no run of {run or model!r}. Train that model, or choose from: {listed}.")


def read(graph: Graph, record: dict[str, Any]) -> Run:
    """The model is fetched now, and unpacked when it is first used."""
    name = f"run|{record['id']}|"
    drugs, diseases = (
        pd.Index(ids, dtype="str") for ids in json.loads(unpack(graph.attachment(f"{name}ids")))
    )
    model = graph.attachment(f"{name}model")
    candidates = unpack_table(graph.attachment(f"{name}candidates"))
    candidates = candidates.astype({"drug_rank": "Int64", "disease_rank": "Int64"})
    return Run(record, drugs, diseases, candidates, partial(_scorer, record["scorer"], model))


def _scorer(home: str, parts: Parts) -> Scorer:
    # The name comes from the store, so it may lead only to one of our models.
    if not home.startswith(MODELS_PACKAGE) or not home.partition(":")[2].isidentifier():
        raise StoreError(f"The run names a model, {home}, that is not graphrepo's. Train again.")
    return pkgutil.resolve_name(home).from_arrays(unpack_arrays(parts))


def write_back(graph: Graph, run: Run) -> Change:
    """Keep the run under a new id, and put its edges in place of those of the model's earlier runs."""
    change = Change(graph.catalog)
    change.catalog.runs_made += 1
    scorer = type(run.scorer)
    run.record.update(
        id=f"{run.record['model']}-{change.catalog.runs_made}",
        scorer=f"{scorer.__module__}:{scorer.__name__}",
    )
    name = f"run|{run.record['id']}|"
    change.catalog.runs.append(json.loads(json.dumps(run.record)))
    change.attach(f"{name}ids", pack(json.dumps([run.drugs.tolist(), run.diseases.tolist()]).encode()))
    change.attach(f"{name}candidates", pack_table(run.candidates))
    change.attach(f"{name}model", pack_arrays(run.scorer.arrays()))
    ids = _ids(graph)
    _withdraw(graph, change, [r["id"] for r in graph.catalog.runs if r["model"] == run.record["model"]], ids)
    node = {column: run.record[column] for column in RUN_COLUMNS} | {SOURCES: "train"}
    change.add("create_nodes", "Run", pd.DataFrame([node | {"parameters": json.dumps(node["parameters"])}]))
    change.add("create_edges", TREATS, _edges(graph, run, ids))
    return change


def prune(graph: Graph, runs: Collection[str]) -> Change:
    change = Change(graph.catalog)
    change.catalog.runs = [record for record in change.catalog.runs if record["id"] not in runs]
    for run in runs:
        change.catalog.forget(f"run|{run}|")
    _withdraw(graph, change, runs, _ids(graph))
    change.add("delete_nodes", "Run", pd.DataFrame({"id": list(runs)}))
    return change


def _ids(graph: Graph) -> dict[str, pd.Index]:
    return {node_type: graph.nodes(node_type).index for node_type in (DRUG, DISEASE)}


def _ends(heads: Any, tails: Any, ids: dict[str, pd.Index]) -> dict[str, pd.Categorical]:
    return {
        "head": pd.Categorical.from_codes(heads, ids[DRUG]),
        "tail": pd.Categorical.from_codes(tails, ids[DISEASE]),
    }


def _withdraw(graph: Graph, change: Change, runs: Collection[str], ids: dict[str, pd.Index]) -> None:
    if runs:
        edges = graph.predicted_edges(runs, ids)
        rows = pd.DataFrame({**_ends(edges["head"], edges["tail"], ids), "run": edges["label"].array})
        change.add("delete_predictions", TREATS, rows)


def _edges(graph: Graph, run: Run, ids: dict[str, pd.Index]) -> pd.DataFrame:
    """The graph may have changed during the fit, so each pair is checked again."""
    rows = run.candidates
    heads = positions(ids[DRUG], run.drugs)[rows["drug"]].astype(np.int64)
    tails = positions(ids[DISEASE], run.diseases)[rows["disease"]]
    still = (heads >= 0) & (tails >= 0)
    for relation in {TREATS, *CONTRAINDICATIONS} & {*graph.catalog.relations}:
        drugs, diseases = graph.edges(relation, ids)
        still &= ~np.isin(
            heads * len(ids[DISEASE]) + tails, drugs.astype(np.int64) * len(ids[DISEASE]) + diseases
        )
    rows = rows.assign(
        **_ends(heads, tails, ids), predicted=True, model=run.record["model"], run=run.record["id"]
    )
    rows = rows[still].sort_values(["drug", "disease"])
    return rows[["head", "tail", *(column for column in PREDICTION_COLUMNS if column in rows)]]

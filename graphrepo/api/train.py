"""Fit a model, score every pair, and write the top candidates back."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from graphrepo import models
from graphrepo.errors import InputError
from graphrepo.network import Network
from graphrepo.parallel import Workers
from graphrepo.progress import log
from graphrepo.runs import Run, make_run, scored_blocks
from graphrepo.store import Target, is_server, kept_runs, networks, open_store, snapshot, target_of
from graphrepo.store.change import Change
from graphrepo.store.counting import StoreCounts
from graphrepo.store.graph import Graph
from graphrepo.writing import require_table_path, write_rows

DEFAULT_MODEL = "ranker"
DEFAULT_TOP = 20

# A finished fit is worth waiting for another writer.
WRITE_WAIT_SECONDS = 30


def fit(
    network: Network,
    model: str = DEFAULT_MODEL,
    *,
    seed: int = 0,
    top: int = DEFAULT_TOP,
    settings: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Run:
    """Train with no store. Pass the result as `run` to `predict` and `explain`."""
    _require_numbers(seed, top)
    with Workers(jobs, scheduler) as workers:
        return make_run(network, model, models.build(model, settings), seed, top, workers)


def train(
    model: str = DEFAULT_MODEL,
    *,
    db: Target = None,
    seed: int = 0,
    top: int = DEFAULT_TOP,
    settings: Mapping[str, Any] | None = None,
    scores: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Fit, and write the `top` candidates of every drug and disease back as predicted TREATS edges.

    Returns those candidates, best first, with the run's record in `attrs["run"]`. `scores` names a file
    for the score of every pair not known to treat.
    """
    _require_numbers(seed, top)
    built = models.build(model, settings)
    if scores:
        require_table_path(scores)
    with open_store(db) as store, Workers(jobs, scheduler) as workers:
        network, census = store.read(_training_data)
        counts = StoreCounts(store)
        run = make_run(
            network,
            model,
            built,
            seed,
            top,
            workers,
            count=counts.count,
            sharing_a_protein=counts.sharing_a_protein,
        )
        if scores:
            write_rows(scores, _all_scores(run, network, workers))

        def plan(graph: Graph) -> Change:
            change = kept_runs.write_back(graph, run)
            snapshot.keep(change, network, census)
            return change

        store.write(plan, WRITE_WAIT_SECONDS)
    log.info(
        f"Run {run.record['id']} learnt from {network.treats.nnz:,} known treatments, and wrote "
        f"{len(run.candidates):,} predicted TREATS edges: the top {top} of each drug and each disease."
    )
    if is_server(target_of(db)):
        from graphrepo.api.browser import link

        log.info(f"See them in Neo4j Browser: {link(target_of(db), model)}")
    candidates = run.named_candidates()
    candidates.attrs["run"] = run.record
    return candidates


def _require_numbers(seed: int, top: int) -> None:
    if top < 1 or not 0 <= seed < 2**63:
        raise InputError("top must be at least 1, and seed a whole number from 0.")


def _training_data(graph: Graph) -> tuple[Network, str]:
    networks.require_data(graph)
    return networks.network(graph), snapshot.census(graph)


def _all_scores(run: Run, network: Network, workers: Workers) -> Iterator[pd.DataFrame]:
    for block, scores in scored_blocks(run.scorer, len(run.drugs), workers):
        unknown = network.treats[block].toarray() == 0
        drugs, diseases = np.nonzero(unknown)
        yield pd.DataFrame(
            {
                "drug_id": run.drugs[block][drugs],
                "disease_id": run.diseases[diseases],
                "score": scores[unknown],
            }
        )

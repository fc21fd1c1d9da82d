"""Ranked candidates, from a store's run or from one in memory."""

import os
from functools import partial

import pandas as pd

from graphrepo.api.graph import looking
from graphrepo.candidates import Question, answer
from graphrepo.errors import InputError
from graphrepo.lookup import LOOKUP_COLUMNS, find_node
from graphrepo.progress import log
from graphrepo.runs import Run
from graphrepo.schema import DISEASE, DRUG
from graphrepo.store import Target, kept_runs, snapshot
from graphrepo.store.graph import Graph
from graphrepo.writing import require_table_path, write_rows


def predict(
    *,
    drug: str | None = None,
    disease: str | None = None,
    top: int = 20,
    model: str | None = None,
    run: str | Run | None = None,
    rank_by: str = "score",
    contraindicated: bool = False,
    output: str | os.PathLike[str] | None = None,
    db: Target = None,
) -> pd.DataFrame:
    """The best candidates for a drug, for a disease, or overall, from the latest run or the one named.

    `run` is a run's id, or the result of `fit`. `rank_by="excess"` ranks by how far a pair exceeds what
    degree alone predicts. `contraindicated` keeps such pairs in. `output` also writes the rows to a file.
    """
    if drug is not None and disease is not None:
        raise InputError("Give a drug or a disease, not both. For one pair, use `graphrepo explain`.")
    if top < 1 or rank_by not in ("score", "excess"):
        raise InputError('top must be at least 1, and rank_by "score" or "excess".')
    if output:
        require_table_path(output)
    node_type, text = (DRUG, drug) if drug is not None else (DISEASE, disease)
    question = partial(Question, node_type, top=top, rank_by=rank_by, contraindicated=contraindicated)

    def look(graph: Graph) -> pd.DataFrame:
        record = kept_runs.find(graph, model, str(run) if run else None)
        node = None if text is None else find_node(graph.nodes(node_type, LOOKUP_COLUMNS), text, node_type)
        kept = kept_runs.read(graph, record)
        network = snapshot.network(graph)
        log.info(f"Run {record['id']}, seed {record['seed']}, trained {record['time']}.")
        if network.fingerprint() != record["fingerprint"]:
            log.info("The data has changed since this run. `graphrepo train` brings the scores up to date.")
        return answer(question(node), kept, network)

    if isinstance(run, Run) and run.network:
        node = None if text is None else find_node(run.network.nodes[node_type], text, node_type)
        rows = answer(question(node), run, run.network)
    else:
        rows = looking(db, look)
    if len(rows) < top:
        log.info(f"There are only {len(rows):,} candidates.")
    if len(rows) > 1 and rows[rank_by].nunique() == 1:
        log.info("The model cannot tell these candidates apart: they tie, and are in the order of their ids.")
    if output:
        write_rows(output, [rows])
    return rows

"""The evidence for one pair."""

from functools import partial

import numpy as np
import pandas as pd

from graphrepo.api.graph import looking
from graphrepo.api.provenance import edge_sources
from graphrepo.candidates import flags
from graphrepo.errors import InputError
from graphrepo.explanation.pair import Explanation, explain_pair
from graphrepo.explanation.provenance import EdgeSources
from graphrepo.lookup import LOOKUP_COLUMNS, find_node
from graphrepo.network import Network
from graphrepo.progress import log
from graphrepo.runs import Run, ruled_out
from graphrepo.schema import DISEASE, DRUG
from graphrepo.store import Target, kept_runs, snapshot
from graphrepo.store.graph import Graph


def explain(
    drug: str,
    disease: str,
    *,
    top: int = 10,
    model: str | None = None,
    run: str | Run | None = None,
    db: Target = None,
) -> Explanation:
    """The `top` strongest paths between any drug and disease, as a DataFrame that draws itself in a notebook.

    It also has `summary`, `similar`, `shares`, `query_text`, `plot()` and `plot_shares()`. The score is that
    of the latest run, or of `run`: an id, or the result of `fit`.
    """
    if top < 1:
        raise InputError("top must be at least 1.")

    def pair(drugs: pd.DataFrame, diseases: pd.DataFrame) -> tuple[str, str]:
        return find_node(drugs, drug, DRUG), find_node(diseases, disease, DISEASE)

    def explained(
        ids: tuple[str, str], network: Network, kept: Run | None, sources: EdgeSources | None
    ) -> Explanation:
        at = network.drugs.get_loc(ids[0]), network.diseases.get_loc(ids[1])
        facts = {
            "drug_id": ids[0],
            "disease_id": ids[1],
            "known": bool(network.treats[at]),
            "candidate": not ruled_out(network)[at],
            "flags": flags(network, *np.array(at)[:, None])[0],
        }
        return explain_pair(network, kept, facts, top, sources)

    def look(graph: Graph) -> Explanation:
        ids = pair(graph.nodes(DRUG, LOOKUP_COLUMNS), graph.nodes(DISEASE, LOOKUP_COLUMNS))
        kept = None
        if graph.catalog.runs or model or run:
            kept = kept_runs.read(graph, kept_runs.find(graph, model, str(run) if run else None))
        network = snapshot.network(graph)
        if kept and network.fingerprint() != kept.record["fingerprint"]:
            log.info("The paths are today's, but the score is from older data. `graphrepo train` renews it.")
        return explained(ids, network, kept, partial(edge_sources, graph, network))

    if isinstance(run, Run) and run.network:
        return explained(pair(run.network.nodes[DRUG], run.network.nodes[DISEASE]), run.network, run, None)
    return looking(db, look)

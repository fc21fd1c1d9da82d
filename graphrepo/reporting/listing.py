"""A report's candidates, with their evidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from graphrepo import candidates
from graphrepo.explanation.evidence import Evidence
from graphrepo.explanation.provenance import EdgeSources, sources_of
from graphrepo.explanation.wording import names
from graphrepo.network import Network
from graphrepo.runs import Run, ruled_out
from graphrepo.schema import DISEASE, DRUG

MAX_CANDIDATES = 200_000
PATHS_EACH = 5


class Listing(NamedTuple):
    network: Network
    run: Run
    rows: pd.DataFrame
    scope: str
    """Which of the run's pairs the rows are."""
    evidence: Evidence
    sources: list[str]
    """For each row of the evidence."""


def listing(
    network: Network, run: Run, question: candidates.Question | None, edge_sources: EdgeSources | None
) -> Listing:
    """With no question, all the candidates that the run stored."""
    if question:
        rows = candidates.answer(question, run, network).drop(columns=["reason", "run"])
        ranks = run.named_candidates()[["drug_id", "disease_id", "drug_rank", "disease_rank"]]
        rows, scope = rows.merge(ranks, how="left"), f"The top {len(rows):,}"
    else:
        rows, scope = _stored(network, run), f"The top {run.record['top']:,} of each drug and each disease"
        if len(rows) > MAX_CANDIDATES:
            rows, scope = (
                rows.head(MAX_CANDIDATES),
                f"{scope}, cut to the best {MAX_CANDIDATES:,} of {len(rows):,}",
            )
    at = network.drugs.get_indexer(rows["drug_id"]), network.diseases.get_indexer(rows["disease_id"])
    evidence = Evidence(network, *at, PATHS_EACH)
    return Listing(network, run, rows, scope, evidence, sources_of(list(evidence.chains()), edge_sources))


def _stored(network: Network, run: Run) -> pd.DataFrame:
    """Less the pairs that have since left the graph, become known, or been contraindicated."""
    rows = run.named_candidates()
    rows = rows[rows["drug_id"].isin(network.drugs) & rows["disease_id"].isin(network.diseases)]
    drugs, diseases = (
        network.drugs.get_indexer(rows["drug_id"]),
        network.diseases.get_indexer(rows["disease_id"]),
    )
    still = ruled_out(network)[drugs, diseases] == 0 if len(rows) else np.zeros(0, bool)
    rows, drugs, diseases = rows[still].reset_index(drop=True), drugs[still], diseases[still]
    rows.insert(0, "rank", np.arange(1, len(rows) + 1))
    rows.insert(2, "drug_name", names(network, DRUG).array[drugs])
    rows.insert(4, "disease_name", names(network, DISEASE).array[diseases])
    return rows.assign(flags=candidates.flags(network, drugs, diseases))

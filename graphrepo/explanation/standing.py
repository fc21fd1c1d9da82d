"""What a run says of one pair."""

from typing import Any

import numpy as np
import pandas as pd

from graphrepo.explanation.shares import shares_of
from graphrepo.network import Floats, Network
from graphrepo.runs import Run, described, ruled_out

NO_SHARES = pd.DataFrame({"evidence": pd.Series(dtype="str"), "contribution": 0.0, "share": 0.0})


def standing(run: Run, network: Network, drug_id: str, disease_id: str) -> dict[str, Any]:
    """The score, confidence and ranks. A pair that is no candidate gets the ranks that it would have."""
    drug, disease = run.drugs.get_loc(drug_id), run.diseases.get_loc(disease_id)
    of_drug = run.scorer.score(slice(drug, drug + 1))[0]
    of_disease = run.scorer.score(diseases=slice(disease, disease + 1))[:, 0]
    closed = ruled_out(network)
    open_diseases = network.diseases[closed[[network.drugs.get_loc(drug_id)]].toarray()[0] == 0]
    open_drugs = network.drugs[closed[:, [network.diseases.get_loc(disease_id)]].toarray()[:, 0] == 0]
    figures: dict[str, Any] = {"score": float(of_drug[disease])}
    figures["drug_rank"], figures["drug_candidates"] = _rank(
        of_drug, disease, run.diseases.isin(open_diseases)
    )
    figures["disease_rank"], figures["disease_candidates"] = _rank(
        of_disease, drug, run.drugs.isin(open_drugs)
    )
    pair = described(pd.DataFrame({"drug": [drug], "disease": [disease]}), run.scorer)
    return figures | {name: values.tolist()[0] for name, values in pair.iloc[:, 2:].items()}


def pair_shares(run: Run, drug_id: str, disease_id: str) -> tuple[pd.DataFrame, str]:
    """`share` is a contribution over the sum of the sizes of all. Also, what the figures mean."""
    at = run.drugs.get_indexer([drug_id]), run.diseases.get_indexer([disease_id])
    parts, baseline, meaning = shares_of(run.scorer, run.record["model"], *at)
    if not parts.size:
        return NO_SHARES, meaning
    own = parts.iloc[0].sort_values(ascending=False, kind="stable")
    rows = pd.DataFrame({"evidence": own.index, "contribution": own.to_numpy(float)})
    rows["share"] = rows["contribution"] / (own.abs().sum() or 1)
    return rows, f"{meaning} Such a pair scores {baseline[0]:.3g}." if baseline[0] else meaning


def _rank(scores: Floats, own: int, rivals: Any) -> tuple[int, int]:
    """Ties go to the lower id, as in every list."""
    ahead = (scores > scores[own]) | ((scores == scores[own]) & (np.arange(len(scores)) < own))
    rivals = rivals & (np.arange(len(scores)) != own)
    return int((ahead & rivals).sum()) + 1, int(rivals.sum()) + 1

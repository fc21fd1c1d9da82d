"""Answer a question from a run, as the graph stands now: a pair that has since become known is left out."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo import ranking
from graphrepo.errors import InputError, ModelError
from graphrepo.explanation import best_reasons
from graphrepo.models.base import ALL, Rehearsed
from graphrepo.network import Floats, Network, Positions, adjacency
from graphrepo.runs import Run, described, digest_of, ruled_out
from graphrepo.schema import DISEASE, DRUG, EVIDENCE_PREFIX


class Question(NamedTuple):
    node_type: str
    node: str | None
    """The id of a drug or a disease, or None for the best pairs overall."""
    top: int
    rank_by: str
    contraindicated: bool


def answer(question: Question, run: Run, network: Network) -> pd.DataFrame:
    now = network.drugs.get_indexer(run.drugs), network.diseases.get_indexer(run.diseases)
    drugs, diseases = (network.treats if question.contraindicated else ruled_out(network)).nonzero()
    drugs, diseases = (
        run.drugs.get_indexer(network.drugs)[drugs],
        run.diseases.get_indexer(network.diseases)[diseases],
    )
    scored = (drugs >= 0) & (diseases >= 0)
    excluded = adjacency(drugs[scored], diseases[scored], (len(run.drugs), len(run.diseases)))
    place = _place(question, run)
    rows = _kept(question, run, place)
    rows = rows[
        (now[0][rows["drug"]] >= 0)
        & (now[1][rows["disease"]] >= 0)
        & ~_holds(excluded, rows["drug"], rows["disease"])
    ]
    # The stored lists lack the pairs that were ruled out then, and one of those may be a candidate now.
    if (
        len(rows) < question.top
        or question.rank_by != "score"
        or run.record["ruled_out"] != digest_of(excluded)
    ):
        rows = _scored_again(question, run, place, excluded, now)
    rows = rows.head(question.top)
    return _presented(rows, network, now[0][rows["drug"]], now[1][rows["disease"]]).assign(
        run=run.record["id"]
    )


def flags(network: Network, drugs: Positions, diseases: Positions) -> list[str]:
    """What else the graph says of each pair, such as "trialled; ctd"."""
    words: list[list[str]] = [[] for _ in drugs]
    for relation, matrix in network.edges.items():
        if relation.is_flag:
            word = relation.type.removeprefix(EVIDENCE_PREFIX).removesuffix("_FOR").lower().replace("_", " ")
            for row in np.flatnonzero(
                _holds(matrix if relation.head == DRUG else matrix.T.tocsr(), drugs, diseases)
            ):
                words[row].append(word)
    return ["; ".join(dict.fromkeys(own)) for own in words]


def _holds(matrix: csr_array, rows: Positions, columns: Positions) -> np.ndarray:
    return matrix[np.asarray(rows), np.asarray(columns)] > 0 if len(rows) else np.zeros(0, bool)


def _place(question: Question, run: Run) -> int | None:
    ids = run.drugs if question.node_type == DRUG else run.diseases
    if question.node is not None and question.node not in ids:
        raise InputError(
            f"{question.node} came into the graph after run {run.record['id']}. Run `graphrepo train`."
        )
    return None if question.node is None else ids.get_loc(question.node)


def _kept(question: Question, run: Run, place: int | None) -> pd.DataFrame:
    """The head of the list, as far as the run's stored candidates hold it with no gap."""
    rows, top = run.candidates, run.record["top"]
    if place is None:
        ends = rows["drug_rank"].eq(top).fillna(False).to_numpy(bool)
        return rows.iloc[: np.argmax(ends) + 1] if ends.any() else rows
    side = question.node_type.lower()
    return rows[(rows[side] == place) & rows[f"{side}_rank"].le(top).fillna(False)]


def _scored_again(
    question: Question, run: Run, place: int | None, excluded: csr_array, now: tuple[Positions, Positions]
) -> pd.DataFrame:
    scorer = run.scorer
    if question.rank_by == "excess" and not isinstance(scorer, Rehearsed):
        raise ModelError(
            f"{run.record['model']} does not measure the excess over degree. Train the ranker for that."
        )
    measure = getattr(scorer, question.rank_by)
    one = ALL if place is None else slice(place, place + 1)
    diseases = one if question.node_type == DISEASE else ALL
    blocks = (
        ranking.blocks(len(run.drugs))
        if place is None
        else [one if question.node_type == DRUG else slice(0, len(run.drugs))]
    )

    def block(drugs: slice) -> tuple[slice, Floats]:
        scores = np.array(measure(drugs, diseases), np.float64)
        scores[now[0][drugs] < 0] = scores[:, now[1][diseases] < 0] = -np.inf
        return drugs, ranking.without(scores, excluded[drugs, diseases])

    rows = ranking.best_pairs(map(block, blocks), question.top)
    rows["disease"] += diseases.start or 0
    if question.rank_by != "score":
        for drugs in blocks:
            inside = rows[rows["drug"].between(drugs.start, drugs.stop - 1)]
            if len(inside):
                at = inside["drug"] - drugs.start, inside["disease"] - (diseases.start or 0)
                rows.loc[inside.index, "score"] = np.asarray(scorer.score(drugs, diseases), np.float64)[at]
    return described(rows, scorer)


def _presented(rows: pd.DataFrame, network: Network, drugs: Positions, diseases: Positions) -> pd.DataFrame:
    columns = {"rank": np.arange(1, len(rows) + 1)}
    for node_type, at in ((DRUG, drugs), (DISEASE, diseases)):
        nodes = network.nodes[node_type].iloc[at]
        columns[f"{node_type.lower()}_id"] = nodes.index
        columns[f"{node_type.lower()}_name"] = nodes["name"].where(nodes["name"] != "", nodes.index).array
    figures = rows.drop(columns=["drug", "disease", "drug_rank", "disease_rank"], errors="ignore")
    table = pd.concat([pd.DataFrame(columns), figures.reset_index(drop=True)], axis=1)
    texts = {"flags": flags(network, drugs, diseases), "reason": best_reasons(network, drugs, diseases)}
    return table.assign(**{name: pd.array(values, dtype="str") for name, values in texts.items()})

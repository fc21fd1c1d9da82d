"""What the reproductions share: our figures beside a paper's, and its case studies beside ours."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo import __version__
from graphrepo.evaluation.entries import Entry
from graphrepo.evaluation.harness import Fit, Study, fitted
from graphrepo.evaluation.protocols import Split
from graphrepo.evaluation.results import save_all
from graphrepo.network import Floats, Network
from graphrepo.parallel import Workers
from graphrepo.progress import log
from graphrepo.schema import DISEASE, DRUG

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = ["part", "row", "metric", "ours", "paper", "protocol"]
ALL_KNOWN = "trained on all known pairs"

Pair = tuple[str, str]


class Reproduction(pd.DataFrame):  # type: ignore[misc]
    """`part, row, metric, ours, paper, protocol`. `paper` is empty where the paper prints no figure."""

    _metadata: ClassVar[list[str]] = ["record", "tables", "figures"]

    record: dict[str, Any]
    """Seed, data fingerprint, version, and notes on stand-ins."""
    tables: dict[str, pd.DataFrame]
    """What does not fit the columns: the case studies' lists, and the objective at each iteration."""
    figures: dict[str, Figure]

    def save(self, folder: str | Path) -> None:
        save_all(
            Path(folder), {"comparison": self, **self.tables}, self.figures, "reproduction.json", self.record
        )


@dataclass
class Findings:
    """Collects what the parts of one reproduction find."""

    study: Study
    workers: Workers
    rows: list[pd.DataFrame] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)
            log.info(sentence)

    def compare(self, part: str, ours: pd.DataFrame, paper: pd.DataFrame | None, protocol: str) -> None:
        """Both tables have a row per method and a column per metric. A row that we lack stays, empty."""
        paper = pd.DataFrame() if paper is None else paper
        rows = ours.index.union(paper.index, sort=False)
        sides = {"ours": ours, "paper": paper}
        both = pd.DataFrame(
            {
                name: side.reindex(index=rows, columns=ours.columns).astype(float).stack()
                for name, side in sides.items()
            }
        )
        both = both.dropna(how="all").rename_axis(["row", "metric"]).reset_index()
        self.rows.append(both.assign(part=part, protocol=protocol)[COLUMNS])

    def candidate_scores(self, entry: Entry) -> Floats:
        """Scores after training on every known pair. Those pairs score below all others."""
        network = self.study.network
        whole = Study(network, self.study.protocol, [Split(csr_array(network.treats.shape))], self.study.seed)
        [scores] = self.workers.map(_all_scores, whole, [Fit(entry, 0)], "Training on all pairs")
        scores[network.treats.nonzero()] = -np.inf
        return scores

    def case_studies(self, scores: Floats, cases: Mapping[str, Sequence[Pair]]) -> None:
        """A case whose pairs all have one drug, or one disease, is ranked among that node's candidates."""
        lists = pd.concat(
            [_case(self.study.network, scores, *case) for case in cases.items()], ignore_index=True
        )
        self.tables["case-studies"] = lists
        sizes = lists.groupby("case", sort=False)["rank"].transform("size")
        counts = (
            pd.DataFrame({"ours": lists["our_rank_of_paper"] <= sizes, "paper": 1})
            .groupby(lists["case"], sort=False)
            .sum()
        )
        counts.loc["all"] = counts.sum()
        ours, paper = (counts[side].to_frame("candidates in our list") for side in counts)
        self.compare("case-studies", ours, paper, ALL_KNOWN)

    def run(self, paper: str, parts: Sequence[Callable[[Any], None]]) -> Reproduction:
        for part in parts:
            part(self)
        result = Reproduction(pd.concat(self.rows, ignore_index=True))
        result.tables, result.figures = self.tables, self.figures
        result.record = {
            "paper": paper,
            "seed": self.study.seed,
            "fingerprint": self.study.network.fingerprint(),
            "version": __version__,
            "notes": self.notes,
        }
        return result


def published(columns: Sequence[str], rows: Mapping[str, Sequence[float | None]]) -> pd.DataFrame:
    return pd.DataFrame.from_dict(dict(rows), orient="index", columns=list(columns))


def _all_scores(study: Study, fit: Fit, threads: int) -> Floats:
    return fitted(study, fit, threads)[0].score()


def _case(network: Network, scores: Floats, case: str, pairs: Sequence[Pair]) -> pd.DataFrame:
    ids = (network.drugs, network.diseases)
    drugs, diseases = (
        index.get_indexer(ends) for index, ends in zip(ids, zip(*pairs, strict=True), strict=True)
    )
    in_scope = np.isfinite(scores)
    if len({drug for drug, _ in pairs}) == 1:
        in_scope &= (np.arange(len(scores)) == drugs[0])[:, None]
    elif len({disease for _, disease in pairs}) == 1:
        in_scope &= np.arange(scores.shape[1]) == diseases[0]
    order = np.flatnonzero(in_scope)[np.argsort(-scores[in_scope], kind="stable")]
    ranks = pd.Series(np.arange(1, len(order) + 1), order, dtype="Int64")
    theirs = np.where((drugs >= 0) & (diseases >= 0), drugs * scores.shape[1] + diseases, -1)
    ours = [(ids[0][code // scores.shape[1]], ids[1][code % scores.shape[1]]) for code in order[: len(pairs)]]

    def named(listed: Sequence[Pair]) -> pd.Series:
        names = (network.nodes[DRUG]["name"], network.nodes[DISEASE]["name"])
        return pd.Series([f"{names[0].get(a) or a}: {names[1].get(b) or b}" for a, b in listed], dtype="str")

    return pd.DataFrame(
        {
            "case": case,
            "rank": range(1, len(pairs) + 1),
            "ours": named(ours),
            "paper": named(pairs),
            "our_rank_of_paper": ranks.reindex(theirs).array,
        }
    )

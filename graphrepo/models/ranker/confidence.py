"""For each candidate: where its score comes from, how stable its rank is, and whether its evidence is thin."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphrepo.models.ranker.committee import Committee
from graphrepo.models.ranker.evidence import Evidence, Graph, Table
from graphrepo.models.ranker.planes import Pairs, Reader
from graphrepo.models.ranker.rehearsal import Round
from graphrepo.network import Floats, Positions
from graphrepo.parallel import Workers

_SLICE = 4096
_ENOUGH_SUPPORT = 2


@dataclass(frozen=True)
class Verdicts:
    """A committee's view of the pairs of a table."""

    committee: Committee
    table: Table
    jobs: int

    def _over_slices(self, work) -> Floats:
        def run(_: None, part: slice, _threads: int) -> Floats:
            return work(self.committee.scaling(self.table.features(part)))

        parts = [slice(start, start + _SLICE) for start in range(0, len(self.table.pairs.drugs), _SLICE)]
        return np.concatenate(list(Workers(self.jobs).map(run, None, parts, "Scoring")))

    def scores(self, member: int | None = None) -> Floats:
        return self._over_slices(
            self.committee.score if member is None else self.committee.members[member].score
        )

    def parts(self, kinds: list[str]) -> tuple[NDArray[np.str_], Floats]:
        names = np.array(list(dict.fromkeys(kinds)))
        grouping = (np.array(kinds)[:, None] == names).astype(np.float32) / len(self.committee.members)
        nothing = self.committee.scaling(np.zeros((1, len(kinds)), np.float32))

        def work(inputs: Floats) -> Floats:
            return (sum(m.contributions(inputs, nothing) for m in self.committee.members) @ grouping).astype(
                np.float16
            )

        return names, self._over_slices(work)


def rank_bounds(graph: Graph, rounds: list[Round], verdicts: Verdicts, scores: Floats) -> Positions:
    """The best and worst place of each drug for its disease, as each fold of treatments is left out in turn."""
    pairs, committee = verdicts.table.pairs, verdicts.committee
    known = graph.treats[pairs.drugs, pairs.diseases] > 0
    best = worst = _ranks(pairs, scores, known)
    for number, played in enumerate(rounds):
        table = graph.evidence(played.visible(graph.treats)).at(pairs, verdicts.jobs)
        ranks = _ranks(
            pairs, Verdicts(committee, table, verdicts.jobs).scores(number % len(committee.members)), known
        )
        best, worst = np.minimum(best, ranks), np.maximum(worst, ranks)
    return np.column_stack([best, worst]).astype(np.min_scalar_type(graph.treats.shape[0] + 1))


def thin(evidence: Evidence, pairs: Pairs) -> NDArray[np.bool_]:
    read = Reader(evidence.known, pairs)
    return np.sum([read(plane).values for plane in evidence.support], axis=0) < _ENOUGH_SUPPORT


def _ranks(pairs: Pairs, scores: Floats, known: NDArray[np.bool_]) -> Positions:
    """One more than the number of the disease's unknown pairs that come first."""
    order = np.argsort(pairs.diseases * 1e3 - np.clip(scores, -400, 400), kind="stable")
    unknown, diseases = ~known[order], pairs.diseases[order]
    ahead = unknown.cumsum() - unknown
    ranks = np.empty(len(order), int)
    ranks[order] = ahead - ahead[np.searchsorted(diseases, diseases)] + 1
    return ranks

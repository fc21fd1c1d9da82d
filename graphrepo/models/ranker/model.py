"""The ranker: it learns to find treatments by hiding known ones from itself."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from graphrepo.errors import ModelError
from graphrepo.models.base import Context
from graphrepo.models.ranker import calibration, confidence
from graphrepo.models.ranker.committee import Committee
from graphrepo.models.ranker.evidence import Graph
from graphrepo.models.ranker.panel import Panel
from graphrepo.models.ranker.planes import Pairs
from graphrepo.models.ranker.rehearsal import Rows, Task, rehearse, rounds
from graphrepo.models.ranker.scorer import Candidates, Described
from graphrepo.models.ranker.standin import StandIn
from graphrepo.models.settings import Settings, setting
from graphrepo.network import Network
from graphrepo.parallel import Workers, one_blas_thread

_LEAST_TREATMENTS, _LEAST_NODES = 50, 10
_MOST_PAIRS = 1_500_000
# Graphs with random treatments stay below this.
_LEAST_GAIN = 0.1


@dataclass(frozen=True)
class Ranker(Settings):
    """Learns from every kind of evidence in the graph, by rehearsing on hidden treatments."""

    members: int = setting(4, "Networks whose scores are averaged.", 1, 50)
    large: bool = setting(False, "Take the path for large graphs, whatever the size.")
    candidates: int = setting(
        100, "On a large graph, the pairs of each drug and disease that are fully scored.", 1
    )
    without: tuple[str, ...] = setting(
        (), "Kinds of similarity to leave out, such as chemical or disease.gene."
    )

    def fit(self, train: Network, context: Context) -> Candidates:
        _require_enough(train.treats)
        with one_blas_thread():
            return self._fit(Graph(train, self.without, self.large, context.jobs), context)

    def _fit(self, graph: Graph, context: Context) -> Candidates:
        treats, jobs = graph.treats, context.jobs
        plan, committees, rehearsed = rounds(treats, context.rng), {}, {}
        for task, played in plan.items():
            rows = rehearsed[task] = Rows.joined(Workers(jobs).map(rehearse, graph, played, "Rehearsing"))
            size = self.members if task == Task.PAIRS else max(self.members // 2, 1)
            committees[task] = Committee.fit(rows, size, context.rng, jobs)
        rows, panel = rehearsed[Task.PAIRS], Panel(committees, jobs)

        evidence, shape = graph.evidence(treats), np.array(treats.shape)
        screened = self.large or shape.prod() > _MOST_PAIRS
        if screened:
            pairs = evidence.screen.candidates(treats, self.candidates)
            starts, columns = np.searchsorted(pairs.drugs, np.arange(shape[0] + 1)), pairs.diseases
        else:
            pairs = Pairs(*np.divmod(np.arange(shape.prod()), shape[1]))
            starts, columns = np.zeros((2, 0), int)
        table = evidence.at(pairs, jobs)
        scores = panel.scores(table)
        stand_in = StandIn.fit(evidence.screen, pairs, scores) if screened else None
        plain = shape, starts.astype(np.int32), columns.astype(np.int32), scores, stand_in
        if not context.for_users:
            return Candidates(*plain)

        thin, (kinds, parts) = confidence.thin(evidence, pairs), panel.parts(table, scores)
        del table, evidence
        bands = context.details["reliability"] = calibration.reliability(committees[Task.PAIRS], rows)
        by_degree = calibration.DegreeModel.fit(rows)
        if calibration.gain(committees[Task.PAIRS], by_degree, rows) < _LEAST_GAIN:
            context.notes.append(
                "In rehearsal the ranker found hidden treatments little better than their drugs' and diseases' "
                "numbers of treatments did, so these candidates say little. Load more evidence."
            )
        return Described(
            *plain,
            *by_degree.odds(treats.sum(axis=1), treats.sum(axis=0)),
            calibration.hit_curve(bands),
            confidence.rank_bounds(graph, plan[Task.PAIRS], panel, pairs, scores),
            thin,
            kinds,
            parts,
        )


def _require_enough(treats: csr_array) -> None:
    drugs, diseases = (np.count_nonzero(treats.sum(axis=axis)) for axis in (1, 0))
    unknown = drugs * diseases - treats.nnz
    if min(treats.nnz, unknown) < _LEAST_TREATMENTS or min(drugs, diseases) < _LEAST_NODES:
        raise ModelError(
            f"The ranker learns by hiding known treatments. It needs at least {_LEAST_TREATMENTS} of them, "
            f"and as many unknown pairs, among {_LEAST_NODES} or more treating drugs and treated diseases "
            f"each. This graph has {treats.nnz:,}, and {unknown:,} unknown pairs, among {drugs:,} drugs and "
            f"{diseases:,} diseases. Load more, or use a simpler model: `--model mbirw` or `--model degree`."
        )

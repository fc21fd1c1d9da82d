"""The ranker: it learns to find treatments by hiding known ones from itself."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from graphrepo.errors import ModelError
from graphrepo.models.base import Context
from graphrepo.models.ranker import calibration, confidence
from graphrepo.models.ranker.committee import Committee
from graphrepo.models.ranker.evidence import Graph
from graphrepo.models.ranker.planes import Pairs
from graphrepo.models.ranker.rehearsal import Rows, Task, rehearse, rounds
from graphrepo.models.ranker.scorer import Candidates, Described
from graphrepo.models.settings import Settings, setting
from graphrepo.network import Network
from graphrepo.parallel import Workers

_LEAST_TREATMENTS, _LEAST_NODES = 50, 10
_MOST_PAIRS = 2_000_000


@dataclass(frozen=True)
class Ranker(Settings):
    """Learns from every kind of evidence in the graph, by rehearsing on hidden treatments."""

    members: int = setting(5, "Networks whose scores are averaged.", 2, 50)
    large: bool = setting(False, "Take the path for large graphs, whatever the size.")
    candidates: int = setting(
        100, "On a large graph, the pairs of each drug and disease that are fully scored.", 1
    )
    without: tuple[str, ...] = setting((), "Kinds of similarity, or edge types, to leave out.")

    def fit(self, train: Network, context: Context) -> Candidates:
        _require_enough(train.treats)
        with threadpool_limits(1, user_api="blas"):
            return self._fit(Graph(train, self.without, self.large), context)

    def _fit(self, graph: Graph, context: Context) -> Candidates:
        treats = graph.treats
        played = rounds(treats, context.rng)
        rows = Rows.joined(Workers(context.jobs).map(rehearse, graph, played, "Rehearsing"))
        committee = Committee.fit(rows, self.members, context.rng, context.jobs)
        of_pairs = rows.task == Task.PAIRS
        unseen, rows = committee.unseen_scores(rows)[of_pairs], rows.where(of_pairs)

        evidence = graph.evidence(treats)
        shape = np.array(treats.shape)
        if self.large or shape.prod() > _MOST_PAIRS:
            screen, pairs = evidence.screen, evidence.screen.candidates(treats, self.candidates)
            starts, columns = np.searchsorted(pairs.drugs, np.arange(shape[0] + 1)), pairs.diseases
            line = calibration.logistic(np.log(rows.screened)[:, None], rows)
        else:
            screen, pairs = None, Pairs(*np.divmod(np.arange(shape.prod()), shape[1]))
            starts = columns = np.zeros(0, int)
            line = np.zeros(2)
        verdicts = confidence.Verdicts(committee, evidence.at(pairs, context.jobs), context.jobs)
        scores = verdicts.scores()
        plain = shape, starts.astype(np.int32), columns.astype(np.int32), scores, line, screen
        if not context.for_users:
            return Candidates(*plain)

        bands = context.details["reliability"] = calibration.reliability(unseen, rows)
        return Described(
            *plain,
            *calibration.degree_odds(rows, treats.sum(axis=1), treats.sum(axis=0)),
            calibration.hit_curve(bands),
            confidence.rank_bounds(graph, [r for r in played if r.task == Task.PAIRS], verdicts, scores),
            confidence.thin(evidence, pairs),
            *verdicts.parts(evidence.kinds),
        )


def _require_enough(treats: csr_array) -> None:
    drugs, diseases = (np.count_nonzero(treats.sum(axis=axis)) for axis in (1, 0))
    unknown = treats.shape[0] * treats.shape[1] - treats.nnz
    if min(treats.nnz, unknown) < _LEAST_TREATMENTS or min(drugs, diseases) < _LEAST_NODES:
        raise ModelError(
            f"The ranker learns by hiding known treatments, and needs at least {_LEAST_TREATMENTS} of them among "
            f"{_LEAST_NODES} drugs and {_LEAST_NODES} diseases, and as many unknown pairs. This graph has "
            f"{treats.nnz:,} among {drugs:,} drugs and {diseases:,} diseases, and {unknown:,} unknown pairs. "
            "Load more, or use a simpler model: `--model mbirw` or `--model degree`."
        )

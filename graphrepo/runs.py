"""A run: one model fitted to one network, with its record and its ranked lists."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrepo import __version__, ranking
from graphrepo.errors import ModelError
from graphrepo.models.base import Context, Model, Rehearsed, Scorer
from graphrepo.network import Floats, Network
from graphrepo.parallel import Workers, one_blas_thread
from graphrepo.progress import log
from graphrepo.schema import CONTRAINDICATIONS


@dataclass
class Run:
    """`record` has `id`, `model`, `parameters`, `seed`, `fingerprint`, `version`, `time`, `top`, `notes`,
    `details` and `ruled_out`. `candidates` names nodes by their place in `drugs` and `diseases`, and
    goes best first."""

    record: dict[str, Any]
    drugs: pd.Index
    diseases: pd.Index
    candidates: pd.DataFrame
    make_scorer: Callable[[], Scorer]
    network: Network | None = None
    """The network that was fitted, for a run that no store holds."""

    @cached_property
    def scorer(self) -> Scorer:
        return self.make_scorer()

    def named_candidates(self) -> pd.DataFrame:
        """The candidates with `drug_id` and `disease_id` in place of the two positions."""
        rows = self.candidates
        ids = pd.DataFrame(
            {"drug_id": self.drugs[rows["drug"]], "disease_id": self.diseases[rows["disease"]]}
        )
        return pd.concat([ids, rows.drop(columns=["drug", "disease"])], axis=1)

    def __repr__(self) -> str:
        return f"<Run {self.record['id']}: {len(self.candidates):,} candidates, seed {self.record['seed']}>"


def ruled_out(network: Network) -> csr_array:
    """The pairs that are no candidates: known to treat, or contraindicated."""
    return sum((network.edges[r] for r in CONTRAINDICATIONS if r in network.edges), start=network.treats)


def digest_of(pairs: csr_array) -> str:
    keys = np.sort(np.ravel_multi_index(pairs.nonzero(), pairs.shape)).astype("<i8")
    return hashlib.sha256(keys.data).hexdigest()[:16]


def _score_block(scorer: Scorer, drugs: slice, threads: int) -> Floats:
    scores = np.asarray(scorer.score(drugs), np.float64)
    if not np.isfinite(scores).all():
        raise ModelError(
            "The model gave scores that are not numbers. Try its default settings, or another model."
        )
    return scores


def scored_blocks(scorer: Scorer, drugs: int, workers: Workers) -> Iterator[tuple[slice, Floats]]:
    scorer.score(slice(0, 1))  # A scorer builds its caches on first use, which threads should not race for.
    blocks = ranking.blocks(drugs)
    return zip(blocks, workers.map(_score_block, scorer, blocks, "Scoring"), strict=True)


def make_run(
    network: Network, name: str, model: Model, seed: int, top: int, workers: Workers, **counting: Any
) -> Run:
    """`counting` replaces the Context's ways of counting paths."""
    if not len(network.drugs) or not len(network.diseases) or not network.treats.nnz:
        raise ModelError(
            "The graph has no known treatment to learn from. Load some, such as a `treats` table with "
            "`graphrepo load tables`."
        )
    context = Context(np.random.default_rng(seed), workers.jobs, for_users=True, **counting)
    with one_blas_thread():
        scorer = model.fit(network.learnable(), context)
    for note in context.notes:
        log.info(note)
    excluded = ruled_out(network)
    scored = scored_blocks(scorer, len(network.drugs), workers)
    candidates = ranking.top_lists(
        ((at, ranking.without(s, excluded[at])) for at, s in scored), excluded.shape, top
    )
    record = {
        "id": name,
        "model": name,
        "parameters": dataclasses.asdict(model),  # type: ignore[call-overload]
        "seed": seed,
        "fingerprint": network.fingerprint(),
        "version": __version__,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "top": top,
        "ruled_out": digest_of(excluded),
        "notes": context.notes,
        "details": context.details,
    }
    return Run(
        record, network.drugs, network.diseases, described(candidates, scorer), lambda: scorer, network
    )


def described(pairs: pd.DataFrame, scorer: Scorer) -> pd.DataFrame:
    """With the figures of confidence, where the model has them."""
    if not isinstance(scorer, Rehearsed) or pairs.empty:
        return pairs
    figures = scorer.describe(pairs["drug"].to_numpy(), pairs["disease"].to_numpy())
    return pairs.join(figures.set_axis(pairs.index))

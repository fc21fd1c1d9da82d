"""Exact pooled metrics over 200 million pairs, beside sorting as many scores."""

import numpy as np

from graphrepo.evaluation.protocols import Split
from graphrepo.evaluation.scanning import BLOCK_PAIRS, scan
from graphrepo.models.scorers import ProductScorer
from graphrepo.network import adjacency

from .harness import Row, in_new_process, timed

DRUGS, DISEASES, TREATMENTS = 10_000, 20_000, 10_000


def _scorer() -> ProductScorer:
    rng = np.random.default_rng(0)
    return ProductScorer(rng.random(DRUGS), rng.random(DISEASES))


def rank_all_pairs() -> None:
    pairs = np.random.default_rng(1).integers((DRUGS, DISEASES), size=(TREATMENTS, 2))
    known = adjacency(pairs[:, 0], pairs[:, 1], (DRUGS, DISEASES))
    scan(_scorer(), known, Split(known), None).ranking.average_precision()


def _sort_blocks() -> None:
    scorer, step = _scorer(), BLOCK_PAIRS // DISEASES
    for start in range(0, DRUGS, step):
        scorer.score(slice(start, start + step)).ravel().sort()


def run() -> list[Row]:
    code = f"from {__name__} import *; print(timed(rank_all_pairs))"
    usage = in_new_process("-c", code)
    job = "evaluate: rank one fold among 200 million pairs"
    return [
        Row(job, float(usage.output), "scoring and sorting the blocks", timed(_sort_blocks), usage.peak_mib)
    ]

"""Rank a fold's positives among its negatives, a block of scores at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile

import numpy as np
from scipy.sparse import csr_array

from graphrepo.errors import InputError, ModelError
from graphrepo.evaluation.metrics import Confusion, Ranking, count_above
from graphrepo.evaluation.protocols import Mask, Split
from graphrepo.models.base import ALL, Scorer
from graphrepo.network import Floats, Positions
from graphrepo.schema import DISEASE

BLOCK_PAIRS = 2**21
SPOOL_BYTES = 2**27


@dataclass(frozen=True)
class Scan:
    """`drugs` and `diseases` are the positives, in the order of `ranking`, whose lists are the protocol's."""

    drugs: Positions
    diseases: Positions
    ranking: Ranking
    pooled: Ranking
    confusion: Confusion | None


def scan(
    scorer: Scorer, known: csr_array, split: Split, per: str | None, threshold: float | None = None
) -> Scan:
    """Score each pair once. Negatives' scores wait, on disk if many, until every positive's is known."""
    found, places, sizes = [], [], []
    with SpooledTemporaryFile(SPOOL_BYTES) as spool:
        for start, scores, positive, negative in _blocks(scorer, known, split, per == DISEASE):
            rows, columns = positive.sorted_indices().nonzero()
            found.append((rows + start, columns, scores[rows, columns]))
            if per:
                places += _places_in_rows(scores, negative, rows, found[-1][2])
            ordered = scores[negative]
            ordered.sort()
            spool.write(ordered.data)
            sizes.append(len(ordered))
        rows, columns, scores = map(np.concatenate, zip(*found, strict=True))
        probes = np.append(scores, np.inf if threshold is None else threshold)
        counts = np.zeros((2, len(probes)), np.int64)
        spool.seek(0)
        for size in sizes:
            counts += count_above(np.frombuffer(spool.read(8 * size)), probes)
    negatives = sum(sizes)
    above, tied = counts[:, :-1]
    ranking = pooled = Ranking(np.zeros_like(rows), scores, above, tied, np.full(len(rows), negatives))
    confusion = Confusion(int((scores >= probes[-1]).sum()), int(counts[:, -1].sum()), len(rows), negatives)
    if per:
        counts = np.concatenate(places, axis=1)
        # A node with no negative has no ranking to judge.
        kept = counts[2] > 0
        rows, columns = rows[kept], columns[kept]
        ranking = Ranking(rows, scores[kept], *counts[:, kept])
    if not negatives or not len(rows):
        raise InputError(
            "No positive has a negative to be ranked against. Use a larger graph, or list negatives too."
        )
    drugs, diseases = (columns, rows) if per == DISEASE else (rows, columns)
    return Scan(drugs, diseases, ranking, pooled, None if threshold is None else confusion)


def _blocks(
    scorer: Scorer, known: csr_array, split: Split, by_disease: bool
) -> Iterator[tuple[int, Floats, csr_array, Mask]]:
    """The first row, scores, positives and negatives of each block. Rows are drugs unless `by_disease`."""
    height, width = known.shape[::-1] if by_disease else known.shape
    step = max(1, BLOCK_PAIRS // width)
    for start in range(0, height, step):
        rows = slice(start, min(start + step, height))
        block = (ALL, rows) if by_disease else (rows, ALL)
        positive, negative = split.positives[block], split.negatives_in(known, *block)
        if not positive.nnz and not negative.any():
            continue
        scores = np.asarray(scorer.score(*block), np.float64)
        if not np.isfinite(scores).all():
            raise ModelError("The model gave a score that is not a finite number. Check its settings.")
        yield (
            (start, scores.T, positive.T.tocsr(), negative.T)
            if by_disease
            else (start, scores, positive, negative)
        )


def _places_in_rows(scores: Floats, negative: Mask, rows: Positions, found: Floats) -> list[Positions]:
    """For each row with positives: the negatives above each, tied with each, and in all."""
    distinct, starts = np.unique(rows, return_index=True)
    places = []
    for row, own in zip(distinct, np.split(found, starts)[1:], strict=True):
        ordered = np.sort(scores[row][negative[row]])
        places.append(np.vstack([count_above(ordered, own), np.full(len(own), len(ordered))]))
    return places

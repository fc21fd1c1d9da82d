"""A meta-path's commuting matrix as a list of sparse factors, and its leading singular vectors.

While the matrix is sparse the list holds it alone. Where it would be dense the list holds the path's
steps, which are applied in turn and never multiplied out.
"""

from functools import reduce

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array

from graphrepo.metapaths import Counter, MetaPath, instances
from graphrepo.network import Floats, Network

MAX_INSTANCES = 5_000_000
MAX_EXACT_PAIRS = 2_000_000
_POWER_STEPS = 6


def is_sparse(network: Network, path: MetaPath) -> bool:
    """Whether the matrix, and each product on the way to it, is small enough to hold."""
    prefixes = (MetaPath(path.steps[: last + 1]) for last in range(len(path.steps)))
    return all(instances(network, prefix) <= MAX_INSTANCES for prefix in prefixes)


def factors(network: Network, path: MetaPath, count: Counter) -> list[csr_array]:
    if not is_sparse(network, path):
        return path.matrices(network)
    # Sums follow the order of a row's entries, which differs between counters.
    return [csr_array(count(network, path), dtype=float).sorted_indices()]


def singular_vectors(chain: list[csr_array], rank: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Up to `rank` columns of U and of V, in float32; fewer if the matrix has lower rank."""
    rows, columns = chain[0].shape[0], chain[-1].shape[1]
    backward = [factor.T for factor in reversed(chain)]
    if columns > rows:
        return singular_vectors(backward, rank, rng)[::-1]
    if rows * columns <= MAX_EXACT_PAIRS:
        basis = np.eye(columns)
    else:
        basis = rng.standard_normal((columns, min(columns, rank + max(rank // 2, 20))))
        for _ in range(_POWER_STEPS):
            basis = linalg.qr(_apply(backward, _apply(chain, basis)), mode="economic")[0]
    image = _apply(chain, basis)
    size = basis.shape[1]
    squares, turn = linalg.eigh(image.T @ image, subset_by_index=(max(size - rank, 0), size - 1))
    kept = np.flatnonzero(squares > 1e-13 * squares[-1])[::-1]
    left, right = image @ turn[:, kept] / np.sqrt(squares[kept]), basis @ turn[:, kept]
    signs = np.sign(right[abs(right).round(7).argmax(axis=0), np.arange(len(kept))])
    # scikit-learn's trees take values within 1e-7 as equal, so nothing finer tells nodes apart.
    return (left * signs).round(7).astype(np.float32) + 0, (right * signs).round(7).astype(np.float32) + 0


def _apply(chain: list[csr_array], vectors: Floats) -> Floats:
    return reduce(lambda product, factor: factor @ product, reversed(chain), vectors)

"""How readily short random walks from a drug and from a disease meet, over treatments and similarities."""

import numpy as np
from scipy.sparse import block_array, csr_array, eye_array, vstack

from graphrepo.models.ranker.planes import Plane
from graphrepo.models.ranker.sparse import row_blocks, scaled, with_values
from graphrepo.network import Floats

_KIND = "longer paths"
_STEPS = 4
# On a large graph a walk is dropped below this chance, which bounds the work for each node.
_LEAST_CHANCE = 0.004
_SIMILARITY_WEIGHT = 0.4


def walks(known: csr_array, drug_steps: csr_array, disease_steps: csr_array, whole: bool) -> Plane:
    of_drugs, of_diseases = ((steps + steps.T) * _SIMILARITY_WEIGHT for steps in (drug_steps, disease_steps))
    links = block_array([[of_drugs, known], [known.T, of_diseases]], format="csr", dtype=np.float32)
    degrees = links.sum(axis=1) + 0.05
    step, drugs = scaled(links, 1 / degrees), known.shape[0]
    # Meeting at a hub says little. The sum makes the values alike on graphs of any size.
    weights = 2.5 * degrees.sum() / degrees
    if whole:
        every = _all_visits(step)
        return Plane(_KIND, every[:drugs] * weights.astype(np.float32), every[drugs:].T, np.log1p)
    likely = vstack([_likely_visits(step, rows) for rows in row_blocks(step.shape[0], 2000)], format="csr")
    return Plane(_KIND, scaled(likely[:drugs], columns=weights), likely[drugs:].T.tocsr(), np.log1p)


def _all_visits(step: csr_array) -> Floats:
    visits = step.toarray()
    for _ in range(_STEPS - 1):
        visits.flat[:: len(visits) + 1] += 1
        visits = step @ visits
    visits.flat[:: len(visits) + 1] += 0.5
    return visits


def _likely_visits(step: csr_array, rows: slice) -> csr_array:
    here = eye_array(step.shape[0], dtype=np.float32, format="csr")[rows]
    visits = here * 0.5
    for _ in range(_STEPS):
        here = here @ step
        here = with_values(here, here.data * (here.data >= _LEAST_CHANCE))
        visits += here
    return visits

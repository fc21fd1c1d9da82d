"""How readily short random walks from a drug and from a disease meet, over treatments and similarities."""

import numpy as np
from scipy.sparse import block_array, csr_array, eye_array, vstack

from graphrepo.models.ranker.planes import Plane
from graphrepo.models.ranker.sparse import row_blocks, scaled, with_values

_STEPS = 4
# A walk is dropped below this chance, which bounds each node's work whatever the size of the graph.
_LEAST_CHANCE = 0.004
_SIMILARITY_WEIGHT = 0.4


def walks(known: csr_array, drug_steps: csr_array, disease_steps: csr_array) -> Plane:
    of_drugs, of_diseases = ((steps + steps.T) * _SIMILARITY_WEIGHT for steps in (drug_steps, disease_steps))
    links = block_array([[of_drugs, known], [known.T, of_diseases]], format="csr", dtype=np.float32)
    degrees = links.sum(axis=1) + 0.05
    step = scaled(links, 1 / degrees)
    starts, parts = eye_array(len(degrees), dtype=np.float32, format="csr"), []
    for rows in row_blocks(*links.shape):
        here = starts[rows]
        visits = here * 0.5
        for _ in range(_STEPS):
            here = here @ step
            here = with_values(here, here.data * (here.data >= _LEAST_CHANCE))
            visits += here
        parts.append(visits)
    visits, drugs = vstack(parts, format="csr"), known.shape[0]
    # Meeting at a hub says little. The sum makes the values alike on graphs of any size.
    left, right = scaled(visits[:drugs], columns=2.5 * degrees.sum() / degrees), visits[drugs:].T.tocsr()
    if len(parts) <= 2:
        return Plane("longer paths", left.toarray(), right.toarray(), np.log1p)
    return Plane("longer paths", left, right, np.log1p)

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from support.networks import planted

from graphrepo.explanation import Evidence, best_reasons
from graphrepo.network import Network, Similarity, View, adjacency
from graphrepo.schema import BINDS, CAUSES, CONTRAINDICATED, INTERACTS, PALLIATES, TREATS, TRIALLED, Relation

REGULATES = Relation("Protein", "REGULATES", "Protein")
RESEMBLES = Relation("Drug", "RESEMBLES", "Drug", symmetric=True)


def tangled(seed):
    """Parallel edges, edges within a type, and pairs that an edge joins directly."""
    rng = np.random.default_rng(seed)
    network = planted(drugs=9, diseases=6, proteins=7, groups=2, seed=seed, similarities=False)
    edges = dict(network.edges)
    for relation in (PALLIATES, TRIALLED, INTERACTS, REGULATES, RESEMBLES):
        cells = rng.random((len(network.nodes[relation.head]), len(network.nodes[relation.tail]))) < 0.2
        if relation.head == relation.tail:
            np.fill_diagonal(cells, False)
        edges[relation] = csr_array((cells | cells.T if relation.symmetric else cells).astype(float))
    return replace(network, edges=edges)


def listed_one_by_one(network, drug, disease):
    around = defaultdict(list)
    for relation, matrix in network.edges.items():
        pairs = [] if relation == TRIALLED else np.argwhere(matrix.toarray()).tolist()
        out, into = Counter(h for h, _ in pairs), Counter(t for _, t in pairs)
        for head, tail in pairs:
            weight = (1 if relation in (TREATS, BINDS, CAUSES) else 0.5) * (out[head] * into[tail]) ** -0.5
            around[relation.head, head].append(((relation.tail, tail), relation.type, weight))
            if not relation.symmetric:
                weight *= 3 if relation in (TREATS, CAUSES) else 1
                around[relation.tail, tail].append(((relation.head, head), relation.type, weight))

    def walk(nodes, types, weight):
        if nodes[-1] == ("Disease", disease):
            if len(types) > 1:
                yield tuple(place for _, place in nodes), types, weight
        elif len(types) < 3:
            for node, edge_type, factor in around[nodes[-1]]:
                if node not in nodes:
                    yield from walk([*nodes, node], (*types, edge_type), weight * factor)

    return sorted(walk([("Drug", drug)], (), 1), key=lambda path: -path[2])


@pytest.mark.parametrize("keep", [1, 3, 1000])
@pytest.mark.parametrize("seed", range(3))
def test_paths_equal_those_listed_one_by_one(seed, keep):
    network = tangled(seed)
    drugs, diseases = np.indices(network.treats.shape).reshape(2, -1)
    evidence = Evidence(network, drugs, diseases, keep)
    found = defaultdict(list)
    for chain in evidence.chains():
        found[chain.pair].append(chain)
    assert evidence.totals.max() > 3
    for pair, chains in ((pair, found[pair]) for pair in range(len(drugs))):
        expected = listed_one_by_one(network, drugs[pair], diseases[pair])
        assert evidence.totals[pair] == len(expected)
        assert [c.strength for c in chains] == pytest.approx([weight for *_, weight in expected[:keep]])
        shown = Counter((c.nodes, tuple(edge.relation.type for edge in c.edges())) for c in chains)
        assert shown <= Counter(path[:2] for path in expected)
        assert all(network.edges[r][head, tail] for c in chains for r, head, tail in c.edges())


def test_a_reason_does_not_depend_on_the_other_pairs():
    network = planted()
    drugs, diseases = np.indices(network.treats.shape).reshape(2, -1)
    together = best_reasons(network, drugs, diseases)
    for pair in range(0, len(drugs), 271):
        assert best_reasons(network, [drugs[pair]], [diseases[pair]]) == [together[pair]]
    assert best_reasons(network, [], []) == []


def small(edges, similarities=None):
    """Drugs X, Y, Z; proteins P, Q; diseases D, E."""
    ids = {"Drug": "XYZ", "Protein": "PQ", "Disease": "DE"}
    nodes = {kind: pd.DataFrame({"name": ""}, index=pd.Index(list(text))) for kind, text in ids.items()}
    matrices = {}
    for relation, written in ({TREATS: "", BINDS: "", CAUSES: ""} | edges).items():
        heads, tails = ids[relation.head], ids[relation.tail]
        pairs = written.split()
        matrices[relation] = adjacency(
            [heads.index(p[0]) for p in pairs], [tails.index(p[1]) for p in pairs], (len(heads), len(tails))
        )
    return Network(nodes, matrices, similarities or {})


@pytest.mark.parametrize(
    ("edges", "sentence"),
    [
        ({BINDS: "XP", CAUSES: "PD"}, "X binds P, which is linked to D"),
        ({BINDS: "XP YP", TREATS: "YD"}, "X binds P, as does Y, which treats D"),
        ({TREATS: "XE", CAUSES: "PE PD"}, "X treats E, which is linked to P, which is linked to D"),
        (
            {BINDS: "XP", REGULATES: "QP", CAUSES: "QD"},
            "X binds P, which is regulated by Q, which is linked to D",
        ),
        (
            {BINDS: "XP", Relation("Protein", "CLEAVES", "Protein"): "QP", CAUSES: "QD"},
            "X binds P; Q cleaves P; Q is linked to D",
        ),
        ({BINDS: "XP YP ZP XQ ZQ", TREATS: "YD ZD"}, "X binds Q, as does Z, which treats D"),
        (
            {BINDS: "XP YP", CONTRAINDICATED: "YD"},
            "No short path or similar treatment in the graph links the two.",
        ),
        ({TREATS: "XD"}, "No short path or similar treatment in the graph links the two."),
        ({BINDS: "XP YP", TRIALLED: "YD"}, "No short path or similar treatment in the graph links the two."),
    ],
)
def test_sentences(edges, sentence):
    assert best_reasons(small(edges), [0], [0]) == [sentence]


def test_only_similar_drugs_that_treat_the_disease_count():
    values = np.array([[1, 0.4, 0.9], [0.4, 1, 0], [0.9, 0, 1]])
    network = small({TREATS: "YD ZE"}, {View("Drug", "chemical"): Similarity(np.arange(3), values)})
    assert best_reasons(network, [0, 0], [0, 1]) == [
        "X resembles Y (chemical similarity 0.40), which treats D",
        "X resembles Z (chemical similarity 0.90), which treats E",
    ]
    assert best_reasons(network, [1], [1])[0].startswith("No short path")

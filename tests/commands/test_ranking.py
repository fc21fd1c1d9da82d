import numpy as np
import pytest

from graphrepo import ranking


@pytest.mark.parametrize("held", [0, 10**6])
@pytest.mark.parametrize("top", [1, 4, 50])
def test_top_lists_equal_sorting_each_list(monkeypatch, held, top):
    monkeypatch.setattr(ranking, "BLOCK_DRUGS", 5)
    monkeypatch.setattr(ranking, "MAX_PAIRS_HELD", held)
    rng = np.random.default_rng(top)
    scores = rng.integers(4, size=(17, 11)) * 1e-300  # Many ties, among scores as tiny as DisDrugPred's.
    scores[rng.random(scores.shape) < 0.3] = -np.inf
    ordered = sorted(map(tuple, np.argwhere(np.isfinite(scores)).tolist()), key=lambda pair: -scores[pair])
    expected = []
    for pair in ordered:
        ranks = [[other for other in ordered if other[side] == pair[side]].index(pair) + 1 for side in (0, 1)]
        if min(ranks) <= top:
            expected.append([*pair, scores[pair], *(rank if held or rank <= top else 0 for rank in ranks)])
    blocks = [(at, scores[at]) for at in ranking.blocks(len(scores))]
    found = ranking.top_lists(blocks, scores.shape, top)[
        ["drug", "disease", "score", "drug_rank", "disease_rank"]
    ]
    assert found.fillna(0).to_numpy().tolist() == expected
    assert [*map(tuple, ranking.best_pairs(blocks, top)[["drug", "disease"]].to_numpy())] == ordered[:top]

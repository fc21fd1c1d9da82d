"""The ranker's arithmetic, against brute force."""

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from sklearn.linear_model import Ridge

from graphrepo.models.ranker import regression, sparse, walks
from graphrepo.models.ranker.committee import Member
from graphrepo.models.ranker.planes import Pairs, Plane


@pytest.mark.parametrize("count", [1, 4, 50])
def test_strongest_keeps_the_greatest_positive_values_and_breaks_ties_by_column(count):
    block = np.random.default_rng(0).integers(-2, 4, (9, 13)) / 4
    block[3] = 0
    found = sparse.strongest(block, count)
    for row, values in enumerate(block):
        expected = sorted(np.flatnonzero(values > 0), key=lambda column: (-values[column], column))[:count]
        stored = slice(*found.indptr[row : row + 2])
        assert found.indices[stored].tolist() == expected
        assert found.data[stored].tolist() == values[expected].tolist()


@pytest.mark.parametrize("cells", [300, 10**6], ids=["in blocks", "whole"])
@pytest.mark.parametrize("wanted", [3, 900], ids=["few pairs", "most pairs"])
@pytest.mark.parametrize("filled", [(0.02, 0.02), (0.02, 0.9), (0.9, 0.02), (1, 0.1)], ids=str)
def test_a_plane_reads_the_same_by_every_route(monkeypatch, cells, wanted, filled):
    monkeypatch.setattr(sparse, "_BLOCK_CELLS", cells)
    rng = np.random.default_rng(1)
    left = random_array((40, 50), density=filled[0], format="csr", dtype=np.float32, rng=rng)
    right = random_array((50, 30), density=filled[1], format="csr", dtype=np.float32, rng=rng)
    expected = np.sqrt(left.toarray() @ right.toarray())
    plane = Plane("", left.toarray() if filled[0] == 1 else left, right, np.sqrt)
    for read, values in ((plane, expected), (plane.flipped(), expected.T)):
        chosen = np.sort([values.argmax(), *rng.choice(values.size, wanted)])
        pairs = Pairs(*np.unravel_index(chosen, values.shape))
        np.testing.assert_allclose(read.at(pairs), values[pairs], rtol=1e-5)


class TestRegression:
    rng = np.random.default_rng(2)
    profiles = rng.normal(size=(12, 6))
    treated = np.array([0, 2, 3, 5, 6, 7, 9, 11])
    kernel = (profiles @ profiles[treated].T).astype(np.float32)

    def expected(self, node, columns):
        weights = np.zeros(len(self.treated))
        ridge = Ridge(alpha=2, fit_intercept=False)
        weights[columns] = ridge.fit(self.profiles[self.treated[columns]].T, self.profiles[node]).coef_
        return weights

    def test_on_all_other_active_nodes(self):
        active = self.treated != 5
        found = regression.on_all(self.kernel, 2, self.treated, active)
        for node in range(12):
            others = np.flatnonzero(active & (self.treated != node))
            np.testing.assert_allclose(found[node], self.expected(node, others), atol=1e-4)

    def test_on_lists_of_any_length(self):
        lists = (np.random.default_rng(3).random((12, 8)) < 0.5) & (np.arange(12)[:, None] != self.treated)
        lists[4] = False
        nearest = csr_array(lists.astype(np.float32))
        found = regression.on_nearest(csr_array(self.kernel), 2, self.treated, nearest).toarray()
        assert not found[4].any()
        for node in np.flatnonzero(lists.any(axis=1)):
            np.testing.assert_allclose(
                found[node], self.expected(node, np.flatnonzero(lists[node])), atol=1e-4
            )


def test_pruned_walks_equal_whole_ones_where_nothing_is_pruned(monkeypatch):
    monkeypatch.setattr(walks, "_LEAST_CHANCE", 0)
    shapes = (20, 15), (20, 20), (15, 15)
    matrices = [random_array(shape, density=0.1, format="csr", rng=4) for shape in shapes]
    whole, pruned = (walks.walks(*matrices, whole).block() for whole in (True, False))
    assert whole.std() > 0
    np.testing.assert_allclose(pruned, whole, rtol=1e-4)


def test_contributions_are_gradients_averaged_along_the_line_from_the_reference():
    rng = np.random.default_rng(5)
    member = Member(*(rng.normal(size=shape) for shape in ((4, 7), 7, 4, 7, 1, 1)))
    point, reference = rng.normal(size=(2, 1, 4))
    line = reference + np.linspace(0, 1, 20_001)[:, None] * (point - reference)
    slopes = [(member.score(line + nudge) - member.score(line)).mean() / 1e-6 for nudge in 1e-6 * np.eye(4)]
    np.testing.assert_allclose(
        member.contributions(point, reference), (point - reference) * slopes, atol=2e-3
    )

import numpy as np
import pandas as pd
import pytest
from support.graphs import random_edges

import graphrepo
from graphrepo import metapaths
from graphrepo.dwpc import path_counts


@pytest.mark.parametrize("walks", [True, False])
def test_weighted_counts_equal_instances_weighed_one_by_one(walks):
    tables = {name: pd.DataFrame(sorted(pairs)) for name, pairs in random_edges(0, 7, 6, 8, 0.35).items()}
    network = graphrepo.from_frames(
        treats=tables["treats"].set_axis(["drug", "disease"], axis=1),
        binds=tables["binds"].set_axis(["drug", "protein"], axis=1),
        causes=tables["causes"].set_axis(["protein", "disease"], axis=1),
        interactions=pd.DataFrame({"head": ["p0", "p1", "p2", "p2"], "tail": ["p1", "p2", "p0", "p5"]}),
    )
    ends = [("Drug", "Disease"), ("Drug", "Protein"), ("Protein", "Protein"), ("Drug", "Drug")]
    for path in (path for start, end in ends for path in metapaths.allowed(network, 3, start, end)):
        steps = [matrix.toarray() for matrix in path.matrices(network)]
        instances = [([(path.steps[0].start, node)], 1.0) for node in range(len(steps[0]))]
        for step, matrix in zip(path.steps, steps, strict=True):
            instances = [
                ([*nodes, (step.end, to)], weight / (matrix[nodes[-1][1]].sum() * matrix[:, to].sum()) ** 0.4)
                for nodes, weight in instances
                for to in np.flatnonzero(matrix[nodes[-1][1]])
            ]
        expected = np.zeros((len(steps[0]), steps[-1].shape[1]))
        for nodes, weight in instances:
            expected[nodes[0][1], nodes[-1][1]] += weight * (walks or len(set(nodes)) == len(nodes))
        assert metapaths.parse(network, str(path)) == path
        np.testing.assert_allclose(path_counts(network, path, 0.4, walks).toarray(), expected)
        part = slice(1, 3), slice(2, 5)
        np.testing.assert_allclose(path_counts(network, path, 0.4, walks, *part).toarray(), expected[part])

import pytest

import graphrepo
from graphrepo import loaders, similarity
from graphrepo.sources.merge import network_of


def read(folder):
    return network_of(loaders.read(folder.name, [folder]))


@pytest.fixture(scope="module")
def lrssl(shared_data):
    return read(shared_data / "lrssl")


def test_emp_svd_meets_the_paper_on_its_folds_with_a_quarter_of_the_trees(shared_data):
    folder = shared_data / "emp-svd"
    folds = loaders.function("emp_svd:read_folds")(folder)
    result = graphrepo.evaluate(
        "emp-svd", "balanced", network=read(folder), given_folds=folds, settings={"trees": 64}, jobs=1
    ).set_index("model")
    assert 0.946 <= result.loc["emp-svd", "auc"] < 0.96
    assert result.loc["emp-svd", "aupr"] >= 0.951


def test_disdrugpreds_similarities_have_the_known_sums(lrssl):
    squares = {kind: similarity.dense(view, 763) for kind, view in similarity.stored(lrssl, "Drug").items()}
    semantic = similarity.dense(lrssl.similarities["Disease", "semantic"], 681)
    squares["treated"] = similarity.best_match_average(lrssl.treats, semantic)
    expected = {"chemical": 303155.00, "target_domain": 30398.72, "go": 25267.24, "treated": 34440.40}
    assert {kind: square.sum() for kind, square in squares.items()} == pytest.approx(expected, abs=0.01)


def test_mbirw_meets_its_paper_on_fdataset(shared_data):
    network = read(shared_data / "fdataset")
    result = graphrepo.evaluate("mbirw", "fold-negatives", network=network, jobs=1).set_index("model")
    assert result.loc["mbirw", "auc"] == pytest.approx(0.917, abs=0.015)

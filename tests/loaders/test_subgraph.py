import pandas as pd
import pytest

import graphrepo


@pytest.fixture(scope="module")
def network():
    return graphrepo.from_frames(
        drugs=pd.DataFrame({"id": ["a", "lone"], "name": ["Aspirin", ""]}),
        treats=pd.DataFrame({"drug": ["a", "b"], "disease": ["x", "y"]}),
        binds=pd.DataFrame({"drug": ["a"], "protein": ["p"]}),
        causes=pd.DataFrame({"protein": ["q"], "disease": ["y"]}),
        interactions=pd.DataFrame({"head": ["q"], "tail": ["p"]}),
    )


def triples(graph):
    return sorted(
        (edge.start_node["id"], type(edge).__name__, edge.end_node["id"]) for edge in graph.relationships
    )


PATH = [("a", "BINDS", "p"), ("p", "INTERACTS_WITH", "q"), ("q", "CAUSES", "y")]


def test_a_network(network):
    graph = graphrepo.subgraph(network)
    assert triples(graph) == sorted([*PATH, ("a", "TREATS", "x"), ("b", "TREATS", "y")])
    drugs = {node["id"]: node["name"] for node in graph.nodes if node.has_label("Drug")}
    assert drugs == {"a": "Aspirin", "b": None, "lone": None}


def test_candidates_and_an_explanation(network):
    run = graphrepo.fit(network, "degree", jobs=1)
    candidates = graphrepo.predict(drug="a", run=run)
    [edge] = graphrepo.subgraph(candidates).relationships
    assert (edge.start_node["name"], edge.end_node["id"]) == ("Aspirin", "y")
    assert (edge["predicted"], edge["score"]) == (True, candidates["score"][0])
    assert triples(graphrepo.subgraph(graphrepo.explain("a", "y", run=run))) == PATH

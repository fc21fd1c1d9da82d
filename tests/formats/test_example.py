import numpy as np
from support.sources import node, pairs

from graphrepo import loaders
from graphrepo.schema import BINDS, CAUSES, CONTRAINDICATED, DISEASE, DRUG, TREATS
from graphrepo.sources.merge import network_of


def test_every_drug_and_disease_is_named_and_connected():
    network = network_of(loaders.read("example"))
    assert len(network.drugs) >= 150 and len(network.diseases) >= 60 and network.treats.nnz >= 500
    for table in network.nodes.values():
        assert (table["name"] != "").all()
    for degrees in (
        network.treats.sum(0),
        network.treats.sum(1),
        network.binds.sum(1),
        network.causes.sum(0),
    ):
        assert np.all(degrees > 0)


def test_edges_point_the_right_way():
    source = loaders.read("example")
    assert ("imatinib", "ABL1") in pairs(source, BINDS)
    assert ("ABL1", "chronic-myeloid-leukemia") in pairs(source, CAUSES)
    assert ("imatinib", "chronic-myeloid-leukemia") in pairs(source, TREATS)
    assert ("propranolol", "asthma") in pairs(source, CONTRAINDICATED)
    assert not pairs(source, CONTRAINDICATED) & pairs(source, TREATS)
    assert "acetylsalicylic acid" in node(source, DRUG, "aspirin")["synonyms"]


def test_no_name_or_synonym_is_ambiguous():
    source = loaders.read("example")
    for node_type in (DRUG, DISEASE):
        rows = [node(source, node_type, node_id) for node_id in source.nodes[node_type]["id"]]
        words = [word.casefold() for row in rows for word in (row["name"], *row["synonyms"])]
        assert len(words) == len(set(words))

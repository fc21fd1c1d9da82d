from collections import Counter

import numpy as np
import pandas as pd
import pytest
from support.graphs import random_edges, write_tables

import graphrepo
from graphrepo import metapaths
from graphrepo.errors import StoreError
from graphrepo.store import open_store
from graphrepo.store.counting import StoreCounts, suits_cypher


def test_the_five_matrices_of_the_paper_also_after_a_write_back(db, shared_data):
    graphrepo.load("emp-svd", shared_data / "emp-svd", db=db)
    network = graphrepo.read_network(db=db)
    for trained in (False, True):
        if trained:
            graphrepo.train("degree", top=3, db=db)
        with open_store(db) as store:
            counts = [StoreCounts(store).count(network, path) for path in metapaths.PAPER_PATHS]
            sharing = StoreCounts(store).sharing_a_protein(network)
        assert [matrix.sum() for matrix in counts] == [1_827, 14_255, 182_169, 171_890, 40_518]
        for matrix, path in zip(counts, metapaths.PAPER_PATHS, strict=True):
            assert suits_cypher(network, path)
            np.testing.assert_array_equal(matrix.toarray(), metapaths.count(network, path).toarray())
        np.testing.assert_array_equal(sharing.toarray(), counts[1].toarray() > 0)


def test_any_meta_path_counts_as_its_walks_listed_one_by_one(db, tmp_path):
    edges = random_edges(6)
    interactions = [("p0", "p1"), ("p2", "p1"), ("p3", "p7"), ("p0", "p5")]
    regulations = [("p0", "p2"), ("p2", "p0"), ("p4", "p2"), ("p5", "p6")]
    extra = {
        "interactions": pd.DataFrame(interactions, columns=["head", "tail"]),
        "edges_Protein-REGULATES-Protein": pd.DataFrame(regulations, columns=["head", "tail"]),
    }
    graphrepo.load("tables", write_tables(tmp_path / "lab", **edges, **extra), db=db)
    graphrepo.train("degree", db=db)

    def back(pairs):
        return [pair[::-1] for pair in pairs]

    binds, causes, treats = edges["binds"], edges["causes"], edges["treats"]
    listed = graphrepo.paths(max_length=4, db=db).set_index("metapath")["walks"]
    for text, hops in {
        "Drug-BINDS-Protein-INTERACTS_WITH-Protein-CAUSES-Disease": [
            binds,
            interactions + back(interactions),
            causes,
        ],
        "Drug-BINDS-Protein-REGULATES>Protein-CAUSES-Disease": [binds, regulations, causes],
        "Drug-BINDS-Protein<REGULATES-Protein-CAUSES-Disease": [binds, back(regulations), causes],
        "Drug-TREATS-Disease-TREATS-Drug-BINDS-Protein-CAUSES-Disease": [treats, back(treats), binds, causes],
    }.items():
        walks = list(hops[0])
        for hop in hops[1:]:
            walks = [(start, tail) for start, end in walks for head, tail in hop if head == end]
        found = graphrepo.paths(text.lower(), db=db).set_index(["drug_id", "disease_id"])["count"]
        assert found.to_dict() == Counter(walks)
        assert listed[text] == len(walks) > 0


def test_counts_are_refused_once_the_store_differs_from_the_network(embedded_db, tmp_path):
    graphrepo.load("tables", write_tables(tmp_path / "lab", **random_edges(7)), db=embedded_db)
    network = graphrepo.read_network(db=embedded_db)
    held_out = network.hiding(*(side[:2] for side in network.treats.nonzero()))
    with open_store(embedded_db) as store, pytest.raises(StoreError, match="changed"):
        StoreCounts(store).count(held_out, metapaths.PAPER_PATHS[0])

import csv
import itertools

import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner
from rdkit import Chem, DataStructs
from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator
from support.sources import tallied

from graphrepo import loaders
from graphrepo.loaders import derived
from graphrepo.schema import DISEASE, DRUG, PROTEIN
from graphrepo.similarity import from_profile
from graphrepo.sources.source import SourceBuilder

SMILES = ["CC(=O)Oc1ccccc1C(=O)O", "O=C(O)c1ccccc1O", "CN(C)C(=N)NC(=N)N", "OC(=O)c1ccccc1OC(C)=O"]


def builder_of(node_type, **columns):
    builder = SourceBuilder()
    builder.add_nodes(node_type, [f"n{row:02}" for row in range(len(*columns.values()))], **columns)
    return builder


def test_chemical_similarity_is_rdkits_tanimoto():
    source = derived.with_derived(builder_of(DRUG, smiles=[*SMILES, "", "C1CC(", "no structure"]).finish())
    generator = GetMorganGenerator(radius=2, fpSize=2048)
    prints = [generator.GetFingerprint(Chem.MolFromSmiles(text)) for text in SMILES]
    expected = np.zeros((7, 7))
    expected[:4, :4] = [DataStructs.BulkTanimotoSimilarity(one, prints) for one in prints]
    np.testing.assert_allclose(from_profile(source.profiles[derived.CHEMICAL]), expected)
    assert expected[0, 3] == 1 > expected[0, 1] > expected[0, 2]
    assert (tallied(source, "computed", "SMILES"), tallied(source, "left out", "SMILES")) == (4, 2)


def test_a_given_similarity_is_not_replaced():
    builder = builder_of(DRUG, smiles=SMILES[:2])
    builder.add_similarity(derived.CHEMICAL, pd.DataFrame(np.eye(2), ["n00", "n01"], ["n00", "n01"]))
    assert not derived.with_derived(builder.finish()).profiles


def test_a_missing_library_gets_a_note(monkeypatch, caplog):
    monkeypatch.setattr(derived, "find_spec", lambda name: None)
    monkeypatch.setattr(derived.log, "propagate", True)
    assert not derived.with_derived(builder_of(DRUG, smiles=SMILES).finish()).profiles
    assert "graphrepo[chemistry]" in caplog.text


def test_sequence_similarity_is_biopythons_smith_waterman():
    rng = np.random.default_rng(0)
    letters = list("ACDEFGHIKLMNPQRSTVWY")
    parent = rng.choice(letters, 200)
    mutants = [
        np.where(rng.random(200) < rate, rng.choice(letters, 200), parent) for rate in (0, 0.1, 0.4, 1)
    ]
    sequences = ["".join(np.delete(mutant, rng.choice(200, 9))) for mutant in mutants]
    given = ["12 AB", f"{sequences[0][:60].lower()}\n{sequences[0][60:]}*", *sequences[1:], ""]
    source = derived.with_derived(builder_of(PROTEIN, sequence=given).finish())
    similarity, score = (
        source.similarities[derived.SEQUENCE],
        PairwiseAligner(scoring="blastp", mode="local").score,
    )
    assert similarity.nodes.tolist() == [1, 2, 3, 4]
    for (i, one), (j, other) in itertools.product(enumerate(sequences), repeat=2):
        assert similarity.values[i, j] == pytest.approx(
            score(one, other) / (score(one, one) * score(other, other)) ** 0.5
        )
    assert tallied(source, "left out", "sequences") == 1


def test_sequences_of_unknown_residues_give_no_nan():
    source = derived.with_derived(builder_of(PROTEIN, sequence=["XXX", "MUKO", "BZ"]).finish())
    assert np.isfinite(source.similarities[derived.SEQUENCE].values).all()


def test_sequences_past_the_limit_are_stored_and_not_aligned():
    source = derived.with_derived(builder_of(PROTEIN, sequence=["A" * 1_000_001] * 3).finish())
    assert not source.similarities
    assert tallied(source, "left out", "limit") == 3


def test_semantic_similarity_equals_lrssls(shared_data):
    source = loaders.read("names", [shared_data / "lrssl-extra" / "mesh_tree_numbers.tsv"])
    with (shared_data / "lrssl" / "disease_similarity.txt").open() as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    places = pd.Index(source.nodes[DISEASE]["id"]).get_indexer([f"MeSH:{row[0]}" for row in rows])
    assert places.min() >= 0
    found = from_profile(source.profiles[derived.SEMANTIC], places)[:, places]
    np.testing.assert_allclose(found, np.array([row[1:] for row in rows], float), atol=1e-12)


def test_an_ancestor_counts_by_its_shortest_way_and_a_cycle_ends():
    profile = derived.wang_profile(["a"], [("a", "b"), ("b", "c"), ("a", "c"), ("c", "d"), ("d", "a")])
    weights = dict(zip(profile.features, profile.matrix.toarray()[0], strict=True))
    assert weights == {"a": 1, "b": 0.5, "c": 0.5, "d": 0.25}

import pandas as pd
import pytest
from support.sources import all_pairs, node, pairs, tallied, written

import graphrepo
from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.network import View
from graphrepo.schema import CAUSES, CONTRAINDICATIONS, INTERACTS, TREATS, Relation
from graphrepo.sources.merge import network_of


def test_file_names_give_node_and_edge_types(tmp_path):
    written(
        tmp_path / "drugs.tsv", "id ; name ; synonyms ; xrefs", "a ; Aspirin ; ASA | x ; DrugBank:DB00945"
    )
    written(tmp_path / "nodes_drug_class.tsv", "id ; name", "n ; NSAID")
    written(tmp_path / "causes.tsv", "disease ; protein ; disease name", "8233 ; 8233 ; Gout")
    written(tmp_path / "side_effects.tsv", "drug ; side effect", "a ; nausea")
    written(tmp_path / "interactions.tsv", "protein 1 ; protein 2", "q ; p", "p ; q", "p ; p")
    written(tmp_path / "edges_drug-in_class-drug_class.tsv", "drug ; drug_class", "a ; n")
    source = loaders.read("tables", [tmp_path], namespace={"disease": "OMIM"})
    assert all_pairs(source) == {
        "Drug-HAS_SIDE_EFFECT-SideEffect": {("a", "nausea")},
        "Drug-IN_CLASS-DrugClass": {("a", "n")},
        "Protein-CAUSES-Disease": {("8233", "8233")},
        str(INTERACTS): {("p", "q")},
    }
    assert node(source, "Drug", "a")["synonyms"] == {"ASA", "x"}
    assert node(source, "DrugClass", "n")["name"] == "NSAID"
    gout, gene = node(source, "Disease", "8233"), node(source, "Protein", "8233")
    assert (gout["name"], gout["namespace"], gene["namespace"]) == ("Gout", "OMIM", "")


def test_files_that_are_not_read_are_reported(tmp_path):
    written(tmp_path / "treats.tsv", "drug ; disease", "a ; b")
    for name in ("bind.tsv", "binds.json", "edges_Drug-X`) DELETE n-Drug.tsv", ".DS_Store", "~$treats.xlsx"):
        written(tmp_path / name, "head ; tail", "a ; b")
    source = loaders.read("tables", [tmp_path])
    assert list(source.edges) == [TREATS]
    assert tallied(source, "left out", "file") == 3
    assert tallied(source, "left out", "bind.tsv") == 1


def test_two_files_for_one_table_are_ambiguous(tmp_path):
    for name in ("treats.tsv", "treats.csv"):
        written(tmp_path / name, "drug ; disease", "a ; b")
    with pytest.raises(InputError, match="stand for the same table"):
        loaders.read("tables", [tmp_path])


def test_predictions_and_negatives_are_no_treatments(tmp_path):
    rows = "drug ; disease ; predicted ; label", "a ; x ; False ; 1", "b ; x ; TRUE ; 1", "c ; x ; ; 0"
    source = loaders.read("tables", [written(tmp_path / "treats.tsv", *rows)])
    assert pairs(source, TREATS) == {("a", "x")}
    assert tallied(source, "left out", "TREATS rows") == 2


@pytest.mark.parametrize(
    "rows",
    [
        ("id ; f ; g", "b ; 0 ; 2", "a ; 1 ; 0"),
        ("drug ; feature ; weight", "a ; f ; 1", "b ; g ; 2,0", "a ; f ; 1"),
    ],
    ids=["matrix", "list"],
)
def test_profiles(tmp_path, rows):
    source = loaders.read("tables", [written(tmp_path / "drug_profile_target_domain-jaccard.tsv", *rows)])
    profile = source.profiles[View("Drug", "target_domain")]
    assert profile.matrix.toarray().tolist() == [[1, 0], [0, 2]]
    assert (list(profile.features), profile.measure) == (["f", "g"], "jaccard")


def test_tree_numbers_give_a_semantic_profile(tmp_path):
    path = written(tmp_path / "diseases.tsv", "id ; tree numbers", "a ; C1", "b ; C1.2|C3", "c ;")
    profile = loaders.read("tables", [path]).profiles[View("Disease", "semantic")]
    weights = pd.DataFrame(profile.matrix.toarray(), list("abc"), profile.features)
    assert weights[["a", "b"]].to_numpy().tolist() == [[1, 0], [0.5, 1], [0, 0]]


@pytest.fixture
def uses(tmp_path):
    rows = "Code ; Title ; MIM ; Status", "a ; Aspirin ; 1 ; Approved", "b ; Beta ; 2 ; Withdrawn"
    return [written(tmp_path / "uses.tsv", *rows)]


def test_one_table_with_named_columns(uses):
    source = loaders.read(
        "table", uses, drug="code", disease="MIM", names={"drug": "Title"}, where={"status": "approved"}
    )
    assert pairs(source, TREATS) == {("a", "1")}
    assert node(source, "Drug", "a")["name"] == "Aspirin"
    assert tallied(source, "left out", "status is not approved") == 1


def test_one_table_of_any_type(uses):
    turned = loaders.read("table", uses, head="Disease=MIM", tail="Protein=Code")
    assert pairs(turned, CAUSES) == {("a", "1"), ("b", "2")}
    other = loaders.read("table", uses, protein="Code", tail="pathway=MIM", type="is part of")
    assert pairs(other, Relation("Protein", "IS_PART_OF", "Pathway")) == {("a", "1"), ("b", "2")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drug": "Code"}, "two ends"),
        ({"drug": "Code", "disease": "OMIM"}, "no column 'OMIM'; the row has 'Code', 'Title'"),
        ({"drug": "Code", "tail": "Class=MIM"}, "--type"),
        ({"drug": "Code", "disease": "MIM", "type": "X]->() DELETE n //"}, "cannot name"),
        ({"drug": "Code", "tail": "A`B=MIM", "type": "X"}, "cannot name"),
        ({"drug": "Code", "disease": "MIM", "where": {"Status": "none"}}, "nothing to load"),
        ({"drug": "Code", "disease": "MIM", "namespace": {"Gene": "Entrez"}}, "names the type Gene"),
        ({"drug": "Code", "disease": "MIM", "min_score": 1}, "no option --min-score"),
    ],
)
def test_bad_options_are_refused(uses, options, message):
    with pytest.raises(InputError, match=message):
        loaders.read("table", uses, **options)


def test_evidence_flags_pairs_and_creates_nothing(tmp_path):
    treats = written(tmp_path / "treats.tsv", "drug ; disease", "a ; MeSH:D1", "b ; MeSH:D2")
    ctd = tmp_path / "ctd.csv"
    ctd.write_text("# Fields:\n# ChemicalID,DiseaseID\n#\na,MESH:D2\nunknown,MESH:D1\n")
    graph = loaders.read("tables", [treats])
    network = network_of(
        graph, loaders.read("evidence", [ctd], name="ctd", drug="ChemicalID", disease="DiseaseID")
    )
    assert network.edges[Relation("Drug", "FLAG_CTD", "Disease")].toarray().tolist() == [[0, 1], [0, 0]]
    assert network.fingerprint() == network_of(graph).fingerprint()


def test_frames_give_the_network_of_the_same_files(tmp_path):
    frames = {
        "drugs": pd.DataFrame({"name": ["Aspirin", None]}, pd.Index(["a", "NA"], name="id")),
        "treats": pd.DataFrame({"drug": ["a", "NA"], "disease": [114480, 5]}, [7, 3]),
        "drug_similarity_x": pd.DataFrame([[1, 0.1 + 0.2], [1 / 3, 1]], ["a", "NA"], ["a", "NA"]),
    }
    for name, frame in frames.items():
        frame.to_csv(tmp_path / f"{name}.csv")
    network = graphrepo.from_frames(**frames)
    assert network.fingerprint() == network_of(loaders.read("tables", [tmp_path])).fingerprint()
    assert network.nodes["Drug"]["name"].to_dict() == {"NA": "", "a": "Aspirin"}
    assert network.similarities[View("Drug", "x")].values.tolist() == [[1, 1 / 3], [0.1 + 0.2, 1]]
    assert list(network.diseases) == ["114480", "5"]


def test_bad_frames_are_refused():
    treats = pd.DataFrame({"drug": ["a", None], "disease": ["x", "y"]})
    with pytest.raises(InputError, match="treats:2: the drug cell is empty"):
        graphrepo.from_frames(treats=treats)
    with pytest.raises(InputError, match="treats:2: the drug cell is empty"):
        graphrepo.from_frames(treats=pd.DataFrame({"drug": None, "disease": None, "note": [None, "lost"]}))
    with pytest.raises(InputError, match="treat is not a DataFrame named"):
        graphrepo.from_frames(treat=treats)
    with pytest.raises(InputError, match="the id 'z', which no other"):
        graphrepo.from_frames(treats=treats[:1], drug_similarity_x=pd.DataFrame(1, list("az"), list("az")))


@pytest.mark.parametrize(
    ("separator", "other", "weight"),
    [(";", "3", None), ("\t", "0,5", None), (";", "0.5", 1.2), (",", "3", 1.2)],
)
def test_a_point_that_may_mark_thousands_is_never_guessed(tmp_path, separator, other, weight):
    rows = "id ; feature ; weight", "a ; f ; 1.200", f"a ; g ; {other}"
    paths = [written(tmp_path / "drug_profile_dose.csv", *rows, separator=separator)]
    if weight:
        assert loaders.read("tables", paths).profiles[View("Drug", "dose")].matrix[0, 0] == weight
    else:
        with pytest.raises(InputError, match=r":2: the point in 1\.200"):
            loaders.read("tables", paths)


@pytest.mark.parametrize("label", ["", "contraindicated"])
def test_an_unclear_label_is_not_taken_for_a_treatment(tmp_path, label):
    path = written(tmp_path / "treats.tsv", "drug ; disease ; label", "a ; x ; 1", f"b ; x ; {label}")
    with pytest.raises(InputError, match=r"treats\.tsv:3: the label"):
        loaders.read("tables", [path])


def test_rows_of_one_id_that_disagree_are_not_merged_in_silence(tmp_path):
    path = written(tmp_path / "drugs.tsv", "id ; name", "1 ; aspirin", "1 ; warfarin", "2 ; x", "2 ;")
    assert tallied(loaders.read("tables", [path]), "merged", "another name") == 1
    path = written(tmp_path / "diseases.tsv", "id ; namespace", "8233 ; OMIM", "8233 ; Orphanet")
    with pytest.raises(InputError, match=r"diseases\.tsv:3: the id '8233' has another namespace"):
        loaders.read("tables", [path])


@pytest.mark.parametrize(
    ("form", "option"), [("table", {"type": "contraindicated"}), ("evidence", {"name": "Contraindications"})]
)
def test_a_contraindication_rules_pairs_out_however_it_is_spelt(uses, form, option):
    [relation] = loaders.read(form, uses, drug="Code", disease="MIM", **option).edges
    assert relation in CONTRAINDICATIONS

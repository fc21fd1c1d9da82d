import shutil

import pytest
from graphrepo.loaders.derived import CHEMICAL, SEQUENCE
from support.sources import node, tallied, written

import graphrepo
from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.schema import DISEASE, DRUG, PROTEIN, SEPARATOR
from graphrepo.sources.merge import network_of
from graphrepo.sources.source import SourceBuilder


@pytest.fixture(scope="module")
def published(shared_data):
    return {
        name: loaders.read(name, [shared_data / name]) for name in ("emp-svd", "lrssl", "hetionet", "names")
    }


def nodes_of(node_type, *ids):
    builder = SourceBuilder()
    builder.add_nodes(node_type, ids)
    return builder.finish()


def test_emp_svd_gets_names_and_no_node(published):
    network = network_of(published["emp-svd"], published["names"])
    assert [len(network.nodes[name]) for name in (DRUG, DISEASE, PROTEIN)] == [1186, 449, 1467]
    unnamed = {node for table in network.nodes.values() for node in table.index[table["name"] == ""]}
    assert unnamed == {"DB00729", "106400", "141749", "O67135"}
    assert "Aspirin" in network.nodes[DRUG]["synonyms"]["DB00945"].split(SEPARATOR)
    assert network.nodes[PROTEIN]["name"]["P62158"] == "CALM1/CALM2/CALM3"
    assert (network.profiles[CHEMICAL].matrix.sum(axis=1) > 0).sum() == 1015


def test_breast_cancer_is_found_in_the_emp_svd_data(shared_data, embedded_db):
    graphrepo.load("emp-svd", shared_data / "emp-svd", db=embedded_db)
    files = (shared_data / "names" / name for name in ("emp_disease_names.tsv", "do_slim_xrefs.tsv"))
    graphrepo.load("names", *files, db=embedded_db)
    graphrepo.train(model="degree", db=embedded_db)
    assert set(graphrepo.predict(disease="breast cancer", db=embedded_db)["disease_id"]) == {"114480"}


def test_three_data_sets_join(published):
    network = network_of(*(published[name] for name in ("hetionet", "emp-svd", "lrssl", "names")))
    assert "metformin" not in network.drugs and "DB00331" in network.drugs
    assert "D001943" not in network.diseases and "DOID:1612" in network.diseases
    assert "P31749" not in network.nodes[PROTEIN].index and "207" in network.nodes[PROTEIN].index
    # One protein of three genes, and one of a term's three OMIM ids, are not the same thing as any one.
    assert "P62158" in network.nodes[PROTEIN].index and "114480" in network.diseases
    assert len(network.drugs) < 1650


def test_propagated_cross_references_join_nothing_under_any_file_name(shared_data, tmp_path):
    path = shutil.copy(shared_data / "names" / "do_slim_xrefs_propagated.tsv", tmp_path / "xrefs.tsv")
    source = loaders.read("names", [path])
    assert (source.nodes[DISEASE]["xrefs"] == "").all()
    assert tallied(source, "left out", "propagated") == 8204


def test_sssom_joins_on_exact_matches_only(tmp_path):
    path = written(
        tmp_path / "mondo.sssom.tsv",
        "# curie_map:",
        '#   MONDO: "http://purl.obolibrary.org/obo/MONDO_',
        "subject_id ; subject_label ; predicate_id ; object_id ; predicate_modifier",
        "MONDO:0000001 ; obsolete one ; skos:exactMatch ; OMIM:1 ;",
        "MONDO:0000002 ; two ; skos:broadMatch ; OMIM:2 ;",
        "MONDO:0000003 ; three ; skos:exactMatch ; OMIM:3 ; Not",
        "MONDO:0000004 ; four ; skos:exactMatch ; OMIM:4 ;",
        "MONDO:0000004 ; four ; skos:exactMatch ; OMIM:5 ;",
    )
    omim = nodes_of(DISEASE, *(f"OMIM:{number}" for number in range(1, 6)))
    mondo = nodes_of(DISEASE, "MONDO_0000001", "MONDO_0000002", "MONDO_0000003")
    assert network_of(omim, mondo, loaders.read("names", [path])).nodes[DISEASE]["name"].to_dict() == {
        "MONDO_0000002": "two",
        "MONDO_0000003": "",
        "OMIM:1": "one",
        "OMIM:2": "",
        "OMIM:3": "",
        "OMIM:4": "four",
        "OMIM:5": "four",
    }


def test_a_retired_drugbank_id_is_named_and_joined(tmp_path):
    path = written(
        tmp_path / "drugbank vocabulary.csv",
        "DrugBank ID ; Accession Numbers ; Common name ; Synonyms",
        "DB05381 ; APRD01 | DB00667 ; Histamine ; Ergamine | 1H-Imidazole-4-ethanamine",
        separator=",",
    )
    sources = (nodes_of(DRUG, "DB00667"), nodes_of(DRUG, "histamine"), loaders.read("names", [path]))
    drugs = network_of(*sources).nodes[DRUG]
    assert drugs["name"].to_dict() == {"DB00667": "Histamine"}
    assert "Ergamine" in drugs["synonyms"].iloc[0].split(SEPARATOR)


def test_a_mapping_that_is_not_one_to_one_is_shown_and_not_used(tmp_path):
    path = written(
        tmp_path / "map.tsv", "PubChem ID ; DrugBank ID", "1.0 ; DB00001", "2 ; DB00002", "3 ; DB00002"
    )
    source = loaders.read("names", [path])
    assert [node(source, DRUG, f"PubChem:{number}")["xrefs"] for number in (1, 2)] == [
        {"DrugBank:DB00001"},
        set(),
    ]
    assert tallied(source, "ambiguous", "") == 2


def test_drugcentral_structures_join_drugbank_by_inchikey(tmp_path):
    written(tmp_path / "structures.tsv", "SMILES ; InChIKey ; ID ; INN", "CCO ; LFQ-N ; 1076 ; ethanol")
    written(tmp_path / "vocabulary.tsv", "DrugBank ID ; Standard InChI Key", "DB00898 ; LFQ-N")
    written(tmp_path / "notes.txt", "Fetched in May.")
    names = loaders.read("names", [tmp_path])
    drugs = network_of(nodes_of(DRUG, "DB00898"), nodes_of(DRUG, "DrugCentral:1076"), names).nodes[DRUG]
    assert drugs["smiles"].to_dict() == {"DB00898": "CCO"}
    assert tallied(names, "left out", "no table of names") == 1


def test_fasta(tmp_path):
    path = written(
        tmp_path / "a.fasta", ">sp|P31749|AKT1_HUMAN Kinase GN=AKT1 PE=1", "MSDV", "AIVK", ">Q96I99", "MSDV"
    )
    network = network_of(nodes_of(PROTEIN, "P31749", "Q96I99"), loaders.read("names", [path]))
    assert network.nodes[PROTEIN].loc["P31749", ["name", "sequence"]].tolist() == ["AKT1", "MSDVAIVK"]
    assert 0 < network.similarities[SEQUENCE].values[0, 1] < 1


@pytest.mark.parametrize("header", ["drug ; disease", "drugbank_id ; doid"])
def test_a_table_of_something_else_is_refused(tmp_path, header):
    with pytest.raises(InputError, match="no table of names"):
        loaders.read("names", [written(tmp_path / "treats.tsv", header, "DB00945 ; DOID:1612")])

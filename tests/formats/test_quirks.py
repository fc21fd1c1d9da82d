"""What goes wrong in published files, on small files written here."""

import json

import pytest
from graphrepo.loaders.relations import ASSOCIATED
from support.sources import all_pairs, node, pairs, tallied, written

import graphrepo
from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.schema import (
    BINDS,
    CAUSES,
    DISEASE,
    DRUG,
    HAS_SIDE_EFFECT,
    INTERACTS,
    PROTEIN,
    TREATS,
    TRIALLED,
)
from graphrepo.sources.merge import network_of

PRIMEKG = "relation ; x_id ; x_type ; x_name ; x_source ; y_id ; y_type ; y_name ; y_source"
TRIPLE = "subject ; predicate ; object"


def primekg(folder, *edges):
    mirrored = [(label, tail, head) for label, head, tail in edges]
    return written(
        folder / "kg.csv", PRIMEKG, *(" ; ".join(edge) for edge in (*edges, *mirrored)), separator=","
    )


def json_lines(path, *records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


@pytest.mark.parametrize(
    "text", ["NA", "nan", "None", "null", "0050425", "1e5", "1.10", "9" * 30, '5" x', '"open']
)
def test_ids_and_names_stay_as_written(tmp_path, text):
    nodes = written(tmp_path / "nodes.tsv", "id ; category ; name", f"{text} ; Gene ; {text}", "b ; Gene ; b")
    written(tmp_path / "edges.tsv", TRIPLE, f"{text} ; causes ; MONDO:1", "b ; causes ; MONDO:1")
    source = loaders.read("kgx", [nodes.parent])
    assert pairs(source, CAUSES) == {(text, "MONDO:1"), ("b", "MONDO:1")}
    assert node(source, PROTEIN, text)["name"] == text


def test_a_copy_that_r_has_quoted_reads_the_same(tmp_path):
    rows = ('"Compound::DB00945" ; "DRUGBANK::treats::Compound:Disease" ; "Disease::MESH:D1"',)
    source = loaders.read("drkg", [written(tmp_path / "drkg.tsv", *rows)])
    assert pairs(source, TREATS) == {("DB00945", "MESH:D1")}


@pytest.mark.parametrize("row", ["a ; treats ; b ; c", "a ; treats"])
def test_shifted_columns_are_refused_with_the_line(tmp_path, row):
    path = written(tmp_path / "edges.tsv", TRIPLE, "a ; treats ; b", row)
    with pytest.raises(InputError, match=r"edges\.tsv:3"):
        loaders.read("kgx", [path])


def test_an_empty_id_makes_no_node(tmp_path):
    label = "GNBR::U::Gene:Disease"
    path = written(
        tmp_path / "drkg.tsv", f"Gene::1 ; {label} ; Disease::DOID:1", f"Gene:: ; {label} ; Disease::DOID:1"
    )
    source = loaders.read("drkg", [path])
    assert source.nodes[PROTEIN]["id"].tolist() == ["1"]
    assert ("left out", "rows with an empty id", 1, "drkg.tsv:2") in source.tallies


def test_self_loops_and_pairs_listed_twice(tmp_path):
    one, two = "1 ; gene/protein ; A ; NCBI", "2 ; gene/protein ; B ; NCBI"
    path = primekg(tmp_path, ("protein_protein", one, two), ("protein_protein", one, one))
    source = loaders.read("primekg", [path])
    assert pairs(source, INTERACTS) == {("1", "2")}
    assert tallied(source, "left out", "self-loops") == 2
    assert tallied(source, "merged", "mirror") == 1


def test_primekg_relations_that_the_samples_lack(tmp_path):
    group = "_".join(map(str, range(10_000, 10_300)))
    drug, effect = "DB00945 ; drug ; Aspirin ; DrugBank", "2018 ; effect/phenotype ; Nausea ; HPO"
    disease, grouped = "7254 ; disease ; breast cancer ; MONDO", f"{group} ; disease ; group ; MONDO_grouped"
    primekg(
        tmp_path,
        ("drug_effect", drug, effect),
        ("disease_phenotype_negative", disease, effect),
        ("disease_disease", disease, grouped),
        ("a new relation", drug, disease),
    )
    source = loaders.read("primekg", [tmp_path])
    assert {name: len(found) for name, found in all_pairs(source).items()} == {
        "Drug-HAS_SIDE_EFFECT-SideEffect": 1,
        "Disease-LACKS_PHENOTYPE-Phenotype": 1,
        "Disease-PARENT_OR_CHILD_OF-Disease": 1,
        "Disease-A_NEW_RELATION-Drug": 1,
    }
    assert node(source, "SideEffect", "2018")["name"] == node(source, "Phenotype", "2018")["name"] == "Nausea"


def test_three_spellings_are_one_node_and_one_edge_with_all_its_sources(tmp_path, embedded_db):
    files = {
        "primekg": primekg(
            tmp_path, ("indication", "DB00945 ; drug ; Aspirin ; DrugBank", "7254 ; disease ; x ; MONDO")
        ),
        "kgx": written(tmp_path / "edges.tsv", TRIPLE, "DRUGBANK:DB00945 ; biolink:treats ; MONDO:0007254"),
        "drkg": written(
            tmp_path / "drkg.tsv",
            "Compound::DB00945 ; DRUGBANK::treats::Compound:Disease ; Disease::MONDO_0007254",
        ),
    }
    for format, path in files.items():
        graphrepo.load(format, path, db=embedded_db)
    found = graphrepo.query(
        "MATCH (a:Drug)-[r:TREATS]->() RETURN a.id AS id, r.graphrepo_sources AS sources", db=embedded_db
    )
    assert found["id"].tolist() == ["DB00945"]
    assert all(format in str(found["sources"][0]) for format in files)


def test_ids_without_names_get_them_later(tmp_path):
    graph = written(tmp_path / "drkg.tsv", "Compound::DB00945 ; DRUGBANK::target::Compound:Gene ; Gene::5742")
    genes = written(tmp_path / "genes.tsv", "entrez_id ; symbol", "5742 ; PTGS1", "1 ; A1BG")
    network = network_of(loaders.read("drkg", [graph]), loaders.read("names", [genes]))
    assert network.nodes[PROTEIN]["name"].to_dict() == {"5742": "PTGS1"}


@pytest.mark.parametrize(
    ("predicate", "column", "value", "expected"),
    [
        ("treats", "knowledge_level", "knowledge_assertion", "TREATS"),
        ("treats", "negated", "False", "TREATS"),
        ("treats", "negated", "True", None),
        ("treats", "knowledge_level", "prediction", "CLAIMED_TO_TREAT"),
        ("treats", "agent_type", "text_mining_agent", "CLAIMED_TO_TREAT"),
        ("treats", "primary_knowledge_source", "infores:semmeddb", "CLAIMED_TO_TREAT"),
        ("treats", "predicted", "true", "CLAIMED_TO_TREAT"),
        ("treats", "clinical_approval_status", "off_label_use", "OFF_LABEL_FOR"),
        ("treats_or_applied_or_studied_to_treat", "id", "1", "CLAIMED_TO_TREAT"),
        ("in_clinical_trials_for", "id", "1", "TRIALLED_FOR"),
        ("contraindicated_in", "id", "1", "CONTRAINDICATED_FOR"),
        ("ameliorates_condition", "id", "1", "PALLIATES"),
        ("causes", "id", "1", "CAUSES_DISEASE"),
    ],
)
def test_only_an_established_kgx_treatment_treats(tmp_path, predicate, column, value, expected):
    rows = (f"CHEBI:1 ; biolink:{predicate} ; MONDO:1 ; {value}", "HGNC:1 ; biolink:binds ; CHEBI:1 ;")
    source = loaders.read("kgx", [written(tmp_path / "edges.tsv", f"{TRIPLE} ; {column}", *rows)])
    assert {relation.type for relation in source.edges} == {"BINDS", expected} - {None}
    assert pairs(source, BINDS) == {("CHEBI:1", "HGNC:1")}
    assert tallied(source, "left out", "negated") == (expected is None)


def test_kgx_in_json_lines(tmp_path):
    json_lines(
        tmp_path / "kg_nodes.jsonl",
        {
            "id": "X:1",
            "category": ["biolink:NamedThing", "biolink:Protein", "biolink:Drug"],
            "synonym": ["a", "b"],
        },
        {"id": "X:2", "category": ["biolink:Disease"], "xref": ["DOID:1", "OMIM:1", "OMIM:2"]},
        {"id": "X:3", "category": "biolink:Disease", "name": "rash"},
    )
    json_lines(
        tmp_path / "kg_edges.jsonl",
        {"subject": "X:2", "predicate": "biolink:treated_by", "object": "X:1", "negated": False},
        {"subject": "X:1", "predicate": "biolink:treats", "object": "X:3", "negated": True},
        {"subject": "X:1", "predicate": "biolink:has_side_effect", "object": "X:3"},
    )
    source = loaders.read("kgx", [tmp_path])
    assert pairs(source, TREATS) == {("X:1", "X:2")}
    assert pairs(source, HAS_SIDE_EFFECT) == {("X:1", "X:3")}
    assert node(source, "SideEffect", "X:3")["name"] == "rash"
    assert node(source, DRUG, "X:1")["synonyms"] == {"a", "b"}
    assert node(source, DISEASE, "X:2")["xrefs"] == {"DOID:1"}


def test_a_type_from_a_file_cannot_carry_cypher(tmp_path):
    path = written(tmp_path / "edges.tsv", TRIPLE, "a ; x`]->() DETACH DELETE n // ; b")
    assert [relation.type for relation in loaders.read("kgx", [path]).edges] == ["X_DETACH_DELETE_N"]


def test_later_disgenet_columns_and_a_filter_that_matches_nothing(tmp_path):
    path = written(
        tmp_path / "all.tsv",
        "geneId ; geneSymbol ; DSI ; diseaseId ; diseaseName ; diseaseType ; score ; source",
        "1 ; NA ; 0.7 ; C0019209 ; Hepatomegaly ; phenotype ; 0.30 ; BEFREE;CTD_human",
        "2 ; A2M ; 0.5 ; C0002395 ; Alzheimer's Disease ; disease ; 0.01 ; BEFREE;LHGDN",
    )
    source = loaders.read("disgenet", [path])
    assert (pairs(source, CAUSES), pairs(source, ASSOCIATED)) == ({("1", "C0019209")}, {("2", "C0002395")})
    assert node(source, PROTEIN, "1")["name"] == "NA"
    with pytest.raises(InputError, match="nothing to load"):
        loaders.read("disgenet", [path], min_score=0.9)


def test_sider_names_come_by_the_flat_id(tmp_path):
    written(tmp_path / "meddra_all_se.tsv", "CID100000085 ; CID000010917 ; C0000001 ; LLT ; C0000001 ; Itch")
    written(tmp_path / "drug_names.tsv", "CID100000085 ; carnitine")
    source = loaders.read("sider", [tmp_path])
    assert node(source, DRUG, "CID000010917")["name"] == "carnitine"
    assert pairs(source, HAS_SIDE_EFFECT) == {("CID000010917", "C0000001")}


def test_open_targets_released_tables(tmp_path):
    def use(disease, phase, source):
        return {"disease": disease, "maxPhaseForIndication": phase, "references": [{"source": source}]}

    def association(disease, **more):
        return {"targetId": "ENSG00000095303", "diseaseId": disease, "score": 0.9, **more}

    path = json_lines(
        tmp_path / "part-0.json",
        {"id": "CHEMBL25", "drugType": "x", "name": "ASPIRIN", "crossReferences": {"drugbank": ["DB00945"]}},
        {"id": "CHEMBL2", "drugType": "x", "crossReferences": [{"source": "drugbank", "ids": ["DB00457"]}]},
        {"id": "CHEMBL25", "indications": [use("EFO_1", 4, "FDA"), use("EFO_2", 4, "ClinicalTrials")]},
        {"chemblIds": ["CHEMBL25"], "targets": ["ENSG00000095303"]},
        {"id": "ENSG00000095303", "approvedSymbol": "PTGS1"},
        association("EFO_3", datatypeId="genetic_association"),
        association("EFO_4", datatypeId="genetic_association", score=0.1),
        association("EFO_5", datatypeId="literature"),
        association("EFO_1", datatypeId="known_drug"),
        association("EFO_1"),
    )
    source = loaders.read("opentargets", [path])
    assert {relation: {tail for _, tail in pairs(source, relation)} for relation in source.edges} == {
        TREATS: {"EFO_1"},
        TRIALLED: {"EFO_2"},
        BINDS: {"ENSG00000095303"},
        CAUSES: {"EFO_3"},
        ASSOCIATED: {"EFO_5"},
    }
    assert (tallied(source, "left out", "known drugs"), tallied(source, "left out", "score below")) == (2, 1)
    assert node(source, DRUG, "CHEMBL25")["xrefs"] == {"DrugBank:DB00945"}
    assert node(source, DRUG, "CHEMBL2")["xrefs"] == {"DrugBank:DB00457"}
    assert node(source, PROTEIN, "ENSG00000095303")["name"] == "PTGS1"


@pytest.mark.parametrize(
    "line", ['{"drugId": "CHEMBL25", "clinicalPh', "[1]", '{"chemblIds": 5}', "[" * 100_000], ids=range(4)
)
def test_a_broken_record_is_refused_with_its_line(tmp_path, line):
    (tmp_path / "part.json").write_text(f'{{"chemblIds": ["a"], "targets": ["b"]}}\n{line}\n')
    with pytest.raises(InputError, match=r"part\.json:2"):
        loaders.read("opentargets", [tmp_path])


@pytest.mark.parametrize(
    "format",
    [
        "hetionet",
        "kgx",
        "primekg",
        "drkg",
        "drugcentral",
        "disgenet",
        "sider",
        "opentargets",
        "repodb",
        "names",
    ],
)
def test_an_empty_folder_or_file_is_refused(tmp_path, format):
    with pytest.raises(InputError):
        loaders.read(format, [tmp_path])
    (tmp_path / "empty.tsv").touch()
    with pytest.raises(InputError):
        loaders.read(format, [tmp_path / "empty.tsv"])


def test_padding_and_letter_case_of_a_spreadsheets_copy(tmp_path):
    path = primekg(
        tmp_path, ("Indication\xa0", "DB00945 ; DRUG ; Aspirin ; DrugBank", "1 ; Disease ; x ; MONDO")
    )
    assert pairs(loaders.read("primekg", [path]), TREATS) == {("DB00945", "1")}


def test_triples_that_lost_a_column_do_not_pass_for_entities(tmp_path):
    with pytest.raises(InputError, match=r"drkg\.tsv:1"):
        loaders.read("drkg", [written(tmp_path / "drkg.tsv", "Gene::1 ; GNBR::U::Gene:Disease")])


def test_a_kgx_folder_names_the_files_that_it_passes_over(tmp_path):
    written(tmp_path / "edges_part1.tsv", TRIPLE, "CHEBI:1 ; treats ; MONDO:1")
    written(tmp_path / "metadata.json", "{", "}")
    source = loaders.read("kgx", [tmp_path])
    assert pairs(source, TREATS) and tallied(source, "left out", "files") == 1

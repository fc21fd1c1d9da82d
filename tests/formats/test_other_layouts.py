"""Documented layouts of which there is no published sample, on small files written here."""

import json

from support.sources import all_pairs, node, written

from graphrepo import loaders
from graphrepo.schema import DISEASE, DRUG, PROTEIN
from graphrepo.sources.merge import network_of


def test_open_targets_known_drugs(tmp_path):
    usual = {"drugId": "CHEMBL25", "prefName": "ASPIRIN", "targetId": "ENSG00000073756", "phase": 4}
    label, trial = ([{"niceName": name, "url": ""}] for name in ("DailyMed", "ClinicalTrials"))
    records = [
        {"diseaseId": "EFO_0000001", "label": "pain", "urls": label, "approvedSymbol": "PTGS2"},
        {"diseaseId": "EFO_0000002", "status": "Completed", "urls": trial},
        {"diseaseId": "EFO_0000003", "phase": 3, "urls": label},
    ]
    path = written(tmp_path / "known.json", *(json.dumps(usual | record) for record in records))
    source = loaders.read("opentargets", [path])
    assert all_pairs(source) == {
        "Drug-BINDS-Protein": {("CHEMBL25", "ENSG00000073756")},
        "Drug-TREATS-Disease": {("CHEMBL25", "EFO_0000001")},
        "Drug-TRIALLED_FOR-Disease": {("CHEMBL25", "EFO_0000002"), ("CHEMBL25", "EFO_0000003")},
    }
    named = (DRUG, "CHEMBL25"), (DISEASE, "EFO_0000001"), (PROTEIN, "ENSG00000073756")
    assert [node(source, *pair)["name"] for pair in named] == ["ASPIRIN", "pain", "PTGS2"]


def test_disgenets_api_headings(tmp_path):
    path = written(
        tmp_path / "gda.tsv",
        "symbolOfGene ; geneNcbiID ; diseaseName ; diseaseUMLSCUI ; score",
        "AKT1 ; 207 ; Proteus syndrome ; C0085261 ; 0.9",
        "TP53 ; 7157 ; Asthma ; C0004096 ; 0.1",
    )
    source = loaders.read("disgenet", [path], min_score=0.5)
    assert all_pairs(source) == {"Protein-CAUSES-Disease": {("207", "C0085261")}}
    assert node(source, PROTEIN, "207")["name"] == "AKT1"


def test_hgncs_and_uniprots_tables_name_and_join_proteins(tmp_path):
    hgnc = written(
        tmp_path / "hgnc_complete_set.txt",
        "hgnc_id ; symbol ; name ; alias_symbol ; entrez_id ; omim_id ; uniprot_ids",
        'HGNC:391 ; AKT1 ; AKT serine/threonine kinase 1 ; "RAC|PKB" ; 207 ; 164730 ; P31749',
    )
    uniprot = written(
        tmp_path / "uniprotkb.tsv",
        "Entry ; Entry Name ; Gene Names (primary) ; Sequence",
        "P04637 ; P53_HUMAN ; TP53 ; MEEPQSDPSV",
    )
    binds = written(tmp_path / "binds.tsv", "drug ; protein", "a ; P31749", "a ; P04637")
    causes = written(tmp_path / "causes.tsv", "protein ; disease", "NCBIGene:207 ; x")
    network = network_of(loaders.read("tables", [binds, causes]), loaders.read("names", [hgnc, uniprot]))
    proteins = network.nodes[PROTEIN].set_index("name")
    assert proteins["sequence"].to_dict() == {"AKT1": "", "TP53": "MEEPQSDPSV"}
    assert "PKB" in proteins["synonyms"]["AKT1"]
    assert (network.binds @ network.causes).toarray().tolist() == [[1]]

"""Each loader on real files, against the csv and json modules' reading of them."""

import csv
import gzip
import json
import shutil

import pyarrow.json
import pyarrow.parquet
import pytest
from graphrepo.loaders.relations import CLAIMED
from support.sources import all_pairs, node, pairs, tallied

import graphrepo
from graphrepo import loaders
from graphrepo.schema import (
    BINDS,
    CAUSES,
    CONTRAINDICATED,
    DISEASE,
    DRUG,
    HAS_SIDE_EFFECT,
    INTERACTS,
    OFF_LABEL,
    PROTEIN,
    TREATS,
    TRIALLED,
)
from graphrepo.sources.merge import network_of

SAMPLES = {
    "kgx": [
        "kgx_nodes.tsv",
        "kgx_edges.tsv",
        "kgx_chebi_nodes.tsv",
        "kgx_chebi_edges.tsv",
        "kgx_monarch_edges.tsv",
    ],
    "primekg": ["primekg_kg_assembled.csv"],
    "drkg": ["drkg_triples.tsv"],
    "drugcentral": ["drugcentral_drug.target.interaction.tsv.gz"],
    "disgenet": ["disgenet_curated_gene_disease_associations.tsv"],
    "sider": ["sider_meddra_all_se.tsv"],
    "opentargets": ["opentargets_chembl_evidence.jsonl", "opentargets_diseases.jsonl"],
    "repodb": ["repodb_full.csv.gz"],
}


@pytest.fixture
def samples(shared_data):
    return shared_data / "formats"


def read(samples, format, *names, **options):
    return loaders.read(format, [samples / name for name in names or SAMPLES[format]], **options)


def rows_of(samples, format, index=0, **layout):
    path = samples / SAMPLES[format][index]
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="," if ".csv" in path.name else "\t", **layout))


def test_primekg_keeps_one_of_each_mirrored_pair(samples):
    source, rows = read(samples, "primekg"), rows_of(samples, "primekg")
    for relation, name, head in (
        (TREATS, "indication", "drug"),
        (CONTRAINDICATED, "contraindication", "drug"),
        (OFF_LABEL, "off-label use", "drug"),
        (BINDS, "drug_protein", "drug"),
        (CAUSES, "disease_protein", "gene/protein"),
    ):
        expected = {
            (row["x_id"], row["y_id"]) for row in rows if (row["relation"], row["x_type"]) == (name, head)
        }
        assert pairs(source, relation) == expected
    assert source.edges[INTERACTS].nnz == 199
    assert tallied(source, "read", "rows") == 3114
    assert tallied(source, "merged", "mirror") == 3114 - sum(edges.nnz for edges in source.edges.values())


def test_primekg_ids_are_unique_only_within_a_type(samples):
    source = read(samples, "primekg")
    gene, disease = node(source, PROTEIN, "8233"), node(source, DISEASE, "8233")
    assert (gene["name"], gene["namespace"], disease["namespace"]) == ("ZRSR2", "NCBI", "MONDO")
    assert disease["name"] != gene["name"]


def test_primekg_nodes_that_went_through_pandas(samples):
    source = read(samples, "primekg", "primekg_nodes_mental_health.csv")
    assert node(source, DISEASE, "16011")["name"] == "fetal alcohol syndrome"


def test_kgx_keeps_every_distinct_triple(samples):
    source = read(samples, "kgx", "kgx_edges.tsv", "kgx_nodes.tsv")
    rows = rows_of(samples, "kgx", 1)
    expected = {frozenset((row["subject"], row["object"])) for row in rows if row["subject"] != row["object"]}
    assert {frozenset(pair) for found in all_pairs(source).values() for pair in found} == expected
    assert tallied(source, "read", "rows") == 539
    assert tallied(source, "merged", "repeat an id") == 22
    assert node(source, PROTEIN, "NCBIGene:6469")["name"] == "SHH"
    assert pairs(source, CAUSES) == {("HGNC:10848", "MONDO:0000170"), ("HGNC:10848", "MONDO:0016296")}


def test_kgx_counts_the_nodes_that_its_node_file_lacks(samples):
    source = read(samples, "kgx", "kgx_chebi_nodes.tsv", "kgx_chebi_edges.tsv")
    assert tallied(source, "created", "node file lacks") == 8
    assert sum(edges.nnz for edges in source.edges.values()) == 9
    assert "GGTI 2133 free base" in node(source, DRUG, "CHEBI:101257")["synonyms"]
    assert node(source, DRUG, "CHEBI:101257")["smiles"]


def test_kgx_edges_alone_with_their_ends_last(samples):
    source = read(samples, "kgx", "kgx_monarch_edges.tsv")
    assert {name: len(found) for name, found in all_pairs(source).items()} == {
        "Protein-HAS_PHENOTYPE-Phenotype": 500 - 159
    }


def test_drkg_text_mining_gives_no_treatment(samples):
    source = read(samples, "drkg")
    rows = rows_of(samples, "drkg", fieldnames="hrt")
    expected = {(r["h"][10:], r["t"][9:]) for r in rows if r["r"] == "GNBR::T::Compound:Disease"}
    assert pairs(source, CLAIMED) == expected != set()
    assert not pairs(source, TREATS)
    assert tallied(source, "read", "rows") == 500


def test_drkg_odd_and_empty_ids(samples):
    source = read(samples, "drkg", "drkg_entities.tsv")
    assert tallied(source, "left out", "empty id") == 1
    assert sum(map(len, source.nodes.values())) == 3063
    assert node(source, PROTEIN, "5595;5594")["namespace"] == ""
    assert node(source, PROTEIN, "2157")["namespace"] == "Entrez"
    assert node(source, DISEASE, "SARS-CoV2 E")["name"] == ""


def test_every_drkg_relation_has_a_readable_type_and_two_treat(samples, tmp_path):
    with (samples / "drkg_relation_glossary.tsv").open() as file:
        labels = [row[0] for row in csv.reader(file, delimiter="\t")][1:]
    lines = [f"{label.split(':')[-2]}::{label}\t{label}\t{label.split(':')[-1]}::tail\n" for label in labels]
    (tmp_path / "drkg.tsv").write_text("".join(lines))
    source = loaders.read("drkg", [tmp_path])
    assert sum(edges.nnz for edges in source.edges.values()) == 107
    assert {drug for drug, _ in pairs(source, TREATS)} == {
        "DRUGBANK::treats::Compound:Disease",
        "Hetionet::CtD::Compound:Disease",
    }
    assert not [r for r in source.edges if r.type.startswith(("GNBR", "STRING", "INTACT", "DGIDB", "BIOARX"))]


def test_drugcentral(samples):
    rows = rows_of(samples, "drugcentral")

    def expected(rows):
        return {
            (row["STRUCT_ID"], protein) for row in rows for protein in row["ACCESSION"].split("|") if protein
        }

    source = read(samples, "drugcentral")
    assert pairs(source, BINDS) == expected(row for row in rows if row["ORGANISM"] == "Homo sapiens")
    assert tallied(source, "left out", "empty id") == 110
    assert tallied(source, "left out", "") == 4485
    assert node(source, PROTEIN, "P14867")["name"] == "GABRA1"
    everything = read(samples, "drugcentral", all_organisms=True)
    assert pairs(everything, BINDS) == expected(rows)
    neuraminidase = next(row["ACCESSION"] for row in rows if row["GENE"] == "NA")
    assert node(everything, PROTEIN, neuraminidase)["name"] == "NA"


@pytest.mark.parametrize("least", [0, 0.4])
def test_disgenet(samples, least):
    source, rows = read(samples, "disgenet", min_score=least), rows_of(samples, "disgenet")
    expected = {(row["geneId"], row["diseaseId"][5:]) for row in rows if float(row["score"]) >= least}
    assert pairs(source, CAUSES) == expected
    assert tallied(source, "left out", "score") == len(rows) - len(expected)
    assert node(source, DISEASE, "C0011860")["name"] == "Diabetes Mellitus, Type 2"


def test_sider_counts_an_effect_once(samples):
    source, rows = read(samples, "sider"), rows_of(samples, "sider", fieldnames="fsltcn")
    found = pairs(source, HAS_SIDE_EFFECT)
    assert found == {(row["s"], row["c"]) for row in rows if row["t"] == "PT"}
    assert ("CID000010917", "C0000729") not in found
    assert tallied(source, "left out", "empty id") == sum(not row["c"] for row in rows)
    assert node(source, DRUG, "CID000010917")["xrefs"] == {"PubChem:10917"}


def test_repodb_stopped_trials_are_no_treatments(samples):
    source, rows = read(samples, "repodb"), rows_of(samples, "repodb")
    assert pairs(source, TREATS) == {(r["drug_id"], r["ind_id"]) for r in rows if r["status"] == "Approved"}
    assert pairs(source, TRIALLED) == {(r["drug_id"], r["ind_id"]) for r in rows if r["status"] != "Approved"}
    assert len(pairs(source, TREATS) & pairs(source, TRIALLED)) == 21
    drugs = source.nodes[DRUG]
    assert not (drugs["name"] == "NA").any() and not (drugs["synonyms"] == "NA").any()


def test_open_targets_phase_4_trials_are_no_treatments(samples):
    source = read(samples, "opentargets")
    records = [json.loads(line) for line in (samples / SAMPLES["opentargets"][0]).read_text().splitlines()]
    uses = [record for record in records if "diseaseFromSourceMappedId" in record]
    labelled = [use for use in uses if use["urls"][0]["niceName"] in ("DailyMed", "ATC")]
    assert pairs(source, TREATS) == {(use["drugId"], use["diseaseFromSourceMappedId"]) for use in labelled}
    assert pairs(source, BINDS) == {(record["drugId"], record["targetFromSourceId"]) for record in records}
    assert not pairs(source, CAUSES)
    assert tallied(source, "left out", "no disease id") == 1
    disease = node(source, DISEASE, "MONDO_0002135")
    assert disease["name"] == "optic nerve disease" and not disease["creates"]
    assert "optic neuropathy" in disease["synonyms"] and "DOID:1891" in disease["xrefs"]


def test_open_targets_parquet_reads_as_its_json(samples, tmp_path):
    for name in SAMPLES["opentargets"]:
        (tmp_path / name).mkdir()
        pyarrow.parquet.write_table(
            pyarrow.json.read_json(samples / name), tmp_path / name / "part-0.parquet"
        )
        (tmp_path / name / "_SUCCESS").touch()
    found, expected = loaders.read("opentargets", [tmp_path]), read(samples, "opentargets")
    assert all_pairs(found) == all_pairs(expected)
    assert all(found.nodes[name].equals(table) for name, table in expected.nodes.items())


@pytest.mark.parametrize("format", SAMPLES)
def test_a_byte_order_mark_crlf_blank_lines_and_gzip_change_nothing(samples, tmp_path, format):
    for name in SAMPLES[format]:
        content = (gzip.decompress if name.endswith(".gz") else bytes)((samples / name).read_bytes())
        content = b"\xef\xbb\xbf\r\n" + content.replace(b"\r", b"").replace(b"\n", b"\r\n") + b"\r\n"
        (tmp_path / f"{name.removesuffix('.gz')}.gz").write_bytes(gzip.compress(content, 1))
    found, expected = loaders.read(format, sorted(tmp_path.iterdir())), read(samples, format)
    assert all_pairs(found) == all_pairs(expected)
    assert all(found.nodes[name].equals(table) for name, table in expected.nodes.items())


@pytest.mark.parametrize("format", SAMPLES)
def test_the_wrong_file_is_refused(samples, tmp_path, format):
    other = SAMPLES["repodb" if format != "repodb" else "primekg"][0]
    with pytest.raises(graphrepo.GraphRepoError, match=other):
        loaders.read(format, [shutil.copy(samples / other, tmp_path)])


def test_all_formats_stand_together_in_one_graph(samples):
    sources = {format: read(samples, format) for format in SAMPLES}
    ids = [set(sources[format].nodes[DRUG]["id"]) for format in ("primekg", "repodb", "drkg")]
    drugs = network_of(*sources.values()).drugs
    assert ids[0] & ids[1] & ids[2]
    assert set(drugs) >= ids[0] | ids[1]
    assert drugs.str.extract(r"(DB\d{5})", expand=False).dropna().is_unique

"""Load a generated file with the layout, size and mix of PrimeKG's kg.csv, and a tenth of it."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from .harness import Row, Usage, in_new_process

PROTEIN, EFFECT, PROCESS = "gene/protein", "effect/phenotype", "biological_process"
# Each type's source and rough number of nodes.
NODES = {
    PROTEIN: ("NCBI", 27_700),
    "drug": ("DrugBank", 8_000),
    "disease": ("MONDO", 17_100),
    EFFECT: ("HPO", 15_300),
    "anatomy": ("UBERON", 14_000),
    PROCESS: ("GO", 28_600),
    "molecular_function": ("GO", 11_200),
    "cellular_component": ("GO", 4_200),
    "pathway": ("REACTOME", 2_500),
}
# Edges before mirroring: 4,050,000 in all.
EDGES = [
    ("protein_protein", PROTEIN, PROTEIN, 321_000),
    ("drug_protein", "drug", PROTEIN, 26_000),
    ("contraindication", "drug", "disease", 31_000),
    ("indication", "drug", "disease", 9_400),
    ("off-label use", "drug", "disease", 2_600),
    ("drug_drug", "drug", "drug", 1_336_000),
    ("phenotype_phenotype", EFFECT, EFFECT, 19_000),
    ("disease_phenotype_positive", "disease", EFFECT, 150_000),
    ("disease_protein", PROTEIN, "disease", 80_000),
    ("disease_disease", "disease", "disease", 32_000),
    ("drug_effect", "drug", EFFECT, 65_000),
    ("bioprocess_bioprocess", PROCESS, PROCESS, 53_000),
    ("bioprocess_protein", PROTEIN, PROCESS, 145_000),
    ("molfunc_protein", PROTEIN, "molecular_function", 70_000),
    ("cellcomp_protein", PROTEIN, "cellular_component", 83_000),
    ("pathway_protein", PROTEIN, "pathway", 43_000),
    ("anatomy_protein_present", PROTEIN, "anatomy", 1_564_000),
    ("anatomy_protein_absent", PROTEIN, "anatomy", 20_000),
]
PARTS = ("index", "id", "type", "name", "source")
HEADER = ["relation", "display_relation", *(f"{side}_{part}" for side in "xy" for part in PARTS)]


def write(path: Path, share: float) -> int:
    """Returns the number of rows. `share` scales the nodes and the edges."""
    nodes, first = {}, 0
    for kind, (source, full) in NODES.items():
        count = round(full * share)
        ids = [f"DB{n:05}" if kind == "drug" else str(n + 1) for n in range(count)]
        names = [f"G{n}" if kind == PROTEIN else f"the generated {kind}, number {n}" for n in range(count)]
        nodes[kind] = pa.table(
            [np.arange(count) + first, ids, [kind] * count, names, [source] * count], PARTS
        )
        first += count
    rows = 0
    with path.open("wb") as file:
        file.write(f"{','.join(HEADER)}\n".encode())
        for direction in (1, -1):
            rng = np.random.default_rng(0)
            for relation, head, tail, full in EDGES:
                count = round(full * share)
                ends = [nodes[kind].take(rng.integers(len(nodes[kind]), size=count)) for kind in (head, tail)]
                columns = [pa.repeat(relation, count)] * 2 + [
                    c for end in ends[::direction] for c in end.columns
                ]
                pyarrow.csv.write_csv(
                    pa.table(columns, HEADER), file, pyarrow.csv.WriteOptions(include_header=False)
                )
                rows += count
    return rows


def load(share: float) -> tuple[int, Usage]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "kg.csv"
        rows = write(path, share)
        return rows, in_new_process(
            "-m", "graphrepo", "load", "primekg", path, "--db", Path(folder) / "graph.db"
        )


def run() -> list[Row]:
    (few, tenth), (rows, whole) = load(0.1), load(1)
    return [
        Row(f"load primekg, {few:,} rows, embedded store", tenth.seconds, peak_mib=tenth.peak_mib),
        Row(
            f"load primekg, {rows:,} rows, embedded store",
            whole.seconds,
            "ten loads of a tenth",
            10 * tenth.seconds,
            whole.peak_mib,
            f"{whole.seconds / tenth.seconds:.1f}x the time of a tenth",
        ),
    ]

"""Similarities computed from what a source says of its nodes: structures, sequences and a hierarchy."""

import os
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array

from graphrepo.network import Profile, Similarity, View, adjacency
from graphrepo.progress import log, track
from graphrepo.schema import DISEASE, DRUG, PROTEIN
from graphrepo.sources.source import Source, Tally

CHEMICAL = View(DRUG, "chemical")
SEQUENCE = View(PROTEIN, "sequence")
SEMANTIC = View(DISEASE, "semantic")

FINGERPRINT_RADIUS = 2
FINGERPRINT_BITS = 2048
# The time to read a SMILES can grow faster than its length. Insulin's has about 1,000 characters.
MAX_SMILES_LENGTH = 10_000

# Aligning all pairs takes time in the square of the residues, and memory in the square of the sequences.
MAX_SEQUENCES = 5_000
MAX_RESIDUES = 3_000_000
# BLOSUM62 lacks selenocysteine, pyrrolysine and "leucine or isoleucine".
_NEAREST_RESIDUES = str.maketrans("UOJ", "CKX")

WANG_DECAY = 0.5


def with_derived(source: Source) -> Source:
    """Add a chemical and a sequence similarity, where the source has the input and no such similarity."""
    if smiles := _input_for(source, CHEMICAL, "smiles", library="rdkit", extra="chemistry"):
        source = _with_fingerprints(source, smiles)
    if sequences := _input_for(source, SEQUENCE, "sequence", library="pyopal", extra="sequences"):
        source = _with_alignments(source, sequences)
    return source


def tree_links(terms: pd.Series, tree_numbers: pd.Series) -> list[tuple[str, str]]:
    """Each MeSH term with each of its parents. A tree number that no term owns stands in for its term."""
    pending = list(zip(terms.tolist(), tree_numbers.tolist(), strict=True))
    owners = {number: term for term, number in pending}
    links = []
    for term, number in pending:
        if above := number.rpartition(".")[0]:
            if above not in owners:
                owners[above] = above
                pending.append((above, above))
            links.append((term, owners[above]))
    return links


def wang_profile(terms: Sequence[str], links: Sequence[tuple[str, str]]) -> Profile:
    """A row for each distinct term, which halves an ancestor's weight with each step of the shortest way up.

    Wang et al. 2010, Bioinformatics 26:1644. `links` pairs children with parents.
    """
    features = pd.Index([*terms, *(term for link in links for term in link)]).unique()
    children, parents = (features.get_indexer([link[end] for link in links]) for end in (0, 1))
    step = adjacency(children, parents, (len(features), len(features))) * WANG_DECAY
    weights = frontier = csr_array(eye_array(len(terms), len(features)))
    while frontier.nnz:
        reached = frontier @ step
        # All ancestors first reached in one round are equally far, however many ways lead to them.
        reached.data[:] = frontier.data[0] * WANG_DECAY
        frontier = reached - reached.multiply(weights != 0)
        weights = weights + frontier
    return Profile(weights, features, "wang")


def _input_for(source: Source, view: View, column: str, library: str, extra: str) -> dict[int, str]:
    """The texts that a view can be computed from, by row of the source's nodes."""
    if view.node_type not in source.nodes or view in source.similarities or view in source.profiles:
        return {}
    texts = {row: text for row, text in enumerate(source.nodes[view.node_type][column].tolist()) if text}
    if texts and find_spec(library) is None:
        log.warning(
            f"No {view.kind} similarity is computed from the {column} column, as {library} is not "
            f"installed. Install graphrepo[{extra}] and load the files again."
        )
        return {}
    return texts


def _with_fingerprints(source: Source, smiles: dict[int, str]) -> Source:
    from rdkit import Chem, rdBase
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

    generator = GetMorganGenerator(radius=FINGERPRINT_RADIUS, fpSize=FINGERPRINT_BITS)
    bits: dict[int, list[int]] = {}
    with rdBase.BlockLogs():
        for row, text in track(smiles.items(), "Fingerprints", len(smiles)):
            # RDKit stops at a space, so it would read "no structure" and "C C" as something else.
            readable = len(text) <= MAX_SMILES_LENGTH and not text.partition(" |")[0].count(" ")
            if readable and (molecule := Chem.MolFromSmiles(text)) is not None:
                bits[row] = list(generator.GetFingerprint(molecule).GetOnBits())
    source = _tallied(source, CHEMICAL, "SMILES", smiles, bits)
    if not bits:
        return source
    rows = np.repeat(list(bits), [len(found) for found in bits.values()])
    matrix = adjacency(rows, np.concatenate(list(bits.values())), (len(source.nodes[DRUG]), FINGERPRINT_BITS))
    profile = Profile(matrix, pd.Index([f"bit {bit}" for bit in range(FINGERPRINT_BITS)]), "jaccard")
    return replace(source, profiles={**source.profiles, CHEMICAL: profile})


def _with_alignments(source: Source, written: dict[int, str]) -> Source:
    """Smith-Waterman scores with BLAST's protein defaults, over the geometric mean of the two self-scores."""
    import pyopal

    cleaned = {row: "".join(text.upper().split()).rstrip("*") for row, text in written.items()}
    sequences = {
        row: text.translate(_NEAREST_RESIDUES)
        for row, text in cleaned.items()
        if text.isascii() and text.isalpha() and text.strip("XJ")
    }
    if len(sequences) > MAX_SEQUENCES or sum(map(len, sequences.values())) > MAX_RESIDUES:
        what = f"sequences not aligned: the limit is {MAX_SEQUENCES:,} with {MAX_RESIDUES:,} residues in all"
        log.warning(f"{len(sequences):,} {what}. Load a protein_similarity_sequence matrix instead.")
        return replace(source, tallies=(*source.tallies, Tally.of("left out", what, len(sequences))))
    source = _tallied(source, SEQUENCE, "sequences", written, sequences)
    if not sequences:
        return source
    texts = list(sequences.values())
    # BLAST's "11 to open, 1 to extend" charges both for a gap's first residue.
    aligner, database = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1), pyopal.Database(texts)
    scores = np.zeros((len(texts), len(texts)))

    def align(row: int) -> None:
        hits = aligner.align(texts[row], database, algorithm="sw", start=row)
        scores[row, row:] = scores[row:, row] = [hit.score for hit in hits]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(track(pool.map(align, range(len(texts))), "Aligning proteins", len(texts)))
    scores /= np.sqrt(np.outer(scores.diagonal(), scores.diagonal()))
    similarity = Similarity(np.array(list(sequences)), scores.clip(max=1, out=scores))
    return replace(source, similarities={**source.similarities, SEQUENCE: similarity})


def _tallied(source: Source, view: View, what: str, rows: Collection[int], usable: Collection[int]) -> Source:
    bad = source.nodes[view.node_type]["id"].iloc[[row for row in rows if row not in usable]]
    lines = (
        Tally.of("computed", f"{view.kind} similarity from {what}", len(rows) - len(bad)),
        Tally.of("left out", f"{what} that cannot be read, from the {view.kind} similarity", len(bad), bad),
    )
    return replace(source, tallies=(*source.tallies, *(line for line in lines if line.number)))

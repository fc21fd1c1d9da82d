"""Open Targets' data sets. Their names change between releases, so a record's keys tell its kind."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from graphrepo.errors import InputError
from graphrepo.schema import BINDS, CAUSES, DISEASE, DRUG, PROTEIN, SEPARATOR, TREATS, TRIALLED, Relation
from graphrepo.sources.identifiers import identify
from graphrepo.sources.source import Source, SourceBuilder

from .derived import SEMANTIC, wang_profile
from .records import JSON_SUFFIXES, Record, read_records
from .relations import ASSOCIATED
from .triples import files_in, one_to_one

LICENCE = "CC0 1.0 for the Platform. Its sources keep their terms, such as CC BY-SA 3.0 for ChEMBL."
CITATION = (
    "Ochoa D, et al. (2023). The next-generation Open Targets Platform: reimagined, redesigned, rebuilt. "
    "Nucleic Acids Research 51:D1353-D1359."
)

KEYS = {
    *("id", "name", "synonyms", "dbXRefs", "parents", "therapeuticAreas"),
    *("drugType", "tradeNames", "canonicalSmiles", "inchiKey", "crossReferences"),
    *("approvedSymbol", "approvedName", "proteinIds", "indications", "chemblIds", "targets"),
    *("drugId", "prefName", "clinicalPhase", "phase", "clinicalStatus", "status", "urls"),
    *("diseaseId", "diseaseFromSourceMappedId", "targetId", "targetFromSourceId"),
    *("datatypeId", "score", "label"),
}
GENETIC = {"genetic_association", "genetic_literature", "somatic_mutation"}
APPROVED_PHASE = 4


def read(paths: Sequence[Path], *, min_score: float = 0.5) -> Source:
    """Evidence, known drugs, indications, mechanisms, associations, diseases, molecules and targets."""
    release = _Release(SourceBuilder(LICENCE, CITATION), min_score)
    what = "Open Targets files, as JSON lines or Parquet, or the folders that hold them"
    for path in files_in(paths, what, "**/*", (*JSON_SUFFIXES, ".parquet")):
        for line, record in read_records(path, KEYS):
            try:
                reason = release.add(record)
            except (TypeError, AttributeError, KeyError, ValueError):
                raise InputError(
                    f"{path}:{line}: a value of this record has another form than Open Targets'. "
                    "Check that this is the right file."
                ) from None
            if reason:
                release.builder.tally("left out", reason, 1, [f"{path.name}:{line}"])
    return release.finish()


class _Release:
    """Evidence repeats a pair for each trial, target and paper, so only distinct facts are held."""

    def __init__(self, builder: SourceBuilder, min_score: float) -> None:
        self.builder, self.min_score = builder, min_score
        self.edges: dict[Relation, dict[tuple[str, str], int]] = defaultdict(lambda: defaultdict(int))
        self.nodes: dict[str, dict[tuple[str, ...], None]] = defaultdict(dict)
        self.xrefs: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.parents: dict[str, list[str]] = {}

    def add(self, record: Record) -> str | None:
        """Returns the reason if the record, or a part of it, is left out."""
        if "drugId" in record and record.keys() & {"clinicalPhase", "phase"}:
            return self._known_drug(record)
        if record.keys() & {"targetId", "targetFromSourceId"}:
            return self._association(record)
        if "chemblIds" in record:
            for drug in record["chemblIds"]:
                for target in record.get("targets", ()):
                    self._edge(BINDS, drug, target)
            return None if record.get("targets") else "mechanisms with no target id"
        if not record.get("id"):
            return "records of other data sets"
        if "indications" in record:
            for use in record["indications"]:
                sources = [reference["source"] for reference in use.get("references") or ()]
                self._use(record["id"], use["disease"], use.get("maxPhaseForIndication"), sources)
        elif "drugType" in record:
            self._molecule(record)
        elif "approvedSymbol" in record:
            self._target(record)
        elif "therapeuticAreas" in record:
            synonyms = record.get("synonyms", {}).get("hasExactSynonym") or ()
            self._describe(DISEASE, record["id"], record.get("name"), synonyms, record.get("dbXRefs", ()))
            self.parents[record["id"]] = [str(parent) for parent in record.get("parents", ())]
        else:
            return "records of other data sets"
        return None

    def finish(self) -> Source:
        for relation, pairs in self.edges.items():
            self.builder.add_edges(relation, *map(list, zip(*pairs, strict=True)))
            self.builder.tally(
                "merged", f"{relation} records that repeat a pair", sum(pairs.values()) - len(pairs)
            )
        for node_type, rows in self.nodes.items():
            ids, names, synonyms, smiles = map(list, zip(*rows, strict=True))
            self.builder.add_nodes(
                node_type, ids, creates=False, name=names, synonyms=synonyms, smiles=smiles
            )
        for node_type, xrefs in self.xrefs.items():
            links, _ = one_to_one(self.builder, *zip(*sorted(xrefs), strict=True))
            self.builder.add_nodes(node_type, links["id"], creates=False, xrefs=links["xref"])
        if links := [(child, parent) for child, parents in self.parents.items() for parent in parents]:
            self.builder.add_profile(SEMANTIC, list(self.parents), wang_profile(list(self.parents), links))
        return self.builder.finish()

    def _known_drug(self, record: Record) -> str | None:
        drug, disease, target = record["drugId"], _disease(record), self._protein(record)
        self._describe(DRUG, drug, record.get("prefName"))
        if target:
            self._edge(BINDS, drug, target)
        if not disease:
            return "uses with no disease id"
        self._describe(DISEASE, disease, record.get("label"))
        is_trial = record.get("clinicalStatus") or record.get("status")
        sources = [] if is_trial else [link["niceName"] for link in record.get("urls", ())]
        self._use(drug, disease, record.get("clinicalPhase", record.get("phase")), sources)
        return None

    def _use(self, drug: str, disease: str, phase: float | None, sources: list[str]) -> None:
        """Phase 4 also covers any trial of a marketed drug. Only a label or the like shows approval."""
        approved = phase == APPROVED_PHASE and any("trial" not in source.lower() for source in sources)
        self._edge(TREATS if approved else TRIALLED, drug, disease)

    def _association(self, record: Record) -> str | None:
        # A gene linked to a disease through a drug would hand the treatment to a model that is tested on it.
        if record.get("datatypeId", "known_drug") in ("known_drug", "clinical"):
            return "associations that rest on known drugs, or may (load those by data type or source)"
        if record.get("score", 1) < self.min_score:
            return f"associations that score below {self.min_score}"
        target, disease = self._protein(record), _disease(record)
        if not (target and disease):
            return "associations with no target or disease id"
        self._edge(CAUSES if record["datatypeId"] in GENETIC else ASSOCIATED, target, disease)
        return None

    def _protein(self, record: Record) -> str:
        """Submitted evidence names a target by Ensembl or UniProt id, or by a symbol, which is no key."""
        submitted = record.get("targetFromSourceId", "")
        namespace = identify(submitted)[0]
        target = record.get("targetId") or (submitted if namespace else "")
        if target:
            xrefs = [submitted] if namespace == "UniProt" and submitted != target else []
            self._describe(PROTEIN, target, record.get("approvedSymbol"), xrefs=xrefs)
        return str(target)

    def _molecule(self, record: Record) -> None:
        # A map in JSON, pairs in Parquet, and a list of structures in later releases.
        given = record.get("crossReferences", {})
        entries = given.items() if isinstance(given, dict) else given
        pairs = [(entry["source"], entry["ids"]) if isinstance(entry, dict) else entry for entry in entries]
        xrefs = [
            f"{source}:{local}"
            for source, ids in pairs
            if source.lower() in ("drugbank", "chebi")
            for local in ids
        ]
        xrefs += [f"InChIKey:{record['inchiKey']}"] if "inchiKey" in record else []
        synonyms = _labels([*record.get("synonyms", ()), *record.get("tradeNames", ())])
        self._describe(DRUG, record["id"], record.get("name"), synonyms, xrefs, record.get("canonicalSmiles"))

    def _target(self, record: Record) -> None:
        xrefs = [
            entry["id"] for entry in record.get("proteinIds", ()) if entry["source"] == "uniprot_swissprot"
        ]
        self._describe(
            PROTEIN, record["id"], record["approvedSymbol"], [record.get("approvedName", "")], xrefs
        )

    def _edge(self, relation: Relation, head: str, tail: str) -> None:
        self.edges[relation][head.strip(), tail.strip()] += 1

    def _describe(
        self,
        node_type: str,
        node: str,
        name: str | None,
        synonyms: Iterable[str] = (),
        xrefs: Iterable[str] = (),
        smiles: str | None = None,
    ) -> None:
        self.nodes[node_type][node.strip(), name or "", SEPARATOR.join(synonyms), smiles or ""] = None
        for xref in xrefs:
            self.xrefs[node_type].add((node.strip(), xref.strip()))


def _disease(record: Record) -> str:
    return record.get("diseaseId") or record.get("diseaseFromSourceMappedId", "")


def _labels(entries: list[Any]) -> list[str]:
    return [entry["label"] if isinstance(entry, dict) else entry for entry in entries]

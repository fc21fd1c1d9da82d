"""What the Biolink model's categories and predicates mean here. In each list, the usual word comes first."""

from graphrepo.schema import (
    BINDS,
    CAUSES,
    CONTRAINDICATED,
    DISEASE,
    DRUG,
    HAS_SIDE_EFFECT,
    INTERACTS,
    OFF_LABEL,
    PALLIATES,
    PROTEIN,
    TREATS,
    TRIALLED,
    Relation,
)
from graphrepo.sources.identifiers import identify

from . import relations as shared
from .relations import PHENOTYPE, participates_in
from .triples import own_relation, own_type

OTHER_TYPE = "Entity"

# A node may have many categories. The first node type here that has one of them is its own.
CATEGORIES = {
    DISEASE: ("Disease",),
    DRUG: ("Drug", "SmallMolecule", "MolecularMixture", "ComplexMolecularMixture", "ChemicalSubstance"),
    PROTEIN: ("Protein", "Gene", "GeneProduct", "ProteinIsoform", "Polypeptide"),
    PHENOTYPE: ("PhenotypicFeature",),
    shared.PATHWAY: ("Pathway",),
    shared.MOLECULAR_FUNCTION: ("MolecularActivity",),
    shared.BIOLOGICAL_PROCESS: ("BiologicalProcess",),
    shared.CELLULAR_COMPONENT: ("CellularComponent",),
    shared.ANATOMY: ("AnatomicalEntity", "GrossAnatomicalStructure"),
    "Taxon": ("OrganismTaxon",),
}
# These say too little, so the id's prefix decides. Failing that, a node gets the type given here.
VAGUE_CATEGORIES = {
    "ChemicalEntity": DRUG,
    "MolecularEntity": DRUG,
    "DiseaseOrPhenotypicFeature": DISEASE,
    "GeneOrGeneProduct": PROTEIN,
    **dict.fromkeys(
        (
            "NamedThing",
            "Entity",
            "BiologicalEntity",
            "OntologyClass",
            "PhysicalEssence",
            "PhysicalEssenceOrOccurrent",
            "ThingWithTaxon",
            "ChemicalOrDrugOrTreatment",
            "ChemicalEntityOrGeneOrGeneProduct",
            "ChemicalEntityOrProteinOrPolypeptide",
        ),
        OTHER_TYPE,
    ),
}
PREFIXES = {
    DRUG: "drugbank chembl chebi drugcentral pubchem unii rxcui",
    PROTEIN: "entrez hgnc uniprot ensembl pr mgi rgd zfin fb wb sgd pombase xenbase dictybase",
    DISEASE: "mondo doid omim orphanet",
    PHENOTYPE: "hp mp zp fypo xpo wbphenotype",
    shared.ANATOMY: "uberon",
    shared.PATHWAY: "reactome",
}

_TOUCHES = (
    "physically_interacts_with",
    "directly_physically_interacts_with",
    "molecularly_interacts_with",
    "directly_interacts_with",
    "interacts_with",
    "binds",
)
PREDICATES: dict[Relation, tuple[str, ...]] = {
    TREATS: ("treats", "approved_to_treat"),
    BINDS: (*_TOUCHES, "targets"),
    CAUSES: (
        "gene_associated_with_condition",
        "causes",
        "contributes_to",
        "associated_with",
        "genetically_associated_with",
    ),
    INTERACTS: _TOUCHES,
    shared.DRUG_INTERACTION: ("interacts_with", "pharmacologically_interacts_with"),
    PALLIATES: ("ameliorates_condition", "ameliorates", "palliates"),
    CONTRAINDICATED: ("contraindicated_in", "contraindicated_for"),
    TRIALLED: ("in_clinical_trials_for", "trialled_for"),
    OFF_LABEL: ("applied_to_treat", "off_label_for"),
    shared.CLAIMED: ("treats_or_applied_or_studied_to_treat", "studied_to_treat"),
    HAS_SIDE_EFFECT: ("has_side_effect",),
    participates_in(shared.BIOLOGICAL_PROCESS): ("participates_in", "actively_involved_in"),
    participates_in(shared.MOLECULAR_FUNCTION): ("participates_in", "enables"),
    participates_in(shared.CELLULAR_COMPONENT): ("participates_in", "located_in", "active_in"),
    participates_in(shared.PATHWAY): ("participates_in", "actively_involved_in"),
}
# Each reads as the other once subject and object have changed places.
INVERSES = {
    "treated_by": "treats",
    "approved_for_treatment_by": "approved_to_treat",
    "is_ameliorated_by": "ameliorates",
    "condition_ameliorated_by": "ameliorates_condition",
    "has_contraindication": "contraindicated_in",
    "condition_associated_with_gene": "gene_associated_with_condition",
    "caused_by": "causes",
    "contribution_from": "contributes_to",
    "expressed_in": "expresses",
    "has_participant": "participates_in",
    "is_side_effect_of": "has_side_effect",
    "phenotype_of": "has_phenotype",
    "superclass_of": "subclass_of",
}
_UNDIRECTED = {*_TOUCHES, "associated_with", "genetically_associated_with"}

_RELATIONS = {(r.head, word, r.tail): r for r, words in PREDICATES.items() for word in words}
_PREFIX_TYPES = {prefix: node_type for node_type, prefixes in PREFIXES.items() for prefix in prefixes.split()}


def type_of_categories(categories: str) -> str | None:
    """None where they say too little."""
    words = _categories(categories)
    known = (node_type for node_type, names in CATEGORIES.items() if not set(names).isdisjoint(words))
    return next(known, None) or next((word for word in words if word not in VAGUE_CATEGORIES), None)


def type_of_id(node: str, categories: str = "") -> str:
    prefix = identify(node)[0] or node.partition(":")[0]
    hints = (
        VAGUE_CATEGORIES[word] for word in _categories(categories) if VAGUE_CATEGORIES[word] != OTHER_TYPE
    )
    return _PREFIX_TYPES.get(prefix.lower()) or next(hints, OTHER_TYPE)


def meaning(head_type: str, predicate: str, tail_type: str) -> Relation:
    """`predicate` has no prefix and is no inverse."""
    relation = _RELATIONS.get((head_type, predicate, tail_type))
    if relation is None and predicate in _UNDIRECTED:
        relation = _RELATIONS.get((tail_type, predicate, head_type))
    return relation or own_relation(head_type, predicate, tail_type)


def _categories(cell: str) -> list[str]:
    return [own_type(word.rpartition(":")[2]) for word in cell.split("|") if word.strip()]

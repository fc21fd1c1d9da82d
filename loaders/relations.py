"""The relations, beyond the schema's own, that several public sources share, so that their edges merge."""

from graphrepo.schema import DISEASE, DRUG, PROTEIN, Relation

ANATOMY = "Anatomy"
BIOLOGICAL_PROCESS = "BiologicalProcess"
CELLULAR_COMPONENT = "CellularComponent"
DRUG_CLASS = "DrugClass"
MOLECULAR_FUNCTION = "MolecularFunction"
PATHWAY = "Pathway"
PHENOTYPE = "Phenotype"
SIDE_EFFECT = "SideEffect"
SYMPTOM = "Symptom"

IN_CLASS = Relation(DRUG, "IN_CLASS", DRUG_CLASS)
DRUG_INTERACTION = Relation(DRUG, "INTERACTS_WITH", DRUG, symmetric=True)
EXPRESSES = Relation(ANATOMY, "EXPRESSES", PROTEIN)
HAS_PHENOTYPE = Relation(DISEASE, "HAS_PHENOTYPE", PHENOTYPE)
# Weaker than CAUSES: text mining, expression, animal models.
ASSOCIATED = Relation(PROTEIN, "ASSOCIATED_WITH", DISEASE)
# A treatment that text mining or a model proposes.
CLAIMED = Relation(DRUG, "CLAIMED_TO_TREAT", DISEASE)

# Between nodes of one type, these have no direction, whichever source gives them.
SYMMETRIC_TYPES = {
    "ASSOCIATED_WITH",
    "CLOSE_MATCH",
    "COEXPRESSED_WITH",
    "COLOCALIZES_WITH",
    "CORRELATED_WITH",
    "COVARIES_WITH",
    "GENETICALLY_INTERACTS_WITH",
    "HOMOLOGOUS_TO",
    "INTERACTS_WITH",
    "IN_COMPLEX_WITH",
    "ORTHOLOGOUS_TO",
    "PARALOGOUS_TO",
    "PARENT_OR_CHILD_OF",
    "RELATED_TO",
    "RESEMBLES",
    "SAME_AS",
    "SIMILAR_TO",
}


def participates_in(node_type: str) -> Relation:
    return Relation(PROTEIN, "PARTICIPATES_IN", node_type)

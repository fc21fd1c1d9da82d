"""The names of the graph's node and edge types."""

from typing import NamedTuple

DRUG = "Drug"
PROTEIN = "Protein"
DISEASE = "Disease"

# What a node may have besides its id.
TEXT_COLUMNS = ("namespace", "name", "smiles", "sequence")
LIST_COLUMNS = ("synonyms", "xrefs")

# Joins the items of a list within one cell. Files do not hold it: it is ASCII's unit separator.
SEPARATOR = "\x1f"


class Relation(NamedTuple):
    """An edge type between two node types. A symmetric one has no direction and is stored once a pair."""

    head: str
    type: str
    tail: str
    symmetric: bool = False

    def __str__(self) -> str:
        return f"{self.head}-{self.type}-{self.tail}"

    @property
    def is_flag(self) -> bool:
        """Whether it says something other than "treats" about a drug and a disease."""
        return {self.head, self.tail} == {DRUG, DISEASE} and self != TREATS


TREATS = Relation(DRUG, "TREATS", DISEASE)
BINDS = Relation(DRUG, "BINDS", PROTEIN)
CAUSES = Relation(PROTEIN, "CAUSES", DISEASE)
CORE_TYPES = (DRUG, PROTEIN, DISEASE)
CORE_RELATIONS = (TREATS, BINDS, CAUSES)

INTERACTS = Relation(PROTEIN, "INTERACTS_WITH", PROTEIN, symmetric=True)
HAS_SIDE_EFFECT = Relation(DRUG, "HAS_SIDE_EFFECT", "SideEffect")

PALLIATES = Relation(DRUG, "PALLIATES", DISEASE)
CONTRAINDICATED = Relation(DRUG, "CONTRAINDICATED_FOR", DISEASE)
TRIALLED = Relation(DRUG, "TRIALLED_FOR", DISEASE)
OFF_LABEL = Relation(DRUG, "OFF_LABEL_FOR", DISEASE)

# Any other edge between a drug and a disease may restate a treatment, so no model sees it.
LEARNABLE_FLAGS = (PALLIATES, CONTRAINDICATED)

# Outside evidence named "ctd" is stored as (:Drug)-[:FLAG_CTD]->(:Disease).
EVIDENCE_PREFIX = "FLAG_"

# Pairs with one of these are no candidates, unless the user asks for them.
CONTRAINDICATIONS = (CONTRAINDICATED, Relation(DRUG, f"{EVIDENCE_PREFIX}CONTRAINDICATED", DISEASE))

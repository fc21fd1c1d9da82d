"""Put a chain of edges into words. In a template, {0} is the drug, and the other nodes follow in order."""

import re
from collections.abc import Sequence

import pandas as pd

from graphrepo.metapaths import Step
from graphrepo.network import Network, View
from graphrepo.schema import CAUSES, DRUG, PROTEIN, Relation

NO_EVIDENCE = "No short path or similar treatment in the graph links the two."

# Each edge type read along its direction and against it. Any other type is read as it is spelled.
_VERBS = {
    "TREATS": ("treats", "is treated by"),
    "BINDS": ("binds", "is bound by"),
    "PALLIATES": ("palliates", "is palliated by"),
    "HAS_SIDE_EFFECT": ("has the side effect", "is a side effect of"),
    "IN_CLASS": ("is in the class", "includes"),
    "PARTICIPATES_IN": ("takes part in", "involves"),
    "UPREGULATES": ("upregulates", "is upregulated by"),
    "DOWNREGULATES": ("downregulates", "is downregulated by"),
    "REGULATES": ("regulates", "is regulated by"),
    "EXPRESSES": ("expresses", "is expressed in"),
    "HAS_PHENOTYPE": ("has the phenotype", "is a phenotype of"),
    "ASSOCIATED_WITH": ("is associated with", "is associated with"),
    "LOCALIZES_TO": ("localizes to", "is a site of"),
    "PRESENTS": ("presents with", "is a symptom of"),
}


def label(relation: Relation) -> str:
    """For an arrow."""
    return re.sub(r"^(is|has) (the )?| the\b", "", _verbs(relation)[0])


def _verbs(relation: Relation) -> tuple[str, str | None]:
    if relation == CAUSES:
        # Most sources of these edges report association, not cause.
        return "is linked to", "is linked to"
    if relation.type in ("UPREGULATES", "DOWNREGULATES") and relation.head not in (DRUG, PROTEIN):
        return relation.type.lower(), f"is {relation.type.lower()[:-1]}d in"
    if relation.type in _VERBS:
        return _VERBS[relation.type]
    words = relation.type.lower().replace("_", " ")
    if not words.partition(" ")[0].endswith("s"):
        words = f"is {words}" if words.endswith((" with", " to", " of", " in", " by")) else f"has {words}"
    return words, words if relation.symmetric else None


def path_template(steps: Sequence[Step]) -> str:
    text = ""
    ends_here = False
    for place, step in enumerate(steps):
        here, there = f"{{{place}}}", f"{{{place + 1}}}"
        forward, backward = _verbs(step.relation)
        phrase = backward if step.backward else forward
        if ends_here and step.backward and steps[place - 1] == Step(step.relation):
            text += f", as {'is' if forward.startswith('is ') else 'does'} {there}"
        elif ends_here and phrase:
            text += f", which {phrase} {there}"
        else:
            clause = f"{here} {phrase} {there}" if phrase else f"{there} {forward} {here}"
            text += f"; {clause}" if text else clause
        ends_here = text.endswith(there)
    return text


def likeness(view: View) -> str:
    return f"{view.kind.replace('_', ' ').replace('{', '(').replace('}', ')')} similarity"


def neighbour_template(view: View) -> str:
    """{similarity} stands for the figure, as text."""
    figure = f"({likeness(view)} {{similarity}})"
    if view.node_type == DRUG:
        return f"{{0}} resembles {{1}} {figure}, which treats {{2}}"
    return f"{{0}} treats {{1}}, which resembles {{2}} {figure}"


def names(network: Network, node_type: str) -> pd.Series:
    """By id. A node with no name goes by its id."""
    given = network.nodes[node_type]["name"].fillna("")
    return given.where(given != "", given.index.to_series())

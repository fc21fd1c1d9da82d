"""What a table's name says of its content, in both directions: for `load tables` and for `export`."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, cast
from urllib.parse import quote, unquote

from graphrepo.network import View
from graphrepo.schema import (
    BINDS,
    CAUSES,
    CONTRAINDICATED,
    CONTRAINDICATIONS,
    CORE_TYPES,
    DISEASE,
    DRUG,
    EVIDENCE_PREFIX,
    HAS_SIDE_EFFECT,
    INTERACTS,
    OFF_LABEL,
    PALLIATES,
    PROTEIN,
    TREATS,
    TRIALLED,
    Relation,
)

Measure = Literal["cosine", "jaccard", "wang"]

NODE_TABLES = {"drugs": DRUG, "proteins": PROTEIN, "diseases": DISEASE}
EDGE_TABLES = {
    "treats": TREATS,
    "binds": BINDS,
    "causes": CAUSES,
    "contraindications": CONTRAINDICATED,
    "palliates": PALLIATES,
    "trials": TRIALLED,
    "off_label": OFF_LABEL,
    "side_effects": HAS_SIDE_EFFECT,
    "interactions": INTERACTS,
}

_TYPE = r"([a-z][a-z0-9_]*?)"
_NODES = re.compile(rf"nodes_{_TYPE}", re.IGNORECASE | re.ASCII)
_EDGES = re.compile(rf"edges_{_TYPE}-{_TYPE}-{_TYPE}(-undirected)?", re.IGNORECASE | re.ASCII)
_VIEW = re.compile(
    rf"{_TYPE}_(similarity|profile)_(.+?)(?:-(cosine|jaccard|wang))?", re.IGNORECASE | re.ASCII
)
_CONTRAINDICATION = re.compile(rf"({EVIDENCE_PREFIX})?CONTRA_?INDICAT(?:ED|ES|IONS?)(?:_FOR|_IN)?")


class Nodes(NamedTuple):
    node_type: str


class ProfileOf(NamedTuple):
    view: View
    measure: Measure


# A View stands for its similarity.
Content = Nodes | Relation | View | ProfileOf


def content_of(name: str, exact: bool = False) -> Content | None:
    """Unless the name is `exact`, as an export's are, its letter case does not matter."""
    node_type = str if exact else usual_node_type
    if name.lower() in NODE_TABLES:
        return Nodes(NODE_TABLES[name.lower()])
    if name.lower() in EDGE_TABLES:
        return EDGE_TABLES[name.lower()]
    if found := _NODES.fullmatch(name):
        return Nodes(node_type(found[1]))
    if found := _EDGES.fullmatch(name):
        head, edge_type, tail, undirected = found.groups()
        relation = Relation(head, edge_type, tail, bool(undirected))
        return relation if exact else usual_relation(relation)
    if found := _VIEW.fullmatch(name):
        of = usual_node_type(found[1]) if found[1].title() in CORE_TYPES else node_type(found[1])
        view = View(of, unquote(found[3] if exact else found[3].lower()))
        if found[2].lower() == "similarity":
            return view
        return ProfileOf(view, cast(Measure, (found[4] or "cosine").lower()))
    return None


def name_of(content: Content) -> str:
    if isinstance(content, Nodes):
        short = {node_type: name for name, node_type in NODE_TABLES.items()}
        return short.get(content.node_type, f"nodes_{content.node_type}")
    if isinstance(content, Relation):
        general = f"edges_{content}{'-undirected' * content.symmetric}"
        return next((name for name, relation in EDGE_TABLES.items() if relation == content), general)
    view, role = (content, "similarity") if isinstance(content, View) else (content.view, "profile")
    node_type = view.node_type.lower() if view.node_type in CORE_TYPES else view.node_type
    measure = "" if isinstance(content, View) or content.measure == "cosine" else f"-{content.measure}"
    return f"{node_type}_{role}_{quote(view.kind, ' ()').replace('-', '%2D')}{measure}"


def usual_node_type(written: str) -> str:
    """`side_effect` is SideEffect and `DRUG` is Drug; a name in mixed case stays."""
    if written.islower() or written.isupper():
        return "".join(word.title() for word in re.split(r"[ _]", written))
    return written


def usual_relation(written: Relation) -> Relation:
    """In the usual letter case, and without a direction if the schema has it so."""
    edge_type = re.sub(r"[ -]", "_", written.type).upper()
    head, tail = usual_node_type(written.head), usual_node_type(written.tail)
    # Only the schema's own spellings keep a pair out of the candidates.
    if (head, tail) == (DRUG, DISEASE) and (found := _CONTRAINDICATION.fullmatch(edge_type)):
        return CONTRAINDICATIONS[bool(found[1])]
    mutual = written.symmetric or edge_type in (INTERACTS.type, "RESEMBLES")
    return Relation(head, edge_type, tail, mutual and head == tail)


def end_headings(relation: Relation) -> Mapping[str, Sequence[str]]:
    """The headings that each end's column may have. An export writes the first."""
    general = {"head": ("head", "source", "from", "subject"), "tail": ("tail", "target", "to", "object")}
    head, tail = (
        re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower() for name in (relation.head, relation.tail)
    )
    if head == tail:
        return {
            "head": (*general["head"], f"{head}_1", f"{head}_a"),
            "tail": (*general["tail"], f"{tail}_2", f"{tail}_b"),
        }
    typed = {"head": (head, f"{head}_id"), "tail": (tail, f"{tail}_id")}
    if relation in EDGE_TABLES.values():
        return {end: (*typed[end], end) for end in typed}
    return {end: (general[end][0], *typed[end], *general[end][1:]) for end in typed}

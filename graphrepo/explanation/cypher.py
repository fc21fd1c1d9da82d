"""A query that draws evidence. Its text is the same for both stores, and needs no parameter."""

from collections.abc import Iterable

from graphrepo.metapaths import Step
from graphrepo.network import View
from graphrepo.schema import CORE_RELATIONS, CORE_TYPES, TREATS

_PLAIN_NAMES = {*CORE_TYPES, *(relation.type for relation in CORE_RELATIONS)}


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def pattern_template(links: Iterable[Step | View]) -> str:
    """For one chain, with {0}, {1} and so on for its nodes' literals. A likeness has no edge to draw."""
    pattern = ""
    for place, link in enumerate(links):
        if isinstance(link, Step):
            edge = f"-[:{_name(link.relation.type)}]-"
            arrow = edge if link.relation.symmetric else f"<{edge}" if link.backward else f"{edge}>"
            pattern = f"{pattern or _node(link.start, place)}{arrow}{_node(link.end, place + 1)}"
    return pattern


def _node(node_type: str, place: int) -> str:
    return f"(:{_name(node_type)} {{{{id: {{{place}}}}}}})"


def _name(name: str) -> str:
    """Any other name may be a keyword. Names hold only letters, digits and underscores."""
    return name if name in _PLAIN_NAMES else f"`{name}`"


# The pair's own edges: the known treatment, or what each model predicts.
PAIR_PATTERN = pattern_template([Step(TREATS)])


def drawing_query(patterns: Iterable[str], pair: str) -> str:
    """One row that holds every path. The embedded store has no UNION of paths of different types."""
    lines = [f"MATCH path{number} = {pattern}" for number, pattern in enumerate(dict.fromkeys(patterns), 1)]
    return "\n".join([*lines, f"OPTIONAL MATCH pair = {pair}", "RETURN *"])

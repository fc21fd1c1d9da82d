"""The Cypher that both stores share for reading nodes and edges, and for the steps of a change.

Labels and types cannot be parameters, so they are quoted into the text. Values never are.
"""

from collections.abc import Iterable

from graphrepo.errors import StoreError
from graphrepo.schema import TREATS, Relation
from graphrepo.store.change import SOURCES, Step

# Of the edges between the two nodes of a row, those that a step may touch.
TOUCHABLE = {
    "update_edges": f"r.{SOURCES} IS NOT NULL",
    "delete_edges": f"r.{SOURCES} IS NOT NULL",
    "delete_predictions": "r.predicted = true",
}


def quoted(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        raise StoreError(f"The store names a type {name!r}, which graphrepo cannot have written.")
    return f"`{name}`"


def edge_pattern(relation: Relation) -> str:
    return f"(a:{quoted(relation.head)})-[r:{quoted(relation.type)}]->(b:{quoted(relation.tail)})"


def is_known(relation: Relation, variable: str = "r") -> str:
    return f"NOT coalesce({variable}.predicted, false)" if relation == TREATS else "true"


def _assignments(variable: str, columns: Iterable[str]) -> str:
    return ", ".join(f"{variable}.{quoted(column)} = {quoted(column)}" for column in columns)


def statement(step: Step) -> str:
    """What to do for one row, each of whose columns is a variable."""
    properties = [column for column in step.rows.columns if column not in ("id", "head", "tail")]
    if isinstance(step.target, str):
        node = f"(n:{quoted(step.target)} {{id: id}})"
        return {
            "create_nodes": f"CREATE {node} SET {_assignments('n', properties)}",
            "update_nodes": f"MATCH {node} SET {_assignments('n', properties)}",
            # A node that carries someone else's edge stays, with no source.
            "release_nodes": f"MATCH {node} SET n.{SOURCES} = ''",
            "delete_nodes": f"MATCH {node} WHERE n.{SOURCES} IS NOT NULL AND NOT EXISTS {{ MATCH (n)--() }} DELETE n",
        }[step.action]
    ends = (
        f"MATCH (a:{quoted(step.target.head)} {{id: head}}) MATCH (b:{quoted(step.target.tail)} {{id: tail}})"
    )
    edge = f"(a)-[r:{quoted(step.target.type)}]->(b)"
    if step.action == "create_edges":
        return f"{ends} CREATE {edge} SET {_assignments('r', properties)}"
    found = f"{ends} MATCH {edge} WHERE {TOUCHABLE[step.action]}"
    if step.action == "update_edges":
        return f"{found} SET {_assignments('r', properties)}"
    return " AND ".join([found, *(f"r.{quoted(name)} = {quoted(name)}" for name in properties)]) + " DELETE r"

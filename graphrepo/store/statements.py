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
    return f"coalesce({variable}.predicted, false) <> true" if relation == TREATS else "true"


def _assignments(variable: str, columns: Iterable[str]) -> str:
    return ", ".join(f"{variable}.{quoted(column)} = {quoted(column)}" for column in columns)


def statement(step: Step, hints: bool = False) -> str:
    """What to do for one row, each of whose columns is a variable.

    `hints` makes Neo4j find each node by its id first. Left alone it plans by statistics from before the
    write, and may then scan a whole label or edge type for every row.
    """

    def match(variable: str, label: str, column: str) -> str:
        node = f"{variable}:{quoted(label)}"
        return f"MATCH ({node} {{id: {column}}})" + (f" USING INDEX {node}(id)" if hints else "")

    properties = [column for column in step.rows.columns if column not in ("id", "head", "tail")]
    if isinstance(step.target, str):
        found = match("n", step.target, "id")
        return {
            "create_nodes": f"CREATE (n:{quoted(step.target)} {{id: id}}) SET {_assignments('n', properties)}",
            "update_nodes": f"{found} SET {_assignments('n', properties)}",
            # A node that carries someone else's edge stays, with no source.
            "release_nodes": f"{found} SET n.{SOURCES} = ''",
            "delete_nodes": f"{found} WHERE n.{SOURCES} IS NOT NULL AND NOT EXISTS {{ MATCH (n)--() }} DELETE n",
        }[step.action]
    ends = f"{match('a', step.target.head, 'head')} {match('b', step.target.tail, 'tail')}"
    edge = f"(a)-[r:{quoted(step.target.type)}]->(b)"
    if step.action == "create_edges":
        return f"{ends} CREATE {edge} SET {_assignments('r', properties)}"
    found = f"{ends} {'WITH * SKIP 0 ' if hints else ''}MATCH {edge} WHERE {TOUCHABLE[step.action]}"
    if step.action == "update_edges":
        return f"{found} SET {_assignments('r', properties)}"
    return " AND ".join([found, *(f"r.{quoted(name)} = {quoted(name)}" for name in properties)]) + " DELETE r"

"""Make a change in a ladybug file, whose tables must be declared and fill quickest by COPY."""

from typing import Any

import pyarrow as pa

from graphrepo.progress import track
from graphrepo.schema import TREATS, Relation
from graphrepo.store.catalog import FORMAT, Catalog
from graphrepo.store.change import NODE_COLUMNS, PREDICTION_COLUMNS, RUN_COLUMNS, SOURCES, Change, Step
from graphrepo.store.statements import TOUCHABLE, edge_pattern, quoted, statement

COLUMN_TYPES = {
    "id": "STRING PRIMARY KEY",
    "synonyms": "STRING[]",
    "xrefs": "STRING[]",
    "predicted": "BOOL",
    "score": "DOUBLE",
    "hit_rate": "DOUBLE",
    "drug_rank": "INT64",
    "disease_rank": "INT64",
    "seed": "INT64",
}


def attachment_table(key: str) -> str:
    """A table each, since the engine frees the space of a dropped table but not that of deleted rows."""
    return quoted(f"GraphrepoPart_{key}")


def _declared(*columns: str) -> str:
    return ", ".join(f"{quoted(column)} {COLUMN_TYPES.get(column, 'STRING')}" for column in columns)


def create_tables(connection: Any, catalog: Catalog) -> None:
    connection.execute(f"CREATE NODE TABLE IF NOT EXISTS Run({_declared(*RUN_COLUMNS, SOURCES)})")
    for node_type in catalog.node_types:
        connection.execute(f"CREATE NODE TABLE IF NOT EXISTS {quoted(node_type)}({_declared(*NODE_COLUMNS)})")
    for relation in catalog.relations:
        table, ends = quoted(relation.type), _ends(relation)
        columns = _declared(SOURCES, *(PREDICTION_COLUMNS if relation.type == TREATS.type else ()))
        connection.execute(f"CREATE REL TABLE IF NOT EXISTS {table}({ends}, {columns})")
        connection.execute(f"ALTER TABLE {table} ADD IF NOT EXISTS {ends}")


def apply(connection: Any, change: Change) -> None:
    # Outside a transaction each COPY makes a checkpoint, and each checkpoint leaves dead pages in the file.
    connection.execute("BEGIN TRANSACTION")
    create_tables(connection, change.catalog)
    for key in set(change.before.attachments.values()) - set(change.catalog.attachments.values()):
        connection.execute(f"DROP TABLE {attachment_table(key)}")
    for step in track(change.steps, "Writing"):
        _run(connection, step)
    for key, parts in change.attachments.items():
        connection.execute(
            f"CREATE NODE TABLE {attachment_table(key)}(id SERIAL PRIMARY KEY, part INT64, data BLOB)"
        )
        rows = pa.table({"part": range(len(parts)), "data": parts})
        connection.execute(f"COPY {attachment_table(key)} FROM $rows", {"rows": rows})
    connection.execute("DROP TABLE IF EXISTS Graphrepo")
    connection.execute("CREATE NODE TABLE Graphrepo(id SERIAL PRIMARY KEY, format INT64, catalog STRING)")
    rows = pa.table({"format": [FORMAT], "catalog": [change.catalog.to_json()]})
    connection.execute("COPY Graphrepo FROM $rows", {"rows": rows})
    connection.execute("COMMIT")
    connection.execute("CHECKPOINT")


def _run(connection: Any, step: Step) -> None:
    if step.action.startswith("create"):
        _copy(connection, step.target, step.table())
    elif step.action.startswith("delete") and isinstance(step.target, Relation):
        _copy_without(connection, step.target, step.table(), TOUCHABLE[step.action])
    else:
        connection.execute(f"LOAD FROM $rows {statement(step)}", {"rows": step.table()})


def _copy(connection: Any, target: str | Relation, rows: pa.Table) -> None:
    columns = ", ".join(quoted(name) for name in rows.column_names if name not in ("head", "tail"))
    if isinstance(target, Relation):
        text = f"COPY {quoted(target.type)}({columns}) FROM $rows (from='{target.head}', to='{target.tail}')"
    else:
        text = f"COPY {quoted(target)}({columns}) FROM $rows"
    connection.execute(text, {"rows": rows})


def _copy_without(connection: Any, relation: Relation, doomed: pa.Table, touchable: str) -> None:
    """Delete edges by copying the others anew, which takes a tenth of the time and frees their space."""
    query = f"MATCH {edge_pattern(relation)} RETURN a.id AS head, b.id AS tail, r.*, {touchable} AS touchable"
    with connection.execute(query) as result:
        edges = result.get_as_arrow(2**14)
    edges = edges.rename_columns([name.removeprefix("r.") for name in edges.column_names])
    doomed = doomed.append_column("touchable", pa.repeat(True, len(doomed)))
    kept = edges.join(doomed, doomed.column_names, join_type="left anti").drop_columns("touchable")
    for action in ("DROP", "ADD"):
        connection.execute(f"ALTER TABLE {quoted(relation.type)} {action} {_ends(relation)}")
    if len(kept):
        _copy(connection, relation, kept)


def _ends(relation: Relation) -> str:
    return f"FROM {quoted(relation.head)} TO {quoted(relation.tail)}"

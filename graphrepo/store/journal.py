"""All-or-nothing writes of any size on Neo4j, where one transaction must fit in the server's heap.

A change is first recorded as attachments, which nothing reads. One small transaction then commits it,
by naming those in the catalog's node. From there it is published in batches, each of which also counts
itself as done, so whichever command comes next can finish an interrupted change, each batch once.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, Self

import neo4j
from neo4j.exceptions import ClientError, Neo4jError

from graphrepo.errors import StoreError
from graphrepo.progress import track
from graphrepo.schema import Relation
from graphrepo.store.catalog import FORMAT, Catalog, require_readable
from graphrepo.store.change import Change, Step
from graphrepo.store.packing import Parts, key_of, pack_table, unpack_table
from graphrepo.store.statements import quoted, statement

Sessions = Callable[[], AbstractContextManager[neo4j.Session]]

# A transaction of this many rows fits well within a heap of 512 MB.
BATCH_ROWS = 50_000
BATCH_BYTES = 2**24

STATE = "MATCH (c:Graphrepo {id: 'catalog'})"
READ_STATE = f"{STATE} RETURN c.format, c.revision, c.catalog, c.journal"
READ_PARTS = "MATCH (p:GraphrepoPart {key: $key}) RETURN p.data ORDER BY p.part"
LOCK = "MERGE (l:Graphrepo {id: 'lock'}) SET l.held = true"


class State(NamedTuple):
    revision: int = 0
    catalog_json: str | None = None
    journal: str | None = None
    """A committed change that is not yet all published: its batches, and the catalog that follows."""

    @classmethod
    def of(cls, rows: list[neo4j.Record]) -> Self:
        if not rows:
            return cls()
        require_readable(rows[0][0])
        return cls(*rows[0][1:])

    def catalog(self) -> Catalog:
        return Catalog.from_json(self.catalog_json) if self.catalog_json else Catalog()


@contextmanager
def sole_writer(sessions: Sessions, wait: float) -> Iterator[None]:
    """The lock is an open transaction, so the server frees it when its holder dies."""
    with sessions() as holder:
        _index_ids(holder, ["Graphrepo"])
        try:
            holder.run(neo4j.Query(LOCK, timeout=wait)).consume()
        except Neo4jError as error:
            if not any(
                word in str(error.code) for word in ("TimedOut", "LockClientStopped", "LockAcquisition")
            ):
                raise
            raise StoreError(
                "Another graphrepo is writing to this database. Try again when it has finished."
            ) from None
        holder.begin_transaction(timeout=0).run(LOCK).consume()
        yield


def record(sessions: Sessions, change: Change, state: State) -> None:
    with sessions() as session:
        _index_ids(session, sorted({*change.before.node_types, *change.catalog.node_types}))
        session.run("CREATE INDEX IF NOT EXISTS FOR (p:GraphrepoPart) ON (p.key)").consume()
        _drop_unused(session, state.catalog())
        attachments = dict(change.attachments)
        batches: list[list[Any]] = []
        room = 0
        for step in change.steps:
            for start in range(0, len(step.rows), BATCH_ROWS):
                rows = step.rows.iloc[start : start + BATCH_ROWS]
                parts = pack_table(rows.apply(_without_unused_categories))
                key = f"batch {key_of(parts)}"
                attachments[key] = parts
                if len(rows) > room:
                    batches.append([])
                    room = BATCH_ROWS
                room -= len(rows)
                batches[-1].append([step.action, step.target, key])
        _stage(session, attachments)
        transaction = session.begin_transaction()
        revision = transaction.run(
            "MERGE (c:Graphrepo {id: 'catalog'}) ON CREATE SET c.revision = 0 "
            "SET c.revision = c.revision + 1, c.format = $format, c.journal = $journal, c.done = 0 "
            "RETURN c.revision",
            format=FORMAT,
            journal=json.dumps({"batches": batches, "catalog": change.catalog.to_json()}),
        ).value()[0]
        if revision != state.revision + 1:
            raise StoreError("Another graphrepo wrote to this database meanwhile. Try again.")
        transaction.commit()


def publish(sessions: Sessions) -> None:
    """Finish the committed change, if there is one. Needs `sole_writer`."""
    with sessions() as session:
        state = State.of(list(session.run(READ_STATE)))
        if not state.journal:
            return
        journal = json.loads(state.journal)
        for _ in track(journal["batches"], "Writing"):
            _publish_next(session, journal["batches"], state)
        _close(session, Catalog.from_json(journal["catalog"]), state)


def _publish_next(session: neo4j.Session, batches: list[list[Any]], state: State) -> None:
    number, transaction = None, session.begin_transaction()
    try:
        # Counting first locks the node, so a dying writer's last batch cannot run twice.
        number, revision = transaction.run(
            f"{STATE} SET c.done = c.done + 1 RETURN c.done - 1, c.revision"
        ).values()[0]
        if revision != state.revision:
            raise StoreError("Another graphrepo took over this write, and has finished it.")
        for action, target, key in batches[number] if number < len(batches) else ():
            rows = unpack_table(transaction.run(READ_PARTS, key=key).value())
            _run(transaction, Step(action, target if isinstance(target, str) else Relation(*target), rows))
        transaction.commit()
    except ClientError:
        # The server will never take this change, and none of it shows yet.
        if number == 0:
            transaction.close()
            _close(session, state.catalog(), state)
        raise


def _run(transaction: neo4j.Transaction, step: Step) -> None:
    """Columns travel as lists, and one that holds a single value as that value."""
    rows = step.table()
    parameters, variables = {"rows": len(rows)}, []
    for name in rows.column_names:
        constant = step.rows[name].nunique(dropna=False) == 1
        parameters[name] = rows[name][0].as_py() if constant else rows[name].to_pylist()
        variables.append(f"${quoted(name)}{'' if constant else '[row]'} AS {quoted(name)}")
    # Run nodes are few, and have no index.
    work = statement(step, hints=step.target != "Run")
    text = f"UNWIND range(0, $rows - 1) AS row WITH {', '.join(variables)} {work}"
    transaction.run(text, parameters).consume()


def _close(session: neo4j.Session, catalog: Catalog, state: State) -> None:
    session.run(
        f"{STATE} WHERE c.revision = $revision SET c.catalog = $catalog, c.journal = null",
        revision=state.revision,
        catalog=catalog.to_json(),
    ).consume()
    _drop_unused(session, catalog)


def _without_unused_categories(column: Any) -> Any:
    return column.cat.remove_unused_categories() if column.dtype == "category" else column


def _stage(session: neo4j.Session, attachments: dict[str, Parts]) -> None:
    groups: list[list[dict[str, Any]]] = [[]]
    size = 0
    for key, parts in attachments.items():
        for number, data in enumerate(parts):
            if (size := size + len(data)) > BATCH_BYTES:
                groups.append([])
                size = len(data)
            groups[-1].append({"key": key, "part": number, "data": data})
    for group in groups:
        session.run("UNWIND $rows AS row CREATE (p:GraphrepoPart) SET p = row", rows=group).consume()


def _drop_unused(session: neo4j.Session, catalog: Catalog) -> None:
    session.run(
        "MATCH (p:GraphrepoPart) WHERE NOT p.key IN $keys CALL { WITH p DELETE p } IN TRANSACTIONS OF 200 ROWS",
        keys=list(catalog.attachments.values()),
    ).consume()


def _index_ids(session: neo4j.Session, labels: Iterable[str]) -> None:
    """By a uniqueness constraint, unless the database already has an index of its own."""
    # Asked first, as even a needless CREATE waits for the locks of a running write.
    present = session.run(
        "SHOW RANGE INDEXES YIELD entityType, labelsOrTypes, properties "
        "WHERE entityType = 'NODE' AND properties = ['id'] RETURN labelsOrTypes[0]"
    ).value()
    for label in labels:
        if label not in present:
            try:
                session.run(
                    f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{quoted(label)}) REQUIRE n.id IS UNIQUE"
                ).consume()
            except Neo4jError as error:
                raise StoreError(
                    f"graphrepo needs a uniqueness constraint on {label}.id, and Neo4j refused: {error.message}\n"
                    "Remove the repeated ids, or use another database."
                ) from None

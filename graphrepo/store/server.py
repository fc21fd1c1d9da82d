"""The store on a Neo4j server.

A reader there sees each commit as it lands, so it compares the state before and after its queries,
and reads again if a write came in between. journal.py makes the writes.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any, Self

import neo4j
import pandas as pd
import pyarrow as pa
from neo4j.exceptions import AuthError, ClientError, DriverError, Neo4jError

from graphrepo.errors import InputError, StoreError
from graphrepo.progress import log
from graphrepo.store import journal
from graphrepo.store.base import WAIT_SECONDS, Parameters, T
from graphrepo.store.change import Change
from graphrepo.store.graph import Graph

CONNECT_SECONDS = 10
READ_ATTEMPTS = 10
PUBLISH_WAIT_SECONDS = 1800


class Neo4jStore:
    def __init__(self, address: str) -> None:
        self.address = address
        self._publishing = self._closed = False
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self._user = os.environ.get("NEO4J_USERNAME") or "neo4j"
        password = os.environ.get("NEO4J_PASSWORD")
        try:
            self._driver = neo4j.GraphDatabase.driver(
                address,
                auth=(self._user, password) if password else None,
                connection_timeout=CONNECT_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (DriverError, ValueError) as error:
            raise InputError(f"That is not a Neo4j address, such as bolt://localhost:7687: {error}") from None

    def __enter__(self) -> Self:
        try:
            with self._explained():
                self._sheltered(self._driver.verify_connectivity)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        # After Ctrl-C the work may still run. It stops at its next session, or with the process.
        self._closed = True
        self._work.add_done_callback(lambda _: self._driver.close())

    def _sheltered(self, work: Callable[[], T]) -> T:
        """Work in a thread, where Ctrl-C cannot strike. Within the driver it leaves broken buffers and held locks."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        self._work: Future[Any] = outcome
        Thread(target=run, daemon=True).start()
        return outcome.result()

    @contextmanager
    def session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        """Rolls back a transaction that is left open."""
        if self._closed:
            raise StoreError("The store is closed.")
        session = self._driver.session(
            database=self._database,
            default_access_mode=mode,
            fetch_size=-1,
            # Shared bookmarks make a cluster's read replicas show what this process has written.
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )
        try:
            yield session
        finally:
            # With the server gone there is nothing to roll back.
            with suppress(DriverError, Neo4jError):
                session.close()

    def _rows(self, cypher: str, parameters: Parameters) -> tuple[list[str], list[neo4j.Record]]:
        with self._explained(), self.session(neo4j.READ_ACCESS) as session:
            result = session.begin_transaction().run(cypher, dict(parameters or {}))
            return list(result.keys()), list(result)

    def table(self, cypher: str, parameters: Parameters = None) -> pa.Table:
        names, rows = self._rows(cypher, parameters)
        columns = zip(*map(tuple.__iter__, rows), strict=True) if rows else [()] * len(names)
        return pa.table(list(map(_typed, names, columns)), names=names)

    def query(self, cypher: str, parameters: Parameters = None) -> pd.DataFrame:
        try:
            names, rows = self._rows(cypher, parameters)
        except StoreError as error:
            if isinstance(error.__context__, ClientError):
                raise InputError(f"The query failed: {error.__context__.message}") from None
            raise
        return pd.DataFrame([[_plain(value) for value in row] for row in rows], columns=names)

    def holds(self, label: str) -> bool:
        return True

    def attachment(self, key: str) -> list[bytes]:
        return [row[0] for row in self._rows(journal.READ_PARTS, {"key": key})[1]]

    def read(self, look: Callable[[Graph], T]) -> T:
        return self._sheltered(lambda: self._read(look))

    def write(self, plan: Callable[[Graph], Change], wait: float = WAIT_SECONDS) -> Change:
        try:
            return self._sheltered(lambda: self._write(plan, wait))
        finally:
            if self._publishing:
                log.info("The write is committed but not all published. The next command finishes it.")

    def _read(self, look: Callable[[Graph], T]) -> T:
        for _ in range(READ_ATTEMPTS):
            state = self._state()
            if state.journal:
                log.info("Waiting for a write to finish.")
                with self._explained(), journal.sole_writer(self.session, PUBLISH_WAIT_SECONDS):
                    journal.publish(self.session)
                continue
            try:
                seen = look(Graph(self, state.catalog()))
            except Exception:
                if self._state() == state:
                    raise
            else:
                if self._state() == state:
                    return seen
        raise StoreError(
            "The graph kept changing while it was being read. Try again when the writers are done."
        )

    def _write(self, plan: Callable[[Graph], Change], wait: float) -> Change:
        self._state()  # Refuses a newer format before even the lock is written.
        with self._explained(), journal.sole_writer(self.session, wait):
            journal.publish(self.session)
            state = self._state()
            change = plan(Graph(self, state.catalog()))
            if not change.is_void:
                journal.record(self.session, change, state)
                self._publishing = True
                try:
                    journal.publish(self.session)
                except ClientError:
                    # Refused, so there is nothing that a later command could finish.
                    self._publishing = False
                    raise
                self._publishing = False
            return change

    def _state(self) -> journal.State:
        return journal.State.of(self._rows(journal.READ_STATE, None)[1])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise StoreError(
                f"Neo4j at {self.address} refused the login of {self._user}. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except Neo4jError as error:
            raise StoreError(f"Neo4j at {self.address} refused: {error.message}") from None
        except (DriverError, UnicodeError) as error:
            raise StoreError(
                f"Cannot reach Neo4j at {self.address}. Check the address, and that the server runs. "
                f"The driver says: {str(error).splitlines()[0]}"
            ) from None


def _typed(name: str, values: Sequence[Any]) -> pa.Array:
    try:
        return pa.array(values)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        raise StoreError(
            f"An edit has given the property {name} values of different types. Set it back in Neo4j: "
            "synonyms and xrefs are lists of text, and the other loaded properties are text."
        ) from None


def _plain(value: Any) -> Any:
    if isinstance(value, neo4j.graph.Path):
        steps = zip(value.nodes, [*value.relationships, None], strict=True)
        return [_plain(item) for step in steps for item in step if item is not None]
    if isinstance(value, dict | neo4j.graph.Entity):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value

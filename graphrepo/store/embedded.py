"""The store with no server: one ladybug file. The live file is only ever opened to read."""

import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any, Self

import ladybug
import pandas as pd
import pyarrow as pa

from graphrepo.errors import InputError, StoreError
from graphrepo.store import swap
from graphrepo.store.base import WAIT_SECONDS, Parameters, T
from graphrepo.store.catalog import Catalog, require_readable
from graphrepo.store.change import Change
from graphrepo.store.embedded_writing import apply, attachment_table, create_tables
from graphrepo.store.graph import Graph

# The engine's defaults reserve 8 TB of address space and most of the memory.
MAX_FILE_BYTES = 2**36
BUFFER_BYTES = 2**32

# A read-only database still runs COPY TO, EXPORT and INSTALL, which write or download files.
READING = re.compile(
    r"(?:\s|//[^\n]*+|/\*.*?\*/|(?:EXPLAIN|PROFILE)\b)*+(?:MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL)\b",
    re.IGNORECASE | re.DOTALL,
)


class EmbeddedReader:
    def __init__(self, connection: ladybug.Connection) -> None:
        self.connection: Any = connection

    def table(self, cypher: str, parameters: Parameters = None) -> pa.Table:
        with self.connection.execute(cypher, dict(parameters or {})) as result:
            return result.get_as_arrow(2**14)

    def query(self, cypher: str, parameters: Parameters = None) -> pd.DataFrame:
        if not READING.match(cypher):
            raise InputError(
                "Only read-only queries run here. Start with MATCH, WITH, UNWIND, CALL or RETURN."
            )
        try:
            # Preparing refuses a second statement behind the first.
            statement = ladybug.PreparedStatement(self.connection, cypher, dict(parameters or {}))
            if not statement.is_success():
                raise RuntimeError(statement.get_error_message())
            with self.connection.execute(statement, dict(parameters or {})) as result:
                rows = [[_plain(value) for value in row] for row in result.get_all()]
                return pd.DataFrame(rows, columns=result.get_column_names())
        except RuntimeError as error:
            raise InputError(f"The query failed: {error}") from None

    def holds(self, label: str) -> bool:
        return label in self.table("CALL show_tables() RETURN name")["name"].to_pylist()

    def attachment(self, key: str) -> list[bytes]:
        rows = self.table(f"MATCH (p:{attachment_table(key)}) RETURN p.part AS part, p.data AS data")
        return rows.sort_by("part")["data"].to_pylist()


class EmbeddedStore:
    def __init__(self, target: str, create: bool) -> None:
        # Resolved, so that a write replaces the file that a link points to, and not the link.
        self.path = Path(target).expanduser().resolve()
        if self.path.is_dir():
            raise StoreError(f"{target} is a folder. A store is a file: try {Path(target) / 'graphrepo.db'}.")
        if not create and not swap.holds_data(self.path):
            raise StoreError(
                f"There is no graph at {target}. Load data with `graphrepo load`, name another store with "
                "--db, or try `graphrepo demo`."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """Each read and write opens the file for itself."""

    def read(self, look: Callable[[Graph], T]) -> T:
        if not swap.holds_data(self.path):
            with self._connected(None) as connection:
                create_tables(connection, Catalog())
                return look(Graph(EmbeddedReader(connection), Catalog()))
        swap.require_whole(self.path)
        with self._connected(self.path, read_only=True) as connection:
            reader = EmbeddedReader(connection)
            if not reader.holds("Graphrepo"):
                raise StoreError(f"{self.path} is not a graphrepo store. Choose another --db.")
            require_readable(reader.table("MATCH (c:Graphrepo) RETURN c.format")[0][0].as_py())
            catalog = reader.table("MATCH (c:Graphrepo) RETURN c.catalog")[0][0].as_py()
            return look(Graph(reader, Catalog.from_json(catalog)))

    def write(self, plan: Callable[[Graph], Change], wait: float = WAIT_SECONDS) -> Change:
        try:
            with _interruptible(), swap.sole_writer(self.path, wait):
                change = self.read(plan)
                if not change.is_void:
                    with swap.staged_copy(self.path) as staged, self._connected(staged) as connection:
                        apply(connection, change)
                return change
        except OSError as error:
            raise StoreError(f"Cannot write {self.path}: {error.strerror}. Nothing has changed.") from None

    @contextmanager
    def _connected(self, path: Path | None, read_only: bool = False) -> Iterator[ladybug.Connection]:
        try:
            with (
                ladybug.Database(path, read_only=read_only, **_reservations()) as database,
                ladybug.Connection(database) as connection,
            ):
                yield connection
        except RuntimeError as error:
            # The engine wraps whatever is raised while it calls back into Python.
            if str(error).startswith("KeyboardInterrupt"):
                raise KeyboardInterrupt from None
            raise StoreError(
                f"Cannot read {self.path}: {error}\nIt is damaged, or no graphrepo store. Restore a backup, "
                "or choose another --db."
                if read_only
                else f"Cannot write {self.path}: {error}\nNothing has changed. Check the free disk space and memory."
            ) from None


@contextmanager
def _interruptible() -> Iterator[None]:
    """Ctrl-C comes out as KeyboardInterrupt, though libraries that it strikes may swallow it or raise another."""
    if (
        current_thread() is not main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return
    struck = False

    def strike(*_: object) -> None:
        nonlocal struck
        struck = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, strike)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if struck:
            raise KeyboardInterrupt from None


def _reservations() -> dict[str, Any]:
    """Address space, not memory. Under `ulimit -v` each is a power of two near an eighth of the limit."""
    share = MAX_FILE_BYTES
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            share = 2 ** (limit.bit_length() - 4)
    return {"max_db_size": min(share, MAX_FILE_BYTES), "buffer_pool_size": min(share, BUFFER_BYTES)}


def _plain(value: Any) -> Any:
    """As Neo4j gives it: a node or an edge is its properties, a path its nodes and edges in order."""
    if isinstance(value, dict):
        if "_NODES" in value:
            steps = zip(value["_NODES"], [*value["_RELS"], None], strict=False)
            return [_plain(item) for step in steps for item in step if item is not None]
        if "_LABEL" in value:
            value = {name: item for name, item in value.items() if item is not None and name[0] != "_"}
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return value

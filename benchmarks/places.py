"""Empty stores of both kinds, and the floor of any command on each."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import in_new_process
from tests.support.neo4j_server import Neo4jServer, wipe

FLOOR = "import pandas and the driver, one query"

_EMBEDDED_FLOOR = """
import sys, pandas, ladybug
ladybug.Connection(ladybug.Database(sys.argv[1], read_only=True)).execute("RETURN 1").get_all()
"""
_NEO4J_FLOOR = """
import os, sys, pandas, neo4j
with neo4j.GraphDatabase.driver(sys.argv[1], auth=("neo4j", os.environ["NEO4J_PASSWORD"])) as driver:
    driver.execute_query("RETURN 1")
"""


def floor(db: str) -> float:
    return in_new_process("-c", _NEO4J_FLOOR if "://" in db else _EMBEDDED_FLOOR, db, repeats=3).seconds


class Places:
    def __init__(self, folder: Path, server: Neo4jServer) -> None:
        self.folder, self.server = folder, server

    def empty(self, store: str) -> str:
        """`store` is "embedded" or "Neo4j"."""
        if store == "embedded":
            return str(Path(tempfile.mkdtemp(dir=self.folder)) / "graph.db")
        wipe(self.server.url, self.server.password)
        return self.server.url


@contextmanager
def places() -> Iterator[Places]:
    """The server has the heap and page cache of docker/compose.yaml."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Neo4jServer(Path(folder) / "neo4j", "2g", "1g", quick=False) as server,
    ):
        os.environ["NEO4J_PASSWORD"] = server.password
        for variable in ("NEO4J_USERNAME", "NEO4J_DATABASE"):
            os.environ.pop(variable, None)
        yield Places(Path(folder), server)

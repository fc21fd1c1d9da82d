import os
import tempfile
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import HealthCheck, settings
from support.requirements import missing

from graphrepo.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Tests never touch the database of whoever runs them.
for variable in ("GRAPHREPO_DB", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
    os.environ.pop(variable, None)
# Nor do they download from the internet.
os.environ["GRAPHREPO_MIRROR"] = "http://127.0.0.1:1"


def pytest_itemcollected(item):
    """Under xdist, one worker takes all the tests that need Neo4j, and so one server starts."""
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    if "neo4j_server" in item.fixturenames or parameters.get("db") == "neo4j":
        item.add_marker(pytest.mark.xdist_group("neo4j"))


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        missing("the published data sets, in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """The address and password of a server that tests may wipe."""
    from support.neo4j_server import Neo4jServer, can_start

    if url := os.environ.get("GRAPHREPO_TEST_NEO4J"):
        yield url, os.environ["GRAPHREPO_TEST_NEO4J_PASSWORD"]
        return
    if not can_start():
        missing("Java 17 or 21 and Maven, to start Neo4j")
    with Neo4jServer(tmp_path_factory.mktemp("neo4j")) as server:
        yield server.url, server.password


@pytest.fixture
def neo4j_db(neo4j_server, monkeypatch):
    from support.neo4j_server import wipe

    url, password = neo4j_server
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    with FileLock(Path(tempfile.gettempdir()) / f"graphrepo-test-{urlsplit(url).port}.lock"):
        wipe(url, password)
        yield url


@pytest.fixture
def by_hand(neo4j_db, neo4j_server):
    """Runs Cypher on the test server, as a user at Neo4j Browser would."""
    from support.neo4j_server import run_cypher

    return partial(run_cypher, *neo4j_server)


@pytest.fixture
def embedded_db(tmp_path):
    return str(tmp_path / "graph.db")


@pytest.fixture(params=["embedded", "neo4j"])
def db(request):
    return request.getfixturevalue(f"{request.param}_db")


@pytest.fixture
def cli():
    return lambda *words: CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)

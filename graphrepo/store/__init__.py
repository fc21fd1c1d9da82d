"""The two stores behind one interface. No other package imports a database driver."""

import os
import re

from graphrepo.errors import InputError
from graphrepo.store.base import Store

Target = str | os.PathLike[str] | None

DEFAULT_TARGET = "graphrepo.db"
NEO4J_SCHEMES = ("neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")


def target_of(db: Target) -> str:
    return os.fspath(db or os.environ.get("GRAPHREPO_DB") or DEFAULT_TARGET)


def is_server(target: str) -> bool:
    return "://" in target


def open_store(db: Target = None, *, create: bool = False) -> Store:
    """With `create`, a file that does not exist reads as an empty graph, and the first write makes it."""
    target = target_of(db)
    if re.fullmatch(r"[\w.-]{2,}:\d{2,5}/?", target):
        raise InputError(f"{target} looks like a server. Write bolt://{target}, or ./{target} for a file.")
    if not is_server(target):
        from graphrepo.store.embedded import EmbeddedStore

        return EmbeddedStore(target, create)
    # The address is not repeated in these two messages, as it may hold a password.
    if "@" in target:
        raise InputError("Keep the login out of the address. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
    if target.partition("://")[0].lower() not in NEO4J_SCHEMES:
        raise InputError("A store is a file, or an address such as bolt://localhost:7687 or neo4j+s://HOST.")
    from graphrepo.store.server import Neo4jStore

    return Neo4jStore(target)

"""Read the graph of a store."""

from collections.abc import Callable

from graphrepo.network import Network
from graphrepo.store import Target, networks, open_store
from graphrepo.store.base import T
from graphrepo.store.graph import Graph


def looking(db: Target, look: Callable[[Graph], T]) -> T:
    """What `look` makes of one finished state of a store that holds data."""

    def checked(graph: Graph) -> T:
        networks.require_data(graph)
        return look(graph)

    with open_store(db) as store:
        return store.read(checked)


def read_network(*, db: Target = None) -> Network:
    """The store's nodes, known edges, similarities and profiles."""
    return looking(db, lambda graph: networks.network(graph, details=True))

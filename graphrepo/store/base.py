"""What a store is: consistent reads, and writes that happen whole or not at all."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from graphrepo.store.change import Change
    from graphrepo.store.graph import Graph

T = TypeVar("T")
Parameters = Mapping[str, Any] | None

# Long enough to outlast a brief write, short enough that a second load hears of the first.
WAIT_SECONDS = 2.0


class Reader(Protocol):
    def query(self, cypher: str, parameters: Parameters = None) -> pd.DataFrame:
        """Any read-only query. Nodes, edges and paths come as plain maps and lists."""

    def table(self, cypher: str, parameters: Parameters = None) -> pa.Table:
        """The quicker way, for our own queries, in which each column has one type."""

    def holds(self, label: str) -> bool:
        """Whether a query may name this label."""

    def attachment(self, key: str) -> list[bytes]: ...


class Store(Protocol):
    def read(self, look: Callable[[Graph], T]) -> T:
        """What `look` makes of one finished state. It is called again if a write came in between."""

    def write(self, plan: Callable[[Graph], Change], wait: float = WAIT_SECONDS) -> Change:
        """As the only writer, make the change that `plan` derives from the present state."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *error: object) -> None: ...

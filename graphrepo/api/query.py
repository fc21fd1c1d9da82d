"""Run a user's Cypher."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from graphrepo.store import Target, open_store


def query(cypher: str, parameters: Mapping[str, Any] | None = None, *, db: Target = None) -> pd.DataFrame:
    """Run a read-only query. A node or an edge comes as a map of its properties, a path as a list of those."""
    with open_store(db) as store:
        return store.read(lambda graph: graph.query(cypher, parameters))

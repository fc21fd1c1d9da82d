"""A write, as data: steps over rows, new attachments and the next catalog. Either store can make it."""

from copy import deepcopy
from typing import Literal, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrepo.schema import LIST_COLUMNS, SEPARATOR, Relation
from graphrepo.sources.source import Tally
from graphrepo.store.catalog import Catalog
from graphrepo.store.packing import Parts, key_of

# Marks what graphrepo created, with the sources that hold it. Nothing without it is changed or deleted.
SOURCES = "graphrepo_sources"

NODE_COLUMNS = ("id", "name", "namespace", "synonyms", "xrefs", "smiles", "sequence", SOURCES)
PREDICTION_COLUMNS = ("predicted", "model", "run", "score", "drug_rank", "disease_rank", "hit_rate")
RUN_COLUMNS = ("id", "model", "parameters", "seed", "fingerprint", "version", "time")

Action = Literal[
    "create_nodes",
    "update_nodes",
    "release_nodes",
    "delete_nodes",
    "create_edges",
    "update_edges",
    "delete_edges",
    "delete_predictions",
]


class Step(NamedTuple):
    """Rows name a node by `id` and an edge by `head` and `tail`; other columns are properties."""

    action: Action
    target: str | Relation
    rows: pd.DataFrame

    def table(self) -> pa.Table:
        """The rows as a store takes them: lists split, and empty text left unset."""
        columns = {}
        for name, values in self.rows.items():
            column = pa.array(values, from_pandas=True)
            if pa.types.is_dictionary(column.type) or values.dtype == "str":
                column = column.cast(pa.string())
                column = pc.if_else(pc.equal(column, ""), None, column)
            columns[name] = pc.split_pattern(column, SEPARATOR) if name in LIST_COLUMNS else column
        return pa.table(columns)


class Change:
    """Starts as no change to the store whose catalog is `before`."""

    def __init__(self, before: Catalog) -> None:
        self.before, self.catalog = before, deepcopy(before)
        self.steps: list[Step] = []
        self.attachments: dict[str, Parts] = {}
        """Those that the store does not hold yet, by key."""
        self.tallies: list[Tally] = []

    @property
    def is_void(self) -> bool:
        return not self.steps and self.catalog == self.before

    def add(self, action: Action, target: str | Relation, rows: pd.DataFrame) -> None:
        if len(rows):
            self.steps.append(Step(action, target, rows))

    def attach(self, name: str, parts: Parts) -> None:
        key = self.catalog.attachments[name] = key_of(parts)
        if key not in self.before.attachments.values():
            self.attachments[key] = parts

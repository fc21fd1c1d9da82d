"""The store's table of contents, kept as one JSON text that each write replaces."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from graphrepo.errors import StoreError
from graphrepo.schema import CORE_RELATIONS, CORE_TYPES, Relation

FORMAT = 1


def require_readable(stored_format: Any) -> None:
    if stored_format != FORMAT:
        raise StoreError(
            f"The store has format {stored_format}, and this graphrepo reads format {FORMAT}. Upgrade graphrepo."
        )


@dataclass
class Catalog:
    node_types: list[str] = field(default_factory=lambda: list(CORE_TYPES))
    relations: list[Relation] = field(default_factory=lambda: list(CORE_RELATIONS))
    sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By name, in the order of loading: `format`, `origin`, `licence`, `citation`, `loaded`, `relations`."""
    runs: list[dict[str, Any]] = field(default_factory=list)
    """Run records, oldest first."""
    runs_made: int = 0
    attachments: dict[str, str] = field(default_factory=dict)
    """The key of each named attachment. A key is a digest of the content, which therefore never changes."""

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        return cls(**{**values, "relations": [Relation(*relation) for relation in values["relations"]]})

    def forget(self, prefix: str) -> None:
        self.attachments = {
            name: key for name, key in self.attachments.items() if not name.startswith(prefix)
        }

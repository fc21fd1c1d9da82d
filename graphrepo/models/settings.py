"""A setting is a dataclass field that carries its meaning and its range, so each is written once."""

from dataclasses import dataclass, field, fields
from typing import TypeVar

from graphrepo.errors import InputError

T = TypeVar("T")

# Far above any useful weight or count, and low enough that no product of them overflows.
_LARGEST = 1_000_000


def setting(default: T, meaning: str, least: float = 0, most: float = _LARGEST, positive: bool = False) -> T:
    """The range applies to numbers alone. `positive` rules out 0."""
    return field(default=default, metadata={"meaning": meaning, "range": (least, most, positive)})


@dataclass(frozen=True)
class Settings:
    """Refuses a number outside its setting's range."""

    def __post_init__(self) -> None:
        for entry in fields(self):
            value = getattr(self, entry.name)
            if isinstance(value, int | float) and "range" in entry.metadata:
                least, most, positive = entry.metadata["range"]
                if not least <= value <= most or (positive and value == 0):
                    lower = "above 0, up to" if positive else f"from {least:,} to"
                    raise InputError(
                        f"The setting {entry.name} cannot be {value}: it takes a number {lower} {most:,}."
                    )

"""Notes and progress bars. Both go to standard error, which leaves standard output to results."""

import logging
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("graphrepo")


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Show a bar on a terminal, once the work has lasted a second."""
    from tqdm import tqdm

    return tqdm(items, desc=description, total=total, delay=1, leave=False, disable=None)

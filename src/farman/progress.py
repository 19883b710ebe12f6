"""Notes, warnings and progress bars, all on stderr. A library caller sees only the warnings."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

log = logging.getLogger("farman")
Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Iterate under a bar with the time left, if a person is watching."""
    if not (log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        return items
    from rich import progress
    from rich.console import Console

    return progress.track(items, description, total, console=Console(stderr=True), transient=True)


@contextmanager
def quietly(level: int = logging.WARNING) -> Iterator[None]:
    """Inside the block, show only messages of this level and above."""
    before = log.level
    log.setLevel(max(level, log.getEffectiveLevel()))
    try:
        yield
    finally:
        log.setLevel(before)

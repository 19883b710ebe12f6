"""Counting what could not be kept, so that nothing is dropped in silence."""

from collections import Counter

from farman.progress import log


class Losses:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first_place: dict[str, str] = {}

    def add(self, what: str, place: str, count: int = 1) -> None:
        """`what` follows the count in the warning, with `(s)` for a plural: "unlabelled row(s) skipped"."""
        if count:
            self._counts[what] += count
            self._first_place.setdefault(what, place)

    def warn(self) -> None:
        for what, count in self._counts.items():
            if count == 1:
                log.warning("%s: 1 %s.", self._first_place[what], what.replace("(s)", ""))
            else:
                log.warning("%s: %d %s; this is the first.", self._first_place[what], count, what.replace("(s)", "s"))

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
            place = self._first_place[what]
            where = place and (f" See {place}." if count == 1 else f" The first is at {place}.")
            log.warning("%d %s.%s", count, what.replace("(s)", "" if count == 1 else "s"), where)

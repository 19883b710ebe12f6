"""Counting what could not be kept, so that nothing is dropped in silence."""

from collections import Counter

from farman.progress import log


def counted(count: int, what: str) -> str:
    """A count and its noun, with `(s)` where the plural goes if that is not at the end.

    >>> counted(1, "row"), counted(1200, "row(s) skipped")
    ('1 row', '1,200 rows skipped')
    """
    plural = "" if count == 1 else "s"
    return f"{count:,} {what.replace('(s)', plural) if '(s)' in what else what + plural}"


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
            log.warning("%s.%s", counted(count, what), where)

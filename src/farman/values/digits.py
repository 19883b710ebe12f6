"""Numbers written in digits, where a comma or a full stop may be the decimal mark or may group thousands."""

import re
from collections.abc import Sequence

# Longer runs are identifiers, and a float would change their last digits.
MAX_DIGITS = 15
_PLAIN = re.compile(r"(0|[1-9][0-9]*|)(?:([.,])([0-9]+))?")
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([.,٬])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")


def read_digits(key: str, decimal_marks: Sequence[str] = (), thousands_marks: Sequence[str] = ()) -> float | None:
    """The value of an unsigned token, or None if it has none or has two. `007` is a code, and has none.

    >>> read_digits("2,5"), read_digits("1.000"), read_digits("1.000", thousands_marks="."), read_digits("1,234.5")
    (2.5, None, 1000.0, 1234.5)
    """
    if not key or (len(key) > MAX_DIGITS and sum(map(str.isdigit, key)) > MAX_DIGITS):
        return None
    if key.isascii() and key.isdigit() and key[0] != "0":
        return float(key)
    plain, grouped = _PLAIN.fullmatch(key), _GROUPED.fullmatch(key)
    if grouped and (not plain or grouped[2] in thousands_marks):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    if plain and (not plain[2] or plain[2] in decimal_marks or not (grouped or decimal_marks)):
        return float(key.replace(",", "."))
    return None

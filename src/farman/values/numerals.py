"""The grammar of numbers. Each rule takes a token index, and gives what it read there and where that ends, or None."""

import re
from functools import lru_cache

from farman.text.tokens import Tokens
from farman.values.digits import MAX_DIGITS, read_digits
from farman.values.lexicon import Lexicon

Read = tuple[float, int] | None

_FRACTION_SIGN = re.compile(r"([1-9])/([1-9][0-9]?)")  # the key of ½, ¾ and their like
_TYPED_FRACTIONS = {"1/2", "1/3", "2/3", "1/4", "3/4", "1/8", "3/8", "5/8", "7/8"}
_GROUP = re.compile(r"[ \xa0\u202f][0-9]{3}")  # the second half of `1 500`
_MAX_DECIMALS = 12
_TENS = {10**power for power in range(1, 13)}
_PLACES = {10: sorted(_TENS, reverse=True), 20: sorted(_TENS | {5, 20, 400, 8000, 160_000}, reverse=True)}


class Numerals:
    """Reads the numbers among one text's tokens."""

    def __init__(self, lexicon: Lexicon, tokens: Tokens) -> None:
        self.lexicon = lexicon
        self.tokens = tokens
        self.keys = tokens.keys

    def key(self, at: int) -> str:
        return self.keys[at] if at < len(self.keys) else ""

    def gap(self, at: int) -> str:
        """The spaces and punctuation between a token and the one before it."""
        return self.tokens.text[self.tokens.ends[at - 1] : self.tokens.starts[at]] if 0 < at < len(self.keys) else ""

    def number(self, at: int, counting: bool = False) -> Read:
        """A signed number. `counting` admits what is a number only before a unit: `a`, `point five`, `3/4`."""
        if not self._holds(at, self.lexicon.number_openings):
            return None
        start = self.lexicon.minus.skip(self.keys, at)
        written = self.key(start)[:1]
        if written in ("-", "+") and start > at:
            return None
        found = self._unsigned(start, counting)
        if found and (start > at or written == "-"):
            return -found[0] or 0.0, found[1]
        return found

    def added_fraction(self, at: int) -> Read:
        """`y medio`, `and three quarters`, Turkish `buçuk`."""
        if half := self.lexicon.added_halves.match(self.keys, at):
            return 0.5, half[1]
        start = self.lexicon.joiners.skip(self.keys, at)
        return self._spoken_fraction(start, counting=True) if start > at else None

    def _holds(self, at: int, words: set[str]) -> bool:
        """Whether a token is in digits, or is one of these words."""
        return at < len(self.keys) and (self.keys[at] in words or self.keys[at][-1:].isdigit())

    def _unsigned(self, at: int, counting: bool) -> Read:
        if not self._holds(at + 1, self.lexicon.number_sequels) and (alone := self._digits(at)):
            return alone
        if found := self._spoken_fraction(at, counting) or self._typed_fraction(at, counting):
            return found
        if whole := self._whole(at):
            value, end = whole
            if not self._holds(end, self.lexicon.number_sequels):
                return whole
            if self._may_count_a_fraction(value, end):
                return None
            # `un millón y medio` adds half a million, not a half.
            takes_fraction = value % 1 == 0 and (value < 1000 or value % 1000 != 0)
            part = takes_fraction and (self.added_fraction(end) or self._typed_fraction(end, counting, mixed=True))
            part = part or (value % 1 == 0 and self._decimals(end))
            return (value + part[0], part[1]) if part else whole
        if not counting:
            return None
        end = self.lexicon.articles.skip(self.keys, at)
        return (1.0, end) if end > at else self._decimals(at)

    def _may_count_a_fraction(self, whole: float, end: int) -> bool:
        """`بیست و پنج صدم` is 25/100, or 20 and 5/100."""
        count = self.lexicon.words.match(self.keys, self.lexicon.joiners.skip(self.keys, end))
        part = (
            count and count[0] < _room(whole, self.lexicon.base) and self.lexicon.fractions.match(self.keys, count[1])
        )
        return bool(part and whole < part[0])

    def _digits(self, at: int) -> Read:
        key = self.key(at).lstrip("+-")
        if not key[-1:].isdigit():
            return None
        end = at + 1
        if len(key) <= 3 and key.isdigit() and self.key(end).isdigit():
            while len(key) <= MAX_DIGITS and _GROUP.fullmatch(self.gap(end) + self.key(end)):
                key, end = key + self.key(end), end + 1
        marks = ["."] if "٫" in self.tokens.text else self.lexicon.decimal_marks
        value = read_digits(key, marks, self.lexicon.thousands_marks)
        return None if value is None else (value, end)

    def _whole(self, start: int) -> Read:
        """Words add up while each fits under the last place of the one before; a scale multiplies what is below it."""
        lexicon, keys = self.lexicon, self.keys
        parts: list[float] = []
        room, end = 0, start
        if typed := self._digits(start):
            parts, end = [typed[0]], typed[1]
        elif lexicon.bound.match(keys, start):
            return None
        elif lexicon.scales.match(keys, after := lexicon.articles.skip(keys, start)):
            end = after
        while self._holds(end, lexicon.number_sequels):
            at = lexicon.joiners.skip(keys, end) if parts else end
            joined = at > end
            if joined and self._spoken_fraction(at, counting=True):
                break
            if scale := lexicon.scales.match(keys, at):
                above = parts if joined else [part for part in parts if part >= scale[0]]
                below = parts[len(above) :]
                product = scale[0] * (sum(below) if below else 1)
                if above and product >= _room(above[-1], lexicon.base):
                    break
                parts, room, end = [*above, product], _room(product, lexicon.base), scale[1]
                continue
            word: Read = lexicon.words.match(keys, at)
            if not word and room >= 1000 and self.key(at).isdigit():
                word = self._digits(at)
            # `diez y seis` is a number, and so is Turkish `on beş`, but `ten five` is two.
            ten_five = lexicon.has_teens and parts[-1:] == [10] and not joined
            if not word or (parts and (ten_five or not 0 < word[0] < room)):
                break
            parts, room, end = [*parts, word[0]], _room(word[0], lexicon.base), word[1]
        return (float(sum(parts)), end) if parts else None

    def _decimals(self, at: int) -> Read:
        """`point five`, `coma cero cinco`, `point twenty five`."""
        end = self.lexicon.decimal_words.skip(self.keys, at)
        if end == at:
            return None
        digits = ""
        while len(digits) < _MAX_DECIMALS:
            if self.key(end).isascii() and self.key(end).isdigit():
                digits, end = digits + self.key(end), end + 1
                break
            if self.key(end)[-1:].isdigit() or not (spoken := self._whole(end)) or spoken[0] >= 1000:
                break
            digits, end = digits + str(int(spoken[0])), spoken[1]
            if spoken[0] >= 10:
                break
        return (float(f"0.{digits}"), end) if digits else None

    def _spoken_fraction(self, at: int, counting: bool) -> Read:
        """`medio`, `a quarter`, `tres cuartos`."""
        lexicon, keys = self.lexicon, self.keys
        if alone := lexicon.fractions.match(keys, at):
            # With no count and no unit, `cuarto` is a room or a rank.
            stands = (counting or alone[0] == 2) and not lexicon.bound.match(keys, at)
            return (1 / alone[0], alone[1]) if stands else None
        count = lexicon.words.match(keys, at) or self._digits(at) or (1, lexicon.articles.skip(keys, at))
        part = lexicon.fractions.match(keys, count[1])
        return (count[0] / part[0], part[1]) if part and 0 < count[0] < part[0] else None

    def _typed_fraction(self, at: int, counting: bool, mixed: bool = False) -> Read:
        """`½`; and before a unit, where it is no date, `1/2` or Persian's decimal `۲/۵`."""
        if sign := _FRACTION_SIGN.fullmatch(self.key(at)):
            return int(sign[1]) / int(sign[2]), at + 1
        if not counting or self.key(at + 1) != "/":
            return None
        top, bottom = self.key(at) if mixed else self.key(at).lstrip("+-"), self.key(at + 2)
        common = f"{top}/{bottom}" in _TYPED_FRACTIONS
        if "/" not in self.lexicon.decimal_marks:
            return (int(top) / int(bottom), at + 3) if common else None
        value = None if common or mixed else read_digits(f"{top}.{bottom}", ["."], [])
        return None if value is None or not (top + bottom).isdigit() else (value, at + 3)


@lru_cache(1024)
def _room(value: float, base: int) -> int:
    """The last place of a number: what is added to it must be smaller. For 30 it is 10; for 40 in base 20, 20."""
    return next((place for place in _PLACES[base] if place <= value and value % place == 0), 0)

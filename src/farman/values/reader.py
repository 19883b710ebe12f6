"""Turning a slot's text into its value. What cannot be read in exactly one way stays text."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from farman.schema import Point, Quantity, Value
from farman.text.tokens import Tokenizer, Tokens
from farman.values.lexicon import Lexicon
from farman.values.measures import Measures
from farman.values.points import BRACKETS, MAX_POINT_TOKENS, part, read_point
from farman.values.units import KINDS, NUMBER, POINT

# The kinds that one label may hold together, beside bare numbers.
_FAMILIES = (("length",), ("angle",), ("time",), ("speed", "angular_speed"))
# Only its label tells that `7` is an hour of the day, or that `20 degrees` is no angle.
_CALENDAR_LABEL = re.compile(r"(?<![a-z])(date|time|year|month|day|hour|fecha|hora|año|mes|día)(?![a-z])")
_TEMPERATURE_LABEL = re.compile(r"(?<![a-z])temp(erat|(?![a-z]))")


class Found(NamedTuple):
    """A value in a sentence, and the indices of its tokens."""

    value: Quantity | Point
    tokens: range


def kind_of(value: Quantity | Point) -> str:
    """One of number, length, angle, time, speed, angular_speed and point."""
    return POINT if isinstance(value, Point) else KINDS[value.unit]


class ValueReader:
    """Reads numbers, quantities and points in a tokenizer's language.

    >>> from farman.languages import load_language
    >>> reader = ValueReader(Tokenizer(load_language("es")))
    >>> reader.read("dos metros y medio"), reader.read("(2, -3)"), reader.read("unos metros")
    (Quantity(amount=2.5, unit='m'), Point(x=2.0, y=-3.0), None)
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenize = tokenizer

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._tokenize)

    def read(self, text: str) -> Quantity | Point | None:
        """The value of the whole text."""
        tokens = self._tokenize(text)
        return self._quantity(tokens) or read_point(self._lexicon, tokens)

    def resolve(self, text: str, kinds: Collection[str]) -> Value:
        """The value of the text if it reads as one of `kinds`, or else the text."""
        if not kinds:
            return text
        tokens = self._tokenize(text)
        if POINT in kinds:
            return read_point(self._lexicon, tokens, expected=True) or text
        quantity = self._quantity(tokens)
        return quantity if quantity and KINDS[quantity.unit] in kinds else text

    def learn_kinds(self, texts: Iterable[str], label: str = "") -> list[str]:
        """The kinds of value that a label holds, from its training texts: none, unless most of them read alike."""
        uses = Counter(texts)
        counts: Counter[str] = Counter()
        for text, times in uses.items():
            if value := self.read(text):
                counts[kind_of(value)] += times
        most = uses.total() / 2
        # `2 3` and `dos y tres` count as points only beside plain ones, since `seven thirty` is also two numbers.
        if counts[POINT] > most / 5:
            points = sum(times for text, times in uses.items() if self.resolve(text, [POINT]) != text)
            if points > most:
                return [POINT]
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower()
        if _TEMPERATURE_LABEL.search(name):
            del counts["angle"]
        family = max(_FAMILIES, key=lambda kinds: sum(counts[kind] for kind in kinds))
        kinds = [kind for kind in (*family, NUMBER) if counts[kind]]
        held = sum(counts[kind] for kind in kinds)
        if _CALENDAR_LABEL.search(name):
            held -= counts[NUMBER]
        return kinds if held > most else []

    def word_class(self, key: str) -> str | None:
        """`number` for a token that is a number or a number word, the unit's kind for a unit, or else None."""
        if key[-1:].isdigit() and not key[0].isalpha():
            return NUMBER
        return self._lexicon.classes.get(key)

    def find(self, tokens: Tokens) -> list[Found]:
        """Every quantity in a sentence, and every point that has brackets or axis names: in order, longest first."""
        grammar = Measures(self._lexicon, tokens)
        values, at = [], 0
        while at < len(tokens.keys):
            if found := self._marked_point(tokens, at) or grammar.quantity(at):
                values.append(Found(found[0], range(at, found[1])))
                at = found[1]
            else:
                at = max(at + 1, self._lexicon.idioms.skip(tokens.keys, at))
        return values

    def _quantity(self, tokens: Tokens) -> Quantity | None:
        found = Measures(self._lexicon, tokens).quantity(0)
        return found[0] if found and found[1] == len(tokens.keys) else None

    def _marked_point(self, tokens: Tokens, at: int) -> tuple[Point, int] | None:
        if tokens.keys[at] in BRACKETS or self._lexicon.x_axis.match(tokens.keys, at):
            for end in range(min(at + MAX_POINT_TOKENS, len(tokens.keys)), at + 2, -1):
                if point := read_point(self._lexicon, part(tokens, at, end)):
                    return point, end
        return None

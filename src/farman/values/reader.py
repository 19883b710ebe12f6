"""Turning a slot's text into its value. What cannot be read in exactly one way stays text."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from farman.schema import Point, Quantity, Value
from farman.text.tokens import Tokenizer, Tokens
from farman.values.lexicon import Lexicon
from farman.values.measures import Measures
from farman.values.points import marked_point, read_point
from farman.values.units import KINDS, NUMBER, POINT

_CACHED_SLOTS = 1024
# The kinds that one label may hold together, beside bare numbers.
_FAMILIES: tuple[tuple[str, ...], ...] = (("length",), ("angle",), ("time",), ("speed", "angular_speed"))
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
        self._slot_value = lru_cache(_CACHED_SLOTS)(self._read_slot)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._tokenize)

    def read(self, text: str) -> Quantity | Point | None:
        """The value of the whole text."""
        tokens = self._tokenize(text)
        return self._quantity(tokens) or read_point(self._lexicon, tokens)

    def resolve(self, text: str, kinds: Collection[str]) -> Value:
        """The value of the text if it reads as one of `kinds`, or else the text."""
        value = self._slot_value(text, POINT in kinds) if kinds else None
        return value if value and kind_of(value) in kinds else text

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
        # Among many bare numbers, a few texts that seem to have a unit are names, as `72s` is among aircraft.
        if 3 * sum(counts[kind] for kind in family) < counts[NUMBER]:
            family = ()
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
            if found := marked_point(grammar, at) or grammar.quantity(at):
                values.append(Found(found[0], range(at, found[1])))
                at = found[1]
            else:
                at = max(at + 1, self._lexicon.idioms.skip(tokens.keys, at))
        return values

    def _quantity(self, tokens: Tokens) -> Quantity | None:
        found = Measures(self._lexicon, tokens).quantity(0)
        return found[0] if found and found[1] == len(tokens.keys) else None

    def _read_slot(self, text: str, as_point: bool) -> Quantity | Point | None:
        tokens = self._tokenize(text)
        return read_point(self._lexicon, tokens, expected=True) if as_point else self._quantity(tokens)

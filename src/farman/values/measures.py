"""The grammar of quantities: a number and its unit, turned into SI."""

from math import copysign
from typing import NamedTuple
from unicodedata import normalize

from farman.schema import Quantity
from farman.values.numerals import Numerals
from farman.values.units import UNITS, Unit

_PAUSES = frozenset(",;.،؛")


class _Counted(NamedTuple):
    times: float
    unit: Unit
    end: int


class Measures(Numerals):
    """Reads the quantities among one text's tokens."""

    def quantity(self, at: int) -> tuple[Quantity, int] | None:
        """The longest quantity that starts at a token, with or without a unit, and where it ends."""
        if self.lexicon.idioms.match(self.keys, at):
            return None
        if first := self._counted(at):
            return self._measure(first)
        number = self.number(at)
        return (Quantity(_tidy(number[0]), None), number[1]) if number else None

    def _measure(self, first: _Counted) -> tuple[Quantity, int]:
        """Adds smaller units (`1 h 30 min`), then divides by a time (`por segundo`)."""
        count, unit, end = first
        amount, si = count * unit.size, unit.si
        while more := self._counted(self.lexicon.unit_joiners.skip(self.keys, end)):
            rest = more.times * more.unit.size
            if more.unit.si != si or more.unit.size >= unit.size or not 0 < rest < unit.size:
                break
            amount, unit, end = amount + copysign(rest, amount), more.unit, more.end
        after = self.lexicon.per.skip(self.keys, end)
        if after > end and si in ("m", "rad") and (time := self._unit(after)) and time[0].si == "s":
            amount, si, end = amount / time[0].size, f"{si}/s", time[1]
        return Quantity(amount if si.startswith("rad") else _tidy(amount), si), end

    def _counted(self, at: int) -> _Counted | None:
        """`dos metros`, `half a turn`, `dos metros y medio`, `metro y medio`."""
        if at + 1 >= len(self.keys):  # a count and its unit take two tokens
            return None
        number = self.number(at, counting=True)
        count, start = number or (1.0, at)
        if count % 1 or count >= 1e6:
            start = self.lexicon.of.skip(self.keys, start)
        elif number:
            start = self.lexicon.modifiers.skip(self.keys, start)
        found = self._unit(start)
        if not found or (abs(count) > 1 and self.lexicon.singular.match(self.keys, start)):
            return None
        unit, end = found
        if count % 1 == 0 and (fraction := self.added_fraction(end)):
            following = self.lexicon.of.skip(self.keys, fraction[1])
            # In `a metre and a half a second`, what follows is a rate and leaves the half to the metre.
            rate = self.lexicon.per.skip(self.keys, fraction[1]) == following > fraction[1]
            other = self._unit(following)
            if not other or (rate and other[0].si == "s" != unit.si):
                return _Counted(count + copysign(fraction[0], count), unit, fraction[1])
            if self.lexicon.verbs.match(self.keys, fraction[1]):
                return None  # `a metre and a half turn left` has two readings
        return _Counted(count, unit, end) if number else None

    def _unit(self, at: int) -> tuple[Unit, int] | None:
        if at >= len(self.keys):
            return None
        written = self.tokens.text[self.tokens.starts[at] : self.tokens.ends[at]]
        # Spanish keyboards have the ordinal sign º and no degree sign. After one digit it is still an ordinal.
        if written == "º" and at and sum(map(str.isdigit, self.keys[at - 1])) > 1:
            return UNITS["deg"], at + 1
        if (symbols := self.lexicon.folded_symbols) and (unit := symbols.get(normalize("NFKC", written).lower())):
            return unit, at + 1
        found = self.lexicon.units.match(self.keys, at)
        if found and self.lexicon.verbs.match(self.keys, at) and not _PAUSES.isdisjoint(self.gap(at)):
            return None
        return found


def _tidy(amount: float) -> float:
    """Drops the float error of a change of unit, so that 35 cm is 0.35."""
    return amount if amount % 1 == 0 else float(f"{amount:.15g}")

"""A language file's `[numbers]` and `[units]`, as tables of token keys."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from farman.errors import FarmanError
from farman.text.tokens import Tokenizer
from farman.values.units import INTERNATIONAL, KINDS, NUMBER, UNITS, Unit

Meaning = TypeVar("Meaning")


class Phrases(Generic[Meaning]):
    """Phrases of one or more tokens, each with a meaning."""

    def __init__(self, tokenizer: Tokenizer, entries: Iterable[tuple[str, Meaning]]) -> None:
        self.meanings: dict[tuple[str, ...], Meaning] = {}
        for phrase, meaning in entries:
            keys = tuple(tokenizer(phrase).keys)
            if not keys:
                raise _mistake(tokenizer, f"{phrase!r} holds no word. Remove it")
            if self.meanings.setdefault(keys, meaning) != meaning:
                raise _mistake(tokenizer, f"{phrase!r} has two meanings once its spelling is folded. Keep one")
        self._longest: dict[str, int] = {}
        for keys in self.meanings:
            self._longest[keys[0]] = max(len(keys), self._longest.get(keys[0], 0))

    def match(self, keys: Sequence[str], at: int) -> tuple[Meaning, int] | None:
        """The meaning of the longest phrase that starts at `at`, and where it ends."""
        if at < len(keys) and (longest := self._longest.get(keys[at])):
            if longest == 1:
                return self.meanings[(keys[at],)], at + 1
            for end in range(min(at + longest, len(keys)), at, -1):
                if (phrase := tuple(keys[at:end])) in self.meanings:
                    return self.meanings[phrase], end
        return None

    def skip(self, keys: Sequence[str], at: int) -> int:
        """Where the phrase at `at` ends, or `at` itself if none starts there."""
        found = at < len(keys) and keys[at] in self._longest and self.match(keys, at)
        return found[1] if found else at


class Lexicon:
    """Every word that the value grammar knows. docs/languages.md says what each table holds."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        numbers, units = tokenizer.language.section("numbers"), tokenizer.language.section("units")

        def listed(section: dict[str, Any], name: str, *universal: str) -> Phrases[None]:
            return Phrases(tokenizer, ((phrase, None) for phrase in (*universal, *section.get(name, ()))))

        def numbered(name: str) -> Phrases[int]:
            table = numbers.get(name, {})
            return Phrases(tokenizer, ((phrase, int(value)) for value in table for phrase in table[value]))

        self.base: int = numbers.get("base", 10)
        self.decimal_marks: list[str] = numbers.get("decimal_marks", [])
        self.thousands_marks: list[str] = numbers.get("thousands_marks", [])
        self.words = numbered("words")
        self.scales = numbered("scales")
        self.fractions = numbered("fractions")
        self.has_teens = self.base == 10 and 15 in self.words.meanings.values()
        self.added_halves = listed(numbers, "added_halves")
        self.joiners = listed(numbers, "joiners")
        self.articles = listed(numbers, "articles")
        self.bound = listed(numbers, "bound")
        self.decimal_words = listed(numbers, "decimal_words")
        self.minus = listed(numbers, "minus", "−")
        self.idioms = listed(numbers, "idioms")
        self.x_axis = listed(numbers, "x_axis", "x")
        self.y_axis = listed(numbers, "y_axis", "y")
        self.axis_links = listed(numbers, "axis_links", "=", ":")
        self.pair_joiners = listed(numbers, "pair_joiners")

        named = [(name, _unit(tokenizer, size)) for size, names in units.get("names", {}).items() for name in names]
        symbols = {symbol: unit for symbol, unit in INTERNATIONAL.items() if tokenizer.key(symbol) == symbol}
        self.units = Phrases(tokenizer, [*symbols.items(), *named])
        # Nahuatl's folds turn `cm` into `km`, so such symbols are looked up as they were written.
        self.folded_symbols = {symbol: unit for symbol, unit in INTERNATIONAL.items() if symbol not in symbols}
        self.per = listed(units, "per", "/")
        self.of = listed(units, "of")
        self.modifiers = listed(units, "modifiers")
        self.unit_joiners = listed(units, "joiners", *numbers.get("joiners", ()))
        self.verbs = listed(units, "verbs")
        self.singular = listed(units, "singular")

        # Most tokens start no number, and one look-up here spares them the whole grammar.
        openings = self.words, self.scales, self.fractions, self.articles, self.decimal_words, self.minus
        self.number_openings = {keys[0] for table in openings for keys in table.meanings}
        self.number_sequels = self.number_openings | {"/"}
        self.number_sequels |= {keys[0] for keys in self.joiners.meanings | self.added_halves.meanings}

        self.classes = {keys[0]: KINDS[unit.si] for keys, unit in self.units.meanings.items() if len(keys) == 1}
        for table in self.words, self.scales, self.fractions, self.added_halves:
            self.classes |= {keys[0]: NUMBER for keys in table.meanings if len(keys) == 1}


def _unit(tokenizer: Tokenizer, size: str) -> Unit:
    """The unit that a language file writes as `cm` or as `0.84 m`."""
    count, _, symbol = size.rpartition(" ")
    if symbol not in UNITS or not (count or "1").replace(".", "", 1).isdecimal() or not float(count or 1):
        known = ", ".join(UNITS)
        raise _mistake(tokenizer, f"[units.names] has {size!r}. Use a size such as '0.84 m', or one of {known}")
    return Unit(float(count or 1) * UNITS[symbol].size, UNITS[symbol].si)


def _mistake(tokenizer: Tokenizer, what: str) -> FarmanError:
    return FarmanError(f"In the language file for {tokenizer.language.code!r}, {what}.")

"""Splitting text into tokens that remember where they stood.

Each character is first replaced by a symbol for its class. The grammar of tokens is written over those symbols, which
is several times as fast as matching Unicode properties in place.
"""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from farman.languages import Language
from farman.text.normalise import APOSTROPHES, Normaliser

_CACHED = 1 << 13  # words, and characters

# Scripts written without spaces: each letter, with its marks, is a token, so no segmenter is needed.
_UNSPACED = (
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u3005-\u3007\u3040-\u312f\u31f0-\u31ff"
    r"\u3400-\u9fff\ua980-\ua9df\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)
# The first that matches is a character's class. Pauses (commas, dashes, sentence ends) and emoji make no token, so a
# parse is the same with or without them.
_CLASSES = {
    "'": f"[{APOSTROPHES}]",
    " ": r"[\p{Extended_Pictographic}\u200b]",
    "m": r"[\p{M}\u0640]",  # a mark, or tatweel
    "j": r"\p{Cf}",  # invisible: a joiner or a direction mark
    "0": r"\d",
    "a": rf"(?!{_UNSPACED})\p{{L}}",
    "-": "[-–]",
    "+": "[+−]",  # a sign, and never a pause
    "_": "—",
    ".": "[.٫]",
    ",": "[,٬]",
    "s": r"[\p{L}\p{N}\p{Sc}\p{Sm}()\[\]{}/:%٪°#&@（）：％]",  # a token by itself
}
_CLASS = regex.compile("|".join(f"({pattern})" for pattern in _CLASSES.values()))
_WORD = "a[am0]*+(?:(?:j++|')[am0]++)*+"
_SIGN = r"(?<![am0\-_])[-+]j*+"  # after a letter or a digit, a dash joins (Zulu `ngo-5`, `3-4`)
_NUMBER = rf"(?:{_SIGN})?(?:(?<![am0.])\.)?0++(?:[.,]0++)*+"
_TOKEN = re.compile(f"({_WORD}|{_NUMBER}|[s+]m*+)")

# Persian affixes, written with a space, a ZWNJ or nothing. They are listed here so that they hold with no code given.
_PREFIXES = ["ن?م[یيى]"]
_SUFFIXES = ["ها(?:[یيى](?:[یيى]|[متش](?:ان)?)?)?"]
_AFFIX_GAP = "[ \xa0][ \u200c-\u200f]*+"


class Tokens(NamedTuple):
    """`keys[i]` is the normalised form of `text[starts[i]:ends[i]]`."""

    text: str
    keys: list[str]
    starts: list[int]
    ends: list[int]

    def covering(self, start: int, end: int) -> range:
        """The indices of the tokens that a stretch of the text touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))


class _ClassTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        match = _CLASS.match(chr(code))
        symbol = list(_CLASSES)[match.lastindex - 1] if match and match.lastindex else " "
        if len(self) < _CACHED:
            self[code] = symbol
        return symbol


_CLASS_OF = _ClassTable()


class Tokenizer:
    """Turns text into Tokens, by a language's `[spelling]` section: `folds`, `prefixes` and `suffixes`.

    >>> Tokenizer(Language())("Gira, -90°!").keys
    ['gira', '-90', '°']
    """

    def __init__(self, language: Language) -> None:
        spelling = language.section("spelling")
        self.language = language
        self.key = lru_cache(_CACHED)(Normaliser(spelling.get("folds", {})))
        prefixes = "|".join([*_PREFIXES, *map(re.escape, spelling.get("prefixes", []))])
        suffixes = "|".join([*_SUFFIXES, *map(re.escape, spelling.get("suffixes", []))])
        self._affixes = re.compile(
            rf"\b(?:{prefixes})[\u200c-\u200f]*+({_AFFIX_GAP})|({_AFFIX_GAP})(?:{suffixes})\b", re.IGNORECASE
        )

    def __call__(self, text: str) -> Tokens:
        classes = text.translate(_CLASS_OF)
        if self._affixes.search(text):
            classes = self._join_affixes(text, classes)
        bounds = list(accumulate(map(len, _TOKEN.split(classes))))  # gap, token, gap, ..., token, gap
        starts, ends = bounds[:-1:2], bounds[1::2]
        key = self.key
        return Tokens(text, [key(text[start:end]) for start, end in zip(starts, ends, strict=True)], starts, ends)

    @staticmethod
    def has_token(text: str) -> bool:
        return bool(_TOKEN.search(text.translate(_CLASS_OF)))

    def _join_affixes(self, text: str, classes: str) -> str:
        """Make the space between an affix and its word a joiner."""
        for match in self._affixes.finditer(text):
            start, end = match.span(1 if match[1] else 2)
            # To `re`, a mark or a joiner ends a word, so `\b` does not prove that the affix stands alone.
            beyond = classes[: match.start()].rstrip("j")[-1:] if match[1] else classes[match.end() : match.end() + 1]
            if beyond not in ("a", "m") and classes[end : end + 1] == "a":
                classes = classes[:start] + "j" * (end - start) + classes[end:]
        return classes

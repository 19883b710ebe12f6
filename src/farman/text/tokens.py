"""Splitting text into tokens that remember where they stood."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from farman.languages import Language
from farman.text.normalise import APOSTROPHES, Normaliser

_CACHED_WORDS = 1 << 14

# Scripts written without spaces: each letter, with its marks, is a token, so no segmenter is needed.
_UNSPACED = (
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u3005-\u3007\u3040-\u312f\u31f0-\u31ff"
    r"\u3400-\u9fff\ua980-\ua9df\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)
_LETTER = rf"[\p{{L}}--{_UNSPACED}--[ʼꞌꞋ\u0640ℹ]]"
_INSIDE = rf"[{_LETTER}\p{{M}}\d\u0640]"
_INVISIBLE = r"[\p{Cf}--\u200b]"
_WORD = rf"{_LETTER}{_INSIDE}*+(?:(?:{_INVISIBLE}++|[{APOSTROPHES}]){_INSIDE}++)*+"
# After a letter or a digit, a dash joins (Zulu `ngo-5`, `3-4`); elsewhere it is a sign.
_SIGN = rf"(?<![{_INSIDE}\-–—])[\-−–+]{_INVISIBLE}*+"
_NUMBER = rf"(?:{_SIGN})?(?:(?<![\w.])[.٫])?\d++(?:[.,٫٬]\d++)*+"
# Pauses (commas, dashes, sentence ends) and emoji are not tokens, so a parse is the same with or without them.
_SYMBOL = (
    rf"[[\p{{L}}\p{{N}}\p{{Sc}}\p{{Sm}}()\[\]{{}}/:%٪°#&@（）：％]--[ʼꞌꞋ\u0640ℹ\p{{Extended_Pictographic}}]]\p{{M}}*+"
)

# Persian affixes, written with a space, a ZWNJ or nothing. They are listed here so that they hold with no code given.
_PREFIXES = ["ن?م[یيى]"]
_SUFFIXES = ["ها(?:[یيى]{1,2}|[یيى][متش]|[یيى][متش]ان)?"]


class Tokens(NamedTuple):
    """`keys[i]` is the normalised form of `text[starts[i]:ends[i]]`."""

    text: str
    keys: list[str]
    starts: list[int]
    ends: list[int]

    def covering(self, start: int, end: int) -> range:
        """The indices of the tokens that a stretch of the text touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))


class Tokenizer:
    """Turns text into Tokens, by a language's `[spelling]` section: `folds`, `prefixes` and `suffixes`.

    >>> Tokenizer(Language())("Gira, -90°!").keys
    ['gira', '-90', '°']
    """

    def __init__(self, language: Language) -> None:
        spelling = language.section("spelling")
        self.language = language
        self.key = lru_cache(_CACHED_WORDS)(Normaliser(spelling.get("folds", {})))
        prefixes = "|".join([*_PREFIXES, *map(regex.escape, spelling.get("prefixes", []))])
        suffixes = "|".join([*_SUFFIXES, *map(regex.escape, spelling.get("suffixes", []))])
        gap = rf"{_INVISIBLE}*+[ \xa0][ \p{{Cf}}]*+"
        word = rf"(?:(?i:{prefixes}){gap})?{_WORD}(?:{gap}(?i:{suffixes})(?!{_INSIDE}))?"
        token = regex.compile(f"({word}|{_NUMBER}|{_SYMBOL})", regex.V1)
        self._split, self.has_token = token.split, token.search

    def __call__(self, text: str) -> Tokens:
        pieces = self._split(text)  # gap, token, gap, ..., token, gap
        bounds = list(accumulate(map(len, pieces)))
        return Tokens(text, list(map(self.key, pieces[1::2])), bounds[:-1:2], bounds[1::2])

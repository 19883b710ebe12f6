"""The one normaliser: it gives a word the key that features and look-ups use."""

import re
import unicodedata
from collections.abc import Mapping

import regex

APOSTROPHES = "'’‘ʼꞌꞋ`´"

_SAME_LETTER = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'")
    | {"ي": "ی", "ى": "ی", "ك": "ک", "ە": "ه", "ı": "i", "٫": ".", "−": "-", "–": "-", "⁄": "/", "ـ": ""}
)
# Joiners and direction marks, the macron, Arabic vowel signs, the dot that İ leaves behind, variation
# selectors, and the space inside a word whose affix was typed apart.
_UNWRITTEN = regex.compile(r"[\p{Cf}\u0304\u064b-\u0652\ufe00-\ufe0f\s]|(?<=i)\u0307")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")


class Normaliser:
    """Folds what people type in several ways into one key, then applies a language's own spelling folds.

    >>> Normaliser({})("İZMİR"), Normaliser({"hu": "w"})("Huān"), Normaliser({})("۲٫۵")
    ('izmir', 'wan', '2.5')
    """

    def __init__(self, folds: Mapping[str, str]) -> None:
        self._folds = {_fold(written): _fold(key) for written, key in folds.items()}
        longest_first = sorted(filter(None, self._folds), key=len, reverse=True)
        self._written = re.compile("|".join(map(re.escape, longest_first))) if longest_first else None

    def __call__(self, word: str) -> str:
        key = _fold(word) or word
        if self._written:
            return self._written.sub(lambda match: self._folds[match[0]], key) or key
        return key


def _fold(word: str) -> str:
    # ´ is mapped before NFKD, which would turn it into a space and an accent.
    apart = unicodedata.normalize("NFKD", word.replace("´", "'")).casefold().translate(_SAME_LETTER)
    key = unicodedata.normalize("NFC", apart if apart.isalpha() else _UNWRITTEN.sub("", apart))
    if key.isalpha() or key.isascii():
        return key
    return _FOREIGN_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), key)

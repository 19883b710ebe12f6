"""Splitting rows into folds."""

from collections.abc import Hashable, Iterable, Sequence
from random import Random

from farman.languages import Language
from farman.schema import Example
from farman.text.tokens import Tokenizer


def assign_folds(examples: Iterable[Example], count: int, seed: int = 0) -> list[int]:
    """Each example's fold. Rows that read the same share a fold, and each intent is spread evenly."""
    tokenize = Tokenizer(Language())
    rows = [(tuple(tokenize(example.text).keys), example.intent or "") for example in examples]
    return deal_folds(rows, count, seed)


def deal_folds(rows: Sequence[tuple[Hashable, str | int]], count: int, seed: int) -> list[int]:
    """The same, for rows given as (words, intent)."""
    intents = dict(rows)
    distinct = list(intents)
    Random(seed).shuffle(distinct)
    distinct.sort(key=intents.__getitem__)
    folds = {words: place % count for place, words in enumerate(distinct)}
    return [folds[words] for words, _ in rows]

"""Splitting rows into folds."""

from collections import defaultdict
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


def block_folds(rows: Sequence[tuple[Hashable, str | int]], count: int) -> list[int]:
    """Folds that cut each intent's rows into runs.

    Neighbours in a file are often one person's rewordings of one sentence. Keeping them together makes a fold as
    strange to the model as new text will be.
    """
    by_intent = defaultdict(list)
    for words, intent in dict(rows).items():
        by_intent[intent].append(words)
    folds = {
        words: (turn + place * count // len(group)) % count
        for turn, group in enumerate(by_intent.values())
        for place, words in enumerate(group)
    }
    return [folds[words] for words, _ in rows]

"""The sentences that the page offers to click. A model's training sentences are private unless its owner gives them."""

import re
from itertools import zip_longest
from pathlib import Path

from farman.errors import FarmanError
from farman.runtime.parser import Parser
from farman.schema import MAX_UTTERANCE_CHARS, OUT_OF_SCOPE, Example

_MOST = 8
_NAMES_TRIED = 50
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def read_examples(path: Path) -> list[str]:
    """A few rows of labelled data, or the first lines of a text file."""
    from farman.data.reading import read, read_lines

    try:
        texts = _varied(read(path).examples)
    except FarmanError:
        if path.suffix.lower() not in ("", ".txt"):
            raise
        texts = read_lines(path)
    return [text for text in dict.fromkeys(texts) if 0 < len(text) <= MAX_UTTERANCE_CHARS][:_MOST]


def intent_phrases(parser: Parser) -> list[str]:
    """Intent names, as words, that the model reads rightly. Any caller can see those names already."""
    intents = parser.intents[:_NAMES_TRIED]
    phrases = [_WORD_BREAK.sub(" ", intent).strip().lower() for intent in intents]
    parses = zip(intents, parser.parse_batch(phrases, threshold=0.5), strict=True)
    return [parse.text for intent, parse in parses if parse.intent == intent][:_MOST]


def _varied(rows: list[Example]) -> list[str]:
    """A row of each intent in turn: the commonest intents first, and rows with slots before those with none."""
    by_intent: dict[str | None, list[str]] = {}
    for row in sorted(rows, key=lambda row: not row.slots):
        if row.intent != OUT_OF_SCOPE:
            by_intent.setdefault(row.intent, []).append(row.text)
    commonest = sorted(by_intent.values(), key=len, reverse=True)
    return [text for one_each in zip_longest(*commonest, fillvalue="") for text in one_each]

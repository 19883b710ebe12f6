"""From a data set's synonyms, lookups and regexes to the model's lexicon."""

from collections import defaultdict
from math import prod

import numpy as np
import regex

from farman.errors import FarmanError
from farman.runtime.lexicon import Lexicon, compile_pattern
from farman.schema import Dataset
from farman.training.corpus import Corpus

_PRIOR = 5.0  # what a match adds to the tag of the label that its list is named after, before any training
_MOST_REPEATS = 100_000


def listed_values(data: Dataset, corpus: Corpus) -> dict[str, list[str]]:
    """Each list's phrases as written: its lookups, and the synonyms of its label's values."""
    listed = defaultdict(list, {name: list(phrases) for name, phrases in data.lookups.items()})
    for label, synonyms in data.synonyms.items():
        if label:
            listed[label] += synonyms
    if shared := data.synonyms.get(""):
        groups = defaultdict(list)
        for phrase, canonical in shared.items():
            groups[canonical].append(phrase)
        canonicals = {_phrase(corpus, text): name for name, group in groups.items() for text in (name, *group)}
        values = {(span.label, row.tokens.text[span.start : span.end]) for row in corpus.rows for span in row.spans}
        for label, canonical in sorted({(label, canonicals.get(_phrase(corpus, text), "")) for label, text in values}):
            listed[label] += groups[canonical]
    return {name: list(dict.fromkeys(phrases)) for name, phrases in listed.items() if phrases}


def build_lexicon(data: Dataset, corpus: Corpus, listed: dict[str, list[str]]) -> Lexicon:
    names = sorted(listed.keys() | data.regexes.keys()) if corpus.labels else []
    weights = np.zeros((2 * len(names), corpus.tag_count), np.float32)
    for number, label in enumerate(corpus.labels):
        if label.name in names:
            mark = 2 * names.index(label.name)
            weights[mark, 2 * number + 1] = weights[mark + 1, 2 * number + 2] = _PRIOR
    return Lexicon(
        [sorted({_phrase(corpus, text) for text in listed.get(name, [])} - {""}) for name in names],
        [[_checked(name, pattern) for pattern in data.regexes.get(name, [])] for name in names],
        {
            # A canonical value in another letter case is a synonym of itself.
            label: {_phrase(corpus, value): value for value in synonyms.values()}
            | {_phrase(corpus, text): value for text, value in synonyms.items()}
            for label, synonyms in data.synonyms.items()
        },
        weights,
    )


def _phrase(corpus: Corpus, text: str) -> str:
    return " ".join(corpus.tokenizer(text).keys)


def _checked(name: str, pattern: str) -> str:
    # Compiling unrolls counted repeats, and nested ones multiply.
    counts = regex.findall(r"\)\{(\d{1,9})", pattern) + sorted(regex.findall(r"(?<!\))\{(\d+)", pattern), key=len)[-1:]
    if prod(max(1, int(count[:9])) for count in counts) > _MOST_REPEATS:
        raise FarmanError(f"The regex {pattern!r} of {name!r} repeats over {_MOST_REPEATS:,} times. Use + or *.")
    try:
        compile_pattern(pattern)
    except (regex.error, RecursionError) as error:
        raise FarmanError(f"The regex {pattern!r} of {name!r} is not valid: {error}. Fix or remove it.") from error
    return pattern

"""What the linear model sees. Training and parsing share this, and saved models depend on it.

A sentence is a run of units: each word, then the pair that it makes with the next word. A unit's features do not
depend on its sentence, so its weights can be summed once and reused wherever it occurs.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from farman.text.tokens import Tokens

EDGE = "\n"  # the word beyond a sentence's ends
# Whitespace, which no key holds, tells the kinds of feature apart.
WHOLE, CLASS, PAIR, LENGTH, RARITY = "\t\v\f\x1c\x1d"
REACH = 3  # how many words away a tag can see
COMMON = 17  # a word is counted up to this many rows
_LONGEST_WORD = 40
_LENGTHS = [f"{LENGTH}{min(padded - 2, 10)}" for padded in range(_LONGEST_WORD + 3)]
_RARITIES = [f"{RARITY}{(count > 0) + (count > 3) + (count == COMMON)}" for count in range(COMMON + 1)]

# Each unit has one block of tag weights for each way in which it can stand to the tagged word.
SELF, BEFORE, AFTER, FAR_BEFORE, FAR_AFTER = range(BLOCKS := 5)
# (block, distance in units): even distances are words, and odd ones are pairs.
WINDOW = (
    (SELF, 0),
    (BEFORE, -2),
    (AFTER, 2),
    (FAR_BEFORE, -4),
    (FAR_BEFORE, -6),
    (FAR_AFTER, 4),
    (FAR_AFTER, 6),
    (BEFORE, -1),
    (AFTER, 1),
    (FAR_BEFORE, -3),
    (FAR_AFTER, 3),
)

_PADDING = [EDGE] * REACH


def lay_out(batch: Sequence[Tokens]) -> tuple[list[str], list[str], list[int]]:
    """The batch's words with padding round each sentence, their pairs, and where each sentence starts."""
    words, starts = _PADDING.copy(), []
    for tokens in batch:
        starts.append(len(words))
        words += tokens.keys
        words += _PADDING
    return words, list(map(PAIR.join, pairwise(words))), starts


def unit_features(unit: str, word_class: Callable[[str], str | None], counts: Mapping[str, int]) -> list[str]:
    """A pair's one feature, or a word's: itself, its shape and class, and its character 2- to 5-grams.

    `counts` says how many training rows held each word. A word that few or none held is likelier to fill a slot.
    """
    if PAIR in unit or unit == EDGE:
        return [unit]
    padded = f" {unit[:_LONGEST_WORD]} "
    features = [WHOLE + unit, _LENGTHS[len(padded)], _RARITIES[counts.get(unit, 0)]]
    features += map(padded.__getitem__, _grams(len(padded)))
    if unit[-1:].isdigit():
        features.append(f"{CLASS}{min(len(unit), 5)}")
    if kind := word_class(unit):
        features.append(CLASS + kind)
    return features


@cache
def _grams(length: int) -> list[slice]:
    sizes = range(2, min(length, 6))  # shorter than the padded word, which is already a feature
    return [slice(start, start + size) for size in sizes for start in range(length - size + 1)]

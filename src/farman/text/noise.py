"""The five typing errors: insert, delete, substitute, duplicate and transpose."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from farman.errors import FarmanError
from farman.languages import Language
from farman.schema import Example
from farman.text.tokens import Tokenizer


def typo(word: str, alphabet: Sequence[str], random: Random) -> tuple[int, int, str]:
    """One typing error, as the stretch of the word to replace and what replaces it."""
    at = random.randrange(len(word))
    kind = random.randrange(5 if len(word) > 1 else 3)  # a one-letter word is never deleted or transposed
    if kind == 0:
        return at, at + 1, random.choice(alphabet) + word[at]
    if kind == 1:
        return at, at + 1, random.choice(alphabet)
    if kind == 2:
        return at, at + 1, word[at] * 2
    if kind == 3:
        return at, at + 1, ""
    at = min(at, len(word) - 2)
    return at, at + 2, word[at + 1] + word[at]


def add_noise(examples: Iterable[Example], rate: float, seed: int = 0) -> list[Example]:
    """Put one typing error in `rate` of the words, and move the spans with them."""
    if not 0 <= rate <= 1:
        raise FarmanError(f"The noise rate is a share of the words, from 0 to 1, not {rate}.")
    examples = list(examples)
    alphabet = sorted({letter.lower()[0] for example in examples for letter in example.text if letter.isalpha()})
    tokenize, random = Tokenizer(Language()), Random(seed)
    noisy = []
    for example in examples:
        text, spans = example.text, example.slots
        tokens = tokenize(text)
        # From the right, so that the offsets still to come stay true.
        for start, end in zip(reversed(tokens.starts), reversed(tokens.ends), strict=True):
            if random.random() >= rate or not text[start:end].strip("+-")[:1].isalnum():
                continue
            # An error stays on one side of a span's edge, so the edge has one right place afterwards.
            edges = sorted({start, end, *(edge for span in spans for edge in span[:2] if start < edge < end)})
            part = random.randrange(len(edges) - 1)
            start, end = edges[part : part + 2]
            first, last, typed = typo(text[start:end], alphabet or "0123456789", random)
            text = text[: start + first] + typed + text[start + last :]
            shift = len(typed) - (last - first)
            spans = tuple(
                span._replace(start=span.start + shift * (span.start >= end), end=span.end + shift * (span.end >= end))
                for span in spans
            )
        noisy.append(replace(example, text=text, slots=spans))
    return noisy

"""More rows from few: slots take other values of their label, and words get typing errors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from random import Random

from farman.runtime.decode import token_spans
from farman.runtime.model import SlotLabel
from farman.text.noise import typo
from farman.text.tokens import Tokenizer, Tokens
from farman.training.corpus import Row

_LISTED_SHARE = 0.5  # of swaps, for a label that has a lookup table


class Augmenter:
    """Call it on a row for a changed copy. `listed` holds further values for a label name, from word lists."""

    def __init__(
        self,
        rows: Sequence[Row],
        labels: Sequence[SlotLabel],
        tokenizer: Tokenizer,
        seed: int,
        *,
        swap_rate: float = 0.3,
        typo_rate: float = 0.2,
        listed: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._tokenizer = tokenizer
        self._random = Random(seed)
        self._swap_rate, self._typo_rate = swap_rate, typo_rate
        self._listed = [(listed or {}).get(label.name, ()) for label in labels]
        self._alphabet = sorted(filter(str.isalpha, set("".join(key for row in rows for key in row.tokens.keys))))
        # One label in two roles has one stock of values.
        by_name: dict[str, list[tuple[Tokens, int, int]]] = defaultdict(list)
        self._values = [by_name[label.name] for label in labels]
        for row in rows:
            for first, last, label in token_spans(row.tags):
                self._values[label].append((row.tokens, first, last))

    def __call__(self, row: Row, given: tuple[int, Tokens] | None = None) -> Row:
        """`given` is the first token of one slot, and the value that it must take."""
        chance = self._random.random
        pieces, keys, tags = _pieces(row.tokens, 0, len(row.tags) - 1), row.tokens.keys.copy(), row.tags.copy()
        for first, last, label in reversed(list(token_spans(tags))):
            if given and given[0] == first:
                value = _whole(given[1])
            else:
                value = self._other_value(label) if chance() < self._swap_rate else None
            if value:
                tokens, start, end = value
                pieces[2 * first + 1 : 2 * last + 2] = _pieces(tokens, start, end)[1:]
                keys[first : last + 1] = tokens.keys[start : end + 1]
                tags[first : last + 1] = [2 * label + 1] + [2 * label + 2] * (end - start)
        for at, key in enumerate(keys):
            # An error in a one-letter token, as in Chinese, leaves nothing of it to learn from.
            if chance() < self._typo_rate / (1 if len(key) > 1 else 3) and key[:1].isalpha():
                word = pieces[2 * at + 1]
                start, end, typed = typo(word, self._alphabet, self._random)
                pieces[2 * at + 1] = word = word[:start] + typed + word[end:]
                keys[at] = self._tokenizer.key(word)
        bounds = list(accumulate(map(len, pieces)))
        return Row(Tokens("".join(pieces), keys, bounds[::2], bounds[1::2]), row.intent, tags)

    def copies(self, rows: Iterable[Row]) -> list[Row]:
        return list(map(self, rows))

    def listed_copies(self, rows: Sequence[Row], most: int) -> Iterator[tuple[int, Row]]:
        """A copy for each listed value, up to `most` in all, with the index of the row that it came from."""
        slots = defaultdict(list)
        for index, row in enumerate(rows if any(self._listed) else ()):
            for first, _, label in token_spans(row.tags):
                if self._listed[label]:
                    slots[label].append((index, first))
        for label, places in slots.items():
            values = self._listed[label]
            for value in self._random.sample(values, min(len(values), most // len(slots))):
                index, first = self._random.choice(places)
                yield index, self(rows[index], (first, self._tokenizer(value)))

    def _other_value(self, label: int) -> tuple[Tokens, int, int] | None:
        if (listed := self._listed[label]) and self._random.random() < _LISTED_SHARE:
            return _whole(self._tokenizer(self._random.choice(listed)))
        return self._random.choice(self._values[label]) if self._values[label] else None


def _whole(tokens: Tokens) -> tuple[Tokens, int, int] | None:
    return (tokens, 0, len(tokens.keys) - 1) if tokens.keys else None


def _pieces(tokens: Tokens, first: int, last: int) -> list[str]:
    """gap, word, gap, word, ..."""
    pieces: list[str] = []
    at = tokens.starts[first] if first else 0
    for start, end in zip(tokens.starts[first : last + 1], tokens.ends[first : last + 1], strict=True):
        pieces += (tokens.text[at:start], tokens.text[start:end])
        at = end
    return pieces

"""Where a span starts and ends inside its first and last tokens: Zulu e[Soweto], English [Ana]'s."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import regex

from farman.text.tokens import Tokenizer, Tokens

START, END = "start", "end"
_LONGEST_AFFIX = 12
_LETTERS = regex.compile(r"\X").findall


class Edge(NamedTuple):
    """One end of a span: the token there, and any punctuation that touches it from outside."""

    side: str
    label: int
    word: str
    outside: str

    @classmethod
    def at(cls, tokens: Tokens, index: int, side: str, label: int) -> "Edge":
        text, start, end = tokens.text, tokens.starts[index], tokens.ends[index]
        if side == START:
            outside = text[tokens.ends[index - 1] if index else 0 : start][-1:]
        else:
            outside = text[end : tokens.starts[index + 1] if index + 1 < len(tokens.keys) else None][:1]
        # Commas and dashes are left out, since a parse must be the same with or without them.
        return cls(side, label, text[start:end], outside if outside in ".!?'\"" else "")

    def cuts(self, tokenizer: Tokenizer) -> Iterator[tuple[int, list[str]]]:
        """Each place to cut, as the number of characters left out of the span, with its features."""
        side, label = self.side[0], self.label
        letters = _LETTERS(self.word)[:: 1 if self.side == START else -1]  # from the span's edge inwards
        keys = list(map(tokenizer.key, letters))
        whole = "".join(keys)
        size, affix = 0, ""
        for letter, key in zip(letters[:_LONGEST_AFFIX], keys, strict=False):
            stem = whole[len(affix) :]
            if key:
                yield size, _cut_features(side, label, affix, stem)
            size, affix = size + len(letter), affix + key
        if self.outside:
            yield -1, [f"{side}+{self.outside}", f"{side}+{self.outside}{label}", f"{side}+{self.outside} {whole}"]


def _cut_features(side: str, label: int, affix: str, stem: str) -> list[str]:
    near, cut = f"^{affix}"[-2:], bool(affix)
    return [
        f"{side}a {affix}",
        f"{side}b {label} {affix}",
        f"{side}c {affix} {stem[:1]}",
        f"{side}d {affix} {stem[:2]}",
        f"{side}e {label} {near[-1:]}",
        f"{side}f {near} {stem[:1]}",
        f"{side}g {label} {stem[:1]}",
        f"{side}h {label} {stem[:2]}",
        f"{side}i {stem[:3]}",
        f"{side}j {label} {stem[:4]}",
        f"{side}k {stem}",
        f"{side}l {cut} {min(len(stem), 8)}",
        f"{side}m {label} {len(affix)}",
        f"{side}n {near[-1:].isalpha()} {stem[:1].isalpha()} {cut}",
        f"{side}o {near}",
        f"{side}p {cut} {stem[-1:]}",
        f"{side}q {cut} {label} {stem[-2:]}",
    ]


@dataclass
class EdgeWeights:
    """A linear model over cuts, and for each side the labels whose spans it cuts."""

    weights: dict[str, float]
    labels: dict[str, list[int]]


class EdgeCutter:
    def __init__(self, model: EdgeWeights, tokenizer: Tokenizer) -> None:
        self._weights = model.weights
        self._cut_at_start, self._cut_at_end = set(model.labels[START]), set(model.labels[END])
        self._tokenizer = tokenizer
        self._cut = lru_cache(4096)(self._best_cut)

    def __call__(self, tokens: Tokens, first: int, last: int, label: int) -> tuple[int, int]:
        """The character offsets of a span of tokens."""
        start, end = tokens.starts[first], tokens.ends[last]
        if label in self._cut_at_start:
            start += self._cut(Edge.at(tokens, first, START, label))
        if label in self._cut_at_end:
            cut_end = end - self._cut(Edge.at(tokens, last, END, label))
            end = cut_end if cut_end > start else end
        return start, end

    def _best_cut(self, edge: Edge) -> int:
        scores = {size: sum(map(self._weights.get, names, repeat(0.0))) for size, names in edge.cuts(self._tokenizer)}
        return max(scores, key=scores.__getitem__, default=0)

"""BIO tags, to and from spans."""

import re
from collections.abc import Iterable, Sequence

from farman.data.findings import RowError
from farman.schema import Span

Bounds = Sequence[tuple[int, int]]

TAG = re.compile(r"[Oo0]|[BILUESbi][-_].+")
_WORD = re.compile(r"\S+")


def word_bounds(text: str) -> list[tuple[int, int]]:
    """Where each run of characters between spaces starts and ends."""
    return [word.span() for word in _WORD.finditer(text)]


def locate(words: Iterable[str], text: str) -> list[tuple[int, int]] | None:
    """Where the words stand in a text, or None unless it is made of just those and spaces."""
    bounds, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(word)
        bounds.append((start, end))
    return None if text[end:].strip() else bounds


def spans_from_tags(bounds: Bounds, tags: Sequence[str]) -> list[Span]:
    """The spans that tagged words make. An `I-` with no `B-` starts one, as in conlleval; BILOU and BIOES read too.

    >>> spans_from_tags([(0, 2), (3, 6), (7, 13)], ["O", "B-distance", "I-distance"])
    [Span(start=3, end=13, label='distance', role=None)]
    """
    if len(bounds) != len(tags):
        raise RowError(f"{len(bounds)} words but {len(tags)} tags. Give one tag for each word.")
    spans: list[Span] = []
    open_label = None
    for (start, end), tag in zip(bounds, tags, strict=True):
        if len(tag) == 1 and tag in "Oo0":
            open_label = None
            continue
        if not TAG.fullmatch(tag):
            raise RowError(f"{tag[:40]!r} is not a tag. Write O, B-label or I-label.")
        label = tag[2:]
        if label == open_label and tag[0] in "ILEi":
            start = spans.pop().start
        spans.append(Span(start, end, label))
        open_label = None if tag[0] in "LUES" else label
    return spans


def tagged_words(text: str, spans: Sequence[Span]) -> list[tuple[int, int, str]]:
    """Each word's start, end and tag, for spans that are in order and apart. A span's edge cuts a word in two."""
    words: list[tuple[int, int, str]] = []
    position = 0
    for start, end, label, _ in spans:
        words += [(*word.span(), "O") for word in _WORD.finditer(text, position, start)]
        inside = enumerate(_WORD.finditer(text, start, end))
        words += [(*word.span(), f"{'I' if index else 'B'}-{label}") for index, word in inside]
        position = end
    return words + [(*word.span(), "O") for word in _WORD.finditer(text, position)]


def without_overlaps(spans: Sequence[Span]) -> list[Span]:
    """The spans in order, less each that overlaps a longer one."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start - span.end):
        if not any(span.start < other.end and other.start < span.end for other in kept):
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)

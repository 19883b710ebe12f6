"""Fitting rows to a format that cannot hold all of them. Each step counts what it gives up."""

import re
from collections.abc import Iterator, Mapping, Sized
from dataclasses import replace
from itertools import pairwise

from farman.data.losses import Losses
from farman.data.tags import without_overlaps
from farman.schema import Dataset, Example, Span

_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_USE_JSONL = "which this format cannot hold (JSONL can)"
_USE_RASA = "which this format cannot hold (Rasa YAML can)"


def flat(example: Example, losses: Losses) -> Example:
    """Slots in order and apart: of two that overlap, the longer."""
    if all(first.end <= second.start for first, second in pairwise(example.slots)):
        return example
    kept = without_overlaps(example.slots)
    losses.add(f"nested or overlapping slot(s) left out, {_USE_JSONL}", example.place, len(example.slots) - len(kept))
    return replace(example, slots=tuple(kept))


def uncrossed(example: Example, losses: Losses) -> Example:
    """Slots that markup can hold: one may lie inside another, but not half inside."""
    slots = example.slots
    return flat(example, losses) if any(a.start < b.start < a.end < b.end for a in slots for b in slots) else example


def without_roles(example: Example, losses: Losses) -> Example:
    if not (roles := sum(bool(span.role) for span in example.slots)):
        return example
    losses.add(f"role(s) left out, {_USE_JSONL}", example.place, roles)
    return replace(example, slots=tuple(span._replace(role=None) for span in example.slots))


def trimmed(example: Example, losses: Losses) -> Example:
    text = example.text.strip()
    if text == example.text:
        return example
    losses.add(f"text(s) written without the spaces at the ends, {_USE_JSONL}", example.place)
    cut = example.text.index(text)
    slots = [s._replace(start=max(s.start - cut, 0), end=min(s.end - cut, len(text))) for s in example.slots]
    return replace(example, text=text, slots=tuple(slots))


def one_line(example: Example, losses: Losses) -> Example:
    if _LINE_BREAK.search(example.text):
        losses.add(f"text(s) written with a space for each line break, {_USE_JSONL}", example.place)
        example = replace(example, text=_LINE_BREAK.sub(" ", example.text))
    return trimmed(example, losses)


def slot_values(example: Example, synonyms: dict[str, dict[str, str]]) -> dict[Span, str]:
    """The canonical value of each slot that is a synonym."""
    values = {}
    for span in example.slots if synonyms else ():
        phrase = example.text[span.start : span.end]
        value = synonyms.get(span.label, {}).get(phrase) or synonyms.get("", {}).get(phrase, phrase)
        if value != phrase:
            values[span] = value
    return values


def with_slot_values(dataset: Dataset, losses: Losses) -> Iterator[tuple[Example, dict[Span, str]]]:
    """The rows with their slots' values, for a format that has no other place for word lists."""
    unused = {
        label: {p: value for p, value in known.items() if p != value} for label, known in dataset.synonyms.items()
    }
    for example in dataset:
        values = slot_values(example, dataset.synonyms)
        for span in values:
            for label in (span.label, ""):
                unused.get(label, {}).pop(example.text[span.start : span.end], None)
        yield example, values
    without_word_lists(replace(dataset, synonyms=unused), losses)


def without_word_lists(dataset: Dataset, losses: Losses) -> list[Example]:
    lists: dict[str, Mapping[str, Sized]] = {
        "synonym": dataset.synonyms,
        "lookup phrase": dataset.lookups,
        "regex pattern": dataset.regexes,
    }
    for kind, tables in lists.items():
        losses.add(f"{kind}(s) left out, {_USE_RASA}", "", sum(len(table) for table in tables.values()))
    return dataset.examples

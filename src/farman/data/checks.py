"""What can be found wrong with a dataset without training on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from farman.data.findings import Finding
from farman.data.markup import mistyped_rows
from farman.languages import load_language
from farman.schema import Dataset, Example
from farman.text.tokens import Tokenizer

FEW_EXAMPLES = 5
_SHORTEST_MISSPELT = 4  # `x` and `y`, or `on` and `in`, are more likely two names than one


class Counts(NamedTuple):
    intents: Counter[str]
    slots: Counter[str]


def counts(data: Iterable[Example]) -> Counts:
    data = Dataset.of(data)
    return Counts(
        Counter(example.intent for example in data if example.intent is not None),
        Counter(span.label for example in data for span in example.slots),
    )


def findings(data: Iterable[Example]) -> list[Finding]:
    """All that the checks below find. Texts are compared as a model sees them: without case or pauses."""
    data = Dataset.of(data)
    tokenize = Tokenizer(load_language(data.language))

    def key(text: str) -> str:
        return " ".join(tokenize(text).keys) or text

    copies: dict[str, list[Example]] = defaultdict(list)
    for example in data:
        copies[key(example.text)].append(example)
    phrase_key = lru_cache(1 << 16)(key)
    phrases: dict[str, list[tuple[str, Example]]] = defaultdict(list)
    for example in data:
        for span in example.slots:
            phrases[phrase_key(example.text[span.start : span.end])].append((span.label, example))
    repeated = [rows for rows in copies.values() if len(rows) > 1]
    return [
        *_bad_spans(data),
        *_mistyped_markup(data),
        *_conflicting_intents(repeated),
        *_conflicting_labels(phrases),
        *_similar_names("intent", [(example.intent, example) for example in data if example.intent]),
        *_similar_names("slot label", [(span.label, example) for example in data for span in example.slots]),
        *_few_examples(data),
        *_shared_rows(repeated),
    ]


def nearly_same(first: str, second: str) -> bool:
    """Whether two names differ, but only in case or by one character changed, added or swapped with the next.

    >>> nearly_same("flight;fare", "flight#fare"), nearly_same("Stop", "stop"), nearly_same("turn_on", "turn_off")
    (True, True, False)
    """
    short, long = sorted((first.casefold(), second.casefold()), key=len)
    at = next((index for index, character in enumerate(short) if character != long[index]), len(short))
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return first != second and (short[at + 1 :] == long[at + 1 :] or swapped)


def _finding(kind: str, example: Example, message: str) -> Finding:
    return Finding(kind, example.file, example.line, message)


def _bad_spans(data: Dataset) -> Iterator[Finding]:
    for example in data:
        furthest = None
        for span in sorted(example.slots, key=lambda span: span.start):
            words = example.text[span.start : span.end]
            if not words.strip():
                yield _finding("empty_span", example, f"slot {span.label!r} is empty. Mark some text, or remove it.")
                continue
            if furthest and span.start < furthest.end:
                other = f"{example.text[furthest.start : furthest.end]!r} ({furthest.label})"
                message = f"the slots {other} and {words!r} ({span.label}) overlap. Training keeps the longer."
                yield _finding("overlapping_spans", example, message)
            if not furthest or span.end > furthest.end:
                furthest = span


def _mistyped_markup(data: Dataset) -> Iterator[Finding]:
    for row in mistyped_rows(data):
        message = f"the brackets in {row.text!r} stay text. If they mark a slot, write [words](label)."
        yield _finding("mistyped_markup", row, message)


def _conflicting_intents(repeated: list[list[Example]]) -> Iterator[Finding]:
    for rows in repeated:
        first, *others = [row for row in rows if row.intent is not None] or [rows[0]]
        for row in others:
            if row.intent != first.intent:
                message = f"{row.text!r} is {row.intent!r} here, but {first.intent!r} at {first.place}. Choose one."
                yield _finding("conflicting_intents", row, message)


def _conflicting_labels(phrases: dict[str, list[tuple[str, Example]]]) -> Iterator[Finding]:
    for phrase, uses in phrases.items():
        if len(uses) > 1:
            (usual, count, example), *others = _tally(uses)
            for label, times, row in others:
                message = (
                    f"{phrase!r} is {label!r} here ({_times(times)}), "
                    f"but {usual!r} at {example.place} ({_times(count)})."
                )
                yield _finding("conflicting_labels", row, message)


def _similar_names(what: str, uses: list[tuple[str, Example]]) -> Iterator[Finding]:
    names = _tally(uses)
    # Two names one edit apart share a form with at most one character left out, so not every pair is compared.
    sharing: dict[str, set[int]] = defaultdict(set)
    for index, (name, _, _) in enumerate(names):
        folded = name.casefold()
        sharing[folded].add(index)
        for at, character in enumerate(folded if _SHORTEST_MISSPELT <= len(folded) <= 200 else ""):
            if not character.isdigit():  # `room_1` and `room_2` are two names
                sharing[folded[:at] + folded[at + 1 :]].add(index)
    for common, rare in sorted({pair for group in sharing.values() for pair in combinations(sorted(group)[:20], 2)}):
        (usual, count, example), (name, times, row) = names[common], names[rare]
        if nearly_same(usual, name):
            message = (
                f"the {what} {name!r} ({_times(times)}) is nearly {usual!r} ({_times(count)}, as at {example.place}). "
                "If they are one, spell them alike."
            )
            yield _finding("similar_names", row, message)


def _few_examples(data: Dataset) -> Iterator[Finding]:
    """Among the rows that training would use; in a file with only test rows, among those."""
    rows = data.select("train") or data
    for intent, count, row in _tally([(example.intent, example) for example in rows if example.intent]):
        if count < FEW_EXAMPLES:
            examples = "1 example" if count == 1 else f"{count} examples"
            yield _finding("few_examples", row, f"{intent!r} has {examples}. Give it at least {FEW_EXAMPLES}.")


def _shared_rows(repeated: list[list[Example]]) -> Iterator[Finding]:
    for first, *others in repeated:
        for row in others:
            if row.file != first.file:
                yield _finding("shared_rows", row, f"{row.text!r} is also at {first.place}.")
            elif row.split != first.split:
                message = (
                    f"{row.text!r} is in {row.split or 'no split'}, and in {first.split or 'none'} at {first.place}."
                )
                yield _finding("shared_rows", row, message)


def _tally(uses: list[tuple[str, Example]]) -> list[tuple[str, int, Example]]:
    """Each name with its count and its first row, the most used first."""
    first_row = dict(reversed(uses))
    return [(name, count, first_row[name]) for name, count in Counter(name for name, _ in uses).most_common()]


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"

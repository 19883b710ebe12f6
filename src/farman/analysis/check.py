"""What to fix in labelled data: unreadable rows, contradictions, and intents that are probably wrong."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from farman.data import checks
from farman.data.findings import Finding
from farman.data.reading import read_leniently
from farman.files import StrPath
from farman.schema import MAX_UTTERANCE_CHARS, Dataset, Example

_CLEAR_ODDS = 10


class Suspect(NamedTuple):
    """A row whose intent a model trained without it disputes."""

    example: Example
    likelier: str
    odds: float  # how many times as probable `likelier` is as the row's own intent

    def __str__(self) -> str:
        row = self.example
        return (
            f"{row.place}: {row.text!r} is {row.intent!r}, but {self.likelier!r} is {self.odds:,.0f} times as likely."
        )


@dataclass(frozen=True)
class Review:
    rows: int
    intents: Counter[str]
    slots: Counter[str]
    errors: list[Finding]  # what could not be read: training refuses data that has any
    findings: list[Finding]
    suspects: list[Suspect]  # the likeliest first

    def to_dict(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "intents": dict(self.intents.most_common()),
            "slots": dict(self.slots.most_common()),
            "errors": [error._asdict() for error in self.errors],
            "findings": [finding._asdict() for finding in self.findings],
            "suspects": [
                {"file": row.file, "line": row.line, "text": row.text, "intent": row.intent}
                | {"likelier": likelier, "odds": odds}
                for row, likelier, odds in self.suspects
            ],
        }


def check(
    *data: StrPath | Iterable[Example],
    language: StrPath | None = None,
    suspects: int | None = None,
    seed: int = 0,
    **reading: Any,
) -> Review:
    """Review files or datasets. `reading` holds the options of `farman.read`.

    `suspects` is how many to list at most, and 0 skips the cross-validation. By default, the clear ones.
    """
    dataset = Dataset()
    errors: list[Finding] = []
    if paths := [part for part in data if not isinstance(part, Iterable) or isinstance(part, str)]:
        dataset, errors = read_leniently(*paths, **reading)
    for part in data:
        if isinstance(part, Iterable) and not isinstance(part, str):
            dataset += Dataset.of(part)
    dataset.language = str(language) if language else dataset.language
    disputed = disputed_rows(dataset, seed) if suspects != 0 else []
    if suspects is None:
        suspects = sum(suspect.odds >= _CLEAR_ODDS for suspect in disputed)
    intents, slots = checks.counts(dataset)
    return Review(len(dataset), intents, slots, errors, checks.findings(dataset), disputed[:suspects])


def disputed_rows(data: Dataset, seed: int) -> list[Suspect]:
    """Each row that cross-validation gives another intent, the longest odds first."""
    from farman.training.linear import held_out_intents

    examples = [row for row in data if row.intent and len(row.text) <= MAX_UTTERANCE_CHARS]
    sizes = Counter(row.intent for row in examples)
    # A rare intent is hardly known without the held-out row, so disagreement says nothing of that row's label.
    judged = {intent for intent, size in sizes.items() if size >= checks.FEW_EXAMPLES}
    if len(sizes) < 2 or not judged:
        return []
    names, probabilities = held_out_intents(examples, data.language, seed)
    column: dict[str | None, int] = {name: index for index, name in enumerate(names)}
    own = probabilities[np.arange(len(examples)), np.array([column[row.intent] for row in examples])]
    odds = probabilities.max(1) / np.maximum(own, 1e-12)
    return [
        Suspect(examples[row], names[probabilities[row].argmax()], round(float(odds[row]), 2))
        for row in np.argsort(-odds, kind="stable")
        if odds[row] > 1 and examples[row].intent in judged
    ]

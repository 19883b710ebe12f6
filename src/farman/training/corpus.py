"""Examples as every trainer wants them: tokens, and intents and tags as numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from farman.data.losses import Losses
from farman.errors import FarmanError
from farman.runtime.model import SlotLabel
from farman.schema import MAX_UTTERANCE_CHARS, Example, Span
from farman.text.tokens import Tokenizer, Tokens

TASKS = ("joint", "intent", "slots")


class Row(NamedTuple):
    tokens: Tokens
    intent: int  # 0 throughout a slots-only corpus
    tags: list[int]  # one for each token, numbered as in runtime.scorer
    spans: tuple[Span, ...] = ()  # those that the tags stand for, in order; augmented rows have none


@dataclass
class Corpus:
    tokenizer: Tokenizer
    intents: list[str]  # empty for the slots task
    labels: list[SlotLabel]  # empty for the intent task
    rows: list[Row]

    @classmethod
    def prepare(cls, examples: Iterable[Example], tokenizer: Tokenizer, task: str = "joint") -> Self:
        """One row for each example, in order. Pass the examples through `trainable` first."""
        examples = list(examples)
        intents = sorted({example.intent for example in examples if example.intent}) if task != "slots" else []
        labels = {SlotLabel(span.label, span.role) for example in examples for span in example.slots}
        labels = labels if task != "intent" else set()
        corpus = cls(tokenizer, intents, sorted(labels, key=lambda label: (label.name, label.role or "")), [])
        corpus.rows = corpus.encode(examples)
        return corpus

    @property
    def tag_count(self) -> int:
        return 1 + 2 * len(self.labels)

    def encode(self, examples: Iterable[Example]) -> list[Row]:
        """Rows in this corpus's numbering. An intent that it lacks is -1, and a slot label that it lacks is O."""
        intent_ids = {intent: number for number, intent in enumerate(self.intents)}
        label_ids = {label: number for number, label in enumerate(self.labels)}
        rows, losses = [], Losses()
        for example in examples:
            tokens = self.tokenizer(example.text)
            tags, kept = [0] * len(tokens.keys), []
            for span in sorted(example.slots, key=lambda span: (span.start - span.end, span.start)):
                label = label_ids.get(SlotLabel(span.label, span.role))
                if label is None:
                    continue
                covered = tokens.covering(span.start, span.end)
                if span.start >= span.end or not covered:
                    losses.add("slot(s) left out, for holding no word", example.place)
                    continue
                if any(tags[covered.start : covered.stop]):
                    losses.add("slot(s) left out, for sharing a word with a longer one", example.place)
                    continue
                tags[covered.start : covered.stop] = [2 * label + 1] + [2 * label + 2] * (len(covered) - 1)
                kept.append(span)
            intent = intent_ids.get(example.intent or "", -1) if self.intents else 0
            rows.append(Row(tokens, intent, tags, tuple(sorted(kept))))
        losses.warn()
        return rows

    def labels_by_intent(self) -> list[list[int]]:
        """The slot labels that each intent takes."""
        seen: list[set[int]] = [set() for _ in range(len(self.intents) or 1)]
        for row in self.rows:
            seen[row.intent].update(row.tags)
        return [sorted({(tag - 1) // 2 for tag in tags if tag}) for tags in seen]


def trainable(examples: Iterable[Example], tokenizer: Tokenizer, task: str = "joint") -> list[Example]:
    """The examples that a model can learn from. The others are counted in a warning."""
    examples = list(examples)
    needs_intent = task != "slots" and any(example.intent for example in examples)
    usable, losses = [], Losses()
    for example in examples:
        if len(example.text) > MAX_UTTERANCE_CHARS:
            raise FarmanError(f"{example.place}: over {MAX_UTTERANCE_CHARS:,} characters. Split it into sentences.")
        if not tokenizer.has_token(example.text):
            losses.add("row(s) left out, for holding no word", example.place)
        elif needs_intent and not example.intent:
            losses.add("row(s) left out, for having no intent", example.place)
        else:
            usable.append(example)
    losses.warn()
    return usable


def settle_task(examples: list[Example], task: str) -> str:
    """The task that the data allows: `joint` on data with no intents is `slots`."""
    if task not in TASKS:
        raise FarmanError(f"There is no task {task!r}. Choose from {', '.join(TASKS)}.")
    if not examples:
        raise FarmanError("There are no rows to train on. Where a file holds several splits, only `train` is read.")
    has_intents, has_slots = any(row.intent for row in examples), any(row.slots for row in examples)
    if task == "joint" and (has_intents or has_slots):
        return "joint" if has_intents else "slots"
    if not (has_slots if task == "slots" else has_intents):
        raise FarmanError(f"No row has {'slots' if task == 'slots' else 'an intent'}. Label some, or change --task.")
    return task

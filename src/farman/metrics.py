"""Scores from gold and predicted rows, as the papers define them. Each runs from 0 to 1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, NamedTuple

from farman.schema import OUT_OF_SCOPE, Example, Parse, Span
from farman.text.tokens import Tokenizer, Tokens

CALIBRATION_BINS = 10


class Outcome(NamedTuple):
    """A gold row beside a model's parse of it. What is not scored is None or empty on both sides."""

    example: Example
    parse: Parse
    gold_intent: str | None
    found_intent: str | None
    gold_spans: frozenset[Span]
    found_spans: frozenset[Span]
    tokens: Tokens

    @classmethod
    def of(cls, example: Example, parse: Parse, tokenize: Tokenizer, *, slots: bool = True) -> "Outcome":
        intents = example.intent is not None and parse.ranking is not None
        return cls(
            example,
            parse,
            example.intent if intents else None,
            (parse.intent or OUT_OF_SCOPE) if intents else None,
            frozenset(Span(span.start, span.end, span.label) for span in example.slots if slots),
            frozenset(Span(slot.start, slot.end, slot.label) for slot in parse.slots if slots),
            tokenize(example.text),
        )

    @property
    def intent_right(self) -> bool:
        return self.gold_intent == self.found_intent

    @property
    def exact(self) -> bool:
        return self.intent_right and self.gold_spans == self.found_spans


@dataclass(frozen=True)
class LabelScores:
    precision: float
    recall: float
    f1: float
    support: int  # how often the gold rows have the label


@dataclass(frozen=True)
class IntentScores(LabelScores):
    exact_match: float


@dataclass(frozen=True)
class SlotScores(LabelScores):
    token_accuracy: float


@dataclass(frozen=True, repr=False)
class Scores:
    """`intents` or `slots` is empty where there was nothing to score, and that part's scores are then 0."""

    rows: int
    exact_match: float
    intent_accuracy: float
    intent_macro_f1: float
    ece: float
    slot_precision: float
    slot_recall: float
    slot_f1: float
    slot_macro_precision: float
    slot_macro_recall: float
    slot_macro_f1: float
    token_accuracy: float
    intents: dict[str, IntentScores]
    slots: dict[str, SlotScores]

    def measured(self) -> dict[str, float]:
        """The overall scores, less those of a part with nothing to score."""
        names = [*(_INTENT_SCORES if self.intents else []), *(_SLOT_SCORES if self.slots else []), "exact_match"]
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            **{name: getattr(self, name) for name in TITLES},
            "intents": {name: asdict(scores) for name, scores in self.intents.items()},
            "slots": {name: asdict(scores) for name, scores in self.slots.items()},
        }

    def __repr__(self) -> str:
        scores = ", ".join(f"{name}={value:.3f}" for name, value in self.measured().items() if name in HEADLINES)
        return f"<{type(self).__name__} of {self.rows} rows: {scores}>"


_INTENT_SCORES = {
    "intent_accuracy": "Intent accuracy",
    "intent_macro_f1": "Intent macro F1",
    "ece": "Calibration error",
}
_SLOT_SCORES = {
    "slot_precision": "Slot precision",
    "slot_recall": "Slot recall",
    "slot_f1": "Slot F1",
    "slot_macro_precision": "Slot macro precision",
    "slot_macro_recall": "Slot macro recall",
    "slot_macro_f1": "Slot macro F1",
    "token_accuracy": "Token accuracy",
}
TITLES = _INTENT_SCORES | _SLOT_SCORES | {"exact_match": "Exact match"}
HEADLINES = ("intent_accuracy", "slot_f1", "exact_match")


def score(outcomes: Sequence[Outcome]) -> Scores:
    """Macro scores average over every label that either side uses, so one that the model never saw is a miss."""
    with_intent = [outcome for outcome in outcomes if outcome.gold_intent is not None]
    intents = _intent_scores(with_intent)

    gold = Counter(span.label for outcome in outcomes for span in outcome.gold_spans)
    found = Counter(span.label for outcome in outcomes for span in outcome.found_spans)
    right = Counter(span.label for outcome in outcomes for span in outcome.gold_spans & outcome.found_spans)
    tokens, right_tokens = _token_counts(outcomes)
    slots = {
        label: SlotScores(
            *_precision_recall_f1(right[label], found[label], gold[label]),
            gold[label],
            share(right_tokens[label], tokens[label]),
        )
        for label in sorted(gold | found)
    }
    precision, recall, f1 = _precision_recall_f1(right.total(), found.total(), gold.total())
    return Scores(
        rows=len(outcomes),
        exact_match=_mean(outcome.exact for outcome in outcomes),
        intent_accuracy=_mean(outcome.intent_right for outcome in with_intent),
        intent_macro_f1=_mean(intent.f1 for intent in intents.values()),
        ece=calibration_error(
            [outcome.parse.confidence for outcome in with_intent], [outcome.intent_right for outcome in with_intent]
        ),
        slot_precision=precision,
        slot_recall=recall,
        slot_f1=f1,
        slot_macro_precision=_mean(slot.precision for slot in slots.values()),
        slot_macro_recall=_mean(slot.recall for slot in slots.values()),
        slot_macro_f1=_mean(slot.f1 for slot in slots.values()),
        token_accuracy=share(right_tokens.total(), tokens.total()) if slots else 0.0,
        intents=intents,
        slots=slots,
    )


class Bin(NamedTuple):
    """The answers whose confidence falls in one tenth of the scale."""

    rows: int
    confidence: float
    accuracy: float


def reliability(confidences: Iterable[float], rights: Iterable[bool]) -> list[Bin]:
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(CALIBRATION_BINS)]
    for confidence, right in zip(confidences, rights, strict=True):
        bins[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)].append((confidence, right))
    return [Bin(len(rows), *map(fmean, zip(*rows, strict=True))) for rows in bins if rows]


def calibration_error(confidences: Sequence[float], rights: Sequence[bool]) -> float:
    """ECE: the gap between confidence and accuracy, averaged over ten bins of equal width by their size."""
    gaps = sum(rows * abs(confidence - accuracy) for rows, confidence, accuracy in reliability(confidences, rights))
    return share(gaps, len(confidences))


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _mean(values: Iterable[float]) -> float:
    values = list(values)
    return share(sum(values), len(values))


def _precision_recall_f1(right: int, found: int, gold: int) -> tuple[float, float, float]:
    return share(right, found), share(right, gold), share(2 * right, found + gold)


def _intent_scores(outcomes: Sequence[Outcome]) -> dict[str, IntentScores]:
    gold = Counter(outcome.gold_intent for outcome in outcomes)
    found = Counter(outcome.found_intent for outcome in outcomes)
    right = Counter(outcome.gold_intent for outcome in outcomes if outcome.intent_right)
    exact = Counter(outcome.gold_intent for outcome in outcomes if outcome.exact)
    return {
        name: IntentScores(
            *_precision_recall_f1(right[name], found[name], gold[name]), gold[name], share(exact[name], gold[name])
        )
        for name in sorted(filter(None, gold | found))
    }


def _token_counts(outcomes: Sequence[Outcome]) -> tuple[Counter[str | None], Counter[str | None]]:
    """By gold label (None outside any slot): how many tokens there are, and how many have the right BIO tag."""
    tokens: Counter[str | None] = Counter()
    right: Counter[str | None] = Counter()
    for outcome in outcomes:
        gold, found = _tags(outcome.tokens, outcome.gold_spans), _tags(outcome.tokens, outcome.found_spans)
        tokens.update(label for label, _ in gold)
        right.update(tag[0] for tag, other in zip(gold, found, strict=True) if tag == other)
    return tokens, right


def _tags(tokens: Tokens, spans: Iterable[Span]) -> list[tuple[str | None, bool]]:
    """Each token's label and whether it begins a slot. Where slots share a token, the longer one has it."""
    tags: list[tuple[str | None, bool]] = [(None, False)] * len(tokens.keys)
    for span in sorted(spans, key=lambda span: (span.end - span.start, span)):
        covered = tokens.covering(span.start, span.end)
        for index in covered:
            tags[index] = (span.label, index == covered.start)
    return tags

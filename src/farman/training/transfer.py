"""What a model learns from: target rows, source rows in a richer language, and the order in which they come."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

from farman.data.checks import nearly_same
from farman.errors import FarmanError
from farman.progress import log
from farman.runtime.model import Model, SlotLabel
from farman.schema import Dataset, Example
from farman.text.tokens import Tokenizer
from farman.training.corpus import Corpus, Row
from farman.training.folds import deal_folds

# Each scenario's stages.
SCENARIOS = {
    "target": ["target"],
    "source": ["source"],
    "target-then-source": ["target", "source"],
    "source-then-target": ["source", "target"],
    "mixed": ["mixed"],
}


@dataclass
class Material:
    """`target` and `source` number intents and labels alike. A side that the scenario leaves out has no rows."""

    target: Corpus
    source: Corpus
    scenario: str
    dev: list[Example]
    word_lists: Dataset

    @classmethod
    def of(
        cls,
        numbering: Corpus,
        target: Sequence[Example],
        source: Sequence[Example],
        scenario: str,
        dev: list[Example],
        word_lists: Dataset,
    ) -> Self:
        # Under --labels target, a source row whose intent the target lacks is left out.
        sides = ([row for row in numbering.encode(side) if row.intent >= 0] for side in (target, source))
        corpora = [replace(numbering, rows=rows) for rows in sides]
        if scenario != "target" and not corpora[1].rows:
            raise FarmanError("No source row has an intent that the target has. Leave out --labels target.")
        return cls(corpora[0], corpora[1], scenario, dev, word_lists)

    @property
    def both(self) -> Corpus:
        return replace(self.target, rows=self.target.rows + self.source.rows)

    @property
    def nearest(self) -> Corpus:
        """The rows most like the text to be parsed."""
        return self.target if self.target.rows else self.source

    def without_source(self) -> Self:
        return replace(self, source=replace(self.source, rows=[]))

    def hold_out(self, share: float, seed: int) -> tuple[Self, list[Example]]:
        """The material to train on, and examples to calibrate on: the dev rows, or else a share of the target."""
        rows = self.target.rows
        if self.dev or not share:
            return self, self.dev
        count = round(1 / share)
        folds = deal_folds([(tuple(row.tokens.keys), row.intent) for row in rows], count, seed)
        # A row stays in training if no other row there shows its intent, or that its intent takes one of its labels.
        taught = {lesson for row, fold in zip(rows, folds, strict=True) if fold for lesson in _lessons(row)}
        is_held = [not fold and taught.issuperset(_lessons(row)) for row, fold in zip(rows, folds, strict=True)]
        kept = [row for row, held in zip(rows, is_held, strict=True) if not held]
        intents: Sequence[str | None] = self.target.intents or (None,)
        held_out = [
            Example(row.tokens.text, intents[row.intent], row.spans)
            for row, held in zip(rows, is_held, strict=True)
            if held
        ]
        return replace(self, target=replace(self.target, rows=kept)), held_out


def _lessons(row: Row) -> set[tuple[int, int]]:
    return {(row.intent, 0), *((row.intent, tag) for tag in row.tags if tag % 2)}


def settle_scenario(scenario: str | None, has_target: bool, has_source: bool) -> str:
    if scenario is None:
        return "target" if not has_source else "mixed" if has_target else "source"
    if scenario not in SCENARIOS:
        raise FarmanError(f"There is no scenario {scenario!r}. Choose from {', '.join(SCENARIOS)}.")
    if scenario != "target" and not has_source:
        raise FarmanError(f"The {scenario} scenario needs source rows. Give --source.")
    if scenario != "source" and not has_target:
        raise FarmanError(f"The {scenario} scenario needs target rows. Give some, or choose --scenario source.")
    return scenario


def number_labels(
    target: list[Example], source: list[Example], earlier: Model | None, tokenizer: Tokenizer, task: str, labels: str
) -> Corpus:
    """A corpus with no rows, that numbers the intents and labels of every side, or of the target alone."""
    if labels not in ("union", "target"):
        raise FarmanError(f"--labels is union or target, not {labels!r}.")
    if labels == "target" and not target:
        raise FarmanError("--labels target needs target rows. Give some, or leave it out.")
    if task != "slots" and target and source and bool(target[0].intent) != bool(source[0].intent):
        raise FarmanError(f"The {'source' if target[0].intent else 'target'} has no intents. Give --task slots.")
    examples = target + source if labels == "union" else target
    intents = {example.intent for example in examples if example.intent}
    slots = {SlotLabel(span.label, span.role) for example in examples for span in example.slots}
    if earlier and labels == "union":
        intents.update(earlier.intents)
        slots.update(earlier.labels)
    ordered = sorted(slots, key=lambda label: (label.name, label.role or ""))
    return Corpus(tokenizer, sorted(intents) if task != "slots" else [], ordered if task != "intent" else [], [])


def compare_labels(target: Sequence[Example], source: Sequence[Example]) -> None:
    """List the names that only one side uses, and warn of those that look like one name spelt in two ways."""
    intents = [{example.intent for example in side if example.intent} for side in (target, source)]
    labels = [{span.label for example in side for span in example.slots} for side in (target, source)]
    for kind, (ours, theirs) in {"intents": intents, "slot labels": labels}.items():
        only_ours, only_theirs = sorted(ours - theirs), sorted(theirs - ours)
        for side, names in {"target": only_ours, "source": only_theirs}.items():
            if names:
                log.info("%s only in the %s (%d): %s", kind.capitalize(), side, len(names), ", ".join(names))
        if ours and theirs and ours.isdisjoint(theirs):
            log.warning("The target and the source have no %s in common, so little can carry over.", kind)
        for one, other in product(only_ours, only_theirs):
            if nearly_same(one, other):
                log.warning(
                    "The target's %r and the source's %r count as two %s. Are they one?",
                    one,
                    other,
                    kind,
                )

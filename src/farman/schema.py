"""What goes in (Span, Example, Dataset) and what comes out (Slot, Parse)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from farman.errors import FarmanError

OUT_OF_SCOPE = "out_of_scope"
MAX_UTTERANCE_CHARS = 5000


class Span(NamedTuple):
    """A labelled stretch of a text, in code points."""

    start: int
    end: int
    label: str
    role: str | None = None


@dataclass(slots=True)
class Example:
    """A labelled utterance. `intent` is None in data that has only slots."""

    text: str
    intent: str | None
    slots: tuple[Span, ...] = ()
    split: str | None = field(default=None, compare=False)  # train, dev or test, where one file holds several
    file: str = field(default="", compare=False, repr=False)
    line: int = field(default=0, compare=False, repr=False)

    @property
    def place(self) -> str:
        """Where the row came from, for messages."""
        return f"{self.file}:{self.line}" if self.line else self.file or repr(self.text[:40])


@dataclass
class Dataset:
    """Examples, with the word lists that their files declare."""

    examples: list[Example] = field(default_factory=list)
    synonyms: dict[str, dict[str, str]] = field(default_factory=dict)  # slot label, or "" for any: phrase: canonical
    lookups: dict[str, list[str]] = field(default_factory=dict)  # by name, which is usually a slot label
    regexes: dict[str, list[str]] = field(default_factory=dict)  # likewise
    language: str | None = None  # the code that the files state

    def __iter__(self) -> Iterator[Example]:
        return iter(self.examples)

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: Any) -> Any:
        return self.examples[index]

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} examples>"

    def __add__(self, other: "Dataset") -> "Dataset":
        def joined(ours: dict[str, list[str]], theirs: dict[str, list[str]]) -> dict[str, list[str]]:
            return {name: ours.get(name, []) + theirs.get(name, []) for name in ours | theirs}

        synonyms = {
            label: self.synonyms.get(label, {}) | other.synonyms.get(label, {})
            for label in self.synonyms | other.synonyms
        }
        return Dataset(
            self.examples + other.examples,
            synonyms,
            joined(self.lookups, other.lookups),
            joined(self.regexes, other.regexes),
            self.language or other.language,
        )

    @classmethod
    def of(cls, examples: Iterable[Example]) -> "Dataset":
        if isinstance(examples, Dataset):
            return examples
        rows = list(examples) if isinstance(examples, Iterable) else [examples]
        if not all(isinstance(row, Example) for row in rows):
            raise FarmanError("Data is a list of farman.Example. For a file, pass farman.read(path).")
        return cls(rows)

    def with_examples(self, examples: Iterable[Example]) -> "Dataset":
        return replace(self, examples=list(examples))

    def select(self, split: str) -> "Dataset":
        """The rows of one split, and those that belong to none."""
        return self.with_examples(example for example in self if example.split in (None, split))


class Quantity(NamedTuple):
    """An amount in SI units (m, rad, s, m/s, rad/s), or a plain number when `unit` is None."""

    amount: float
    unit: str | None


class Point(NamedTuple):
    x: float
    y: float


Value = Quantity | Point | str


@dataclass(slots=True)
class Slot:
    label: str
    start: int
    end: int
    text: str
    confidence: float
    value: Value
    role: str | None = None

    def to_dict(self) -> dict[str, Any]:
        fields = {
            "label": self.label,
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "confidence": self.confidence,
            "value": self.value if isinstance(self.value, str) else self.value._asdict(),
        }
        if self.role:
            fields["role"] = self.role
        return fields


class Ranked(NamedTuple):
    intent: str
    confidence: float


@dataclass(slots=True)
class Parse:
    """A model's reading of one utterance.

    `intent` is None when the model abstains; `confidence`, `ranking` and `slots` then describe its best guess.
    `ranking` is None when the model has only slots.
    """

    text: str
    intent: str | None
    confidence: float
    ranking: list[Ranked] | None
    slots: list[Slot]

    def to_dict(self) -> dict[str, Any]:
        slots = [slot.to_dict() for slot in self.slots]
        if self.ranking is None:
            return {"text": self.text, "slots": slots}
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "ranking": [{"intent": intent, "confidence": confidence} for intent, confidence in self.ranking],
            "slots": slots,
        }

"""What every reader hands its rows to: it tidies them, and keeps the errors of those that are wrong."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from types import TracebackType
from typing import Any, NoReturn

from farman.data.findings import Finding, RowError
from farman.data.losses import Losses
from farman.data.markup import parse_markup
from farman.data.options import ReadOptions
from farman.data.source import CONTROL
from farman.schema import Dataset, Example, Span

SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "val", "valid", "validation", "development"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
GROUPS = "entity group(s) left out: the slot is kept, without its group"
_BLANK = " \t\r\n\xa0\u3000\u200b\u200c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"


class Collector:
    """Readers wrap each row in `with collector.at(line):`, so that a RowError is recorded and reading goes on."""

    def __init__(self, options: ReadOptions, several_files: bool) -> None:
        self.options = options
        self.several_files = several_files  # then a choice of sheet or column may be meant for another file
        self.dataset = Dataset()
        self.errors: list[Finding] = []
        self.losses = Losses()
        self.file = ""
        self.line = 0
        self.split: str | None = None  # of the current file, where its name in a folder tells it

    def at(self, line: int) -> "Collector":
        self.line = line
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> bool:
        if isinstance(error, RowError):
            self.errors.append(Finding("error", self.file, self.line, str(error)))
            return True
        return False

    def lose(self, what: str, count: int = 1) -> None:
        self.losses.add(what, f"{self.file}:{self.line}" if self.line else self.file, count)

    def add(self, text: str, intent: Any, slots: Sequence[Span] = (), split: Any = None) -> None:
        if not text or text.isspace():
            self.lose("row(s) with no text skipped")
            return
        spans = [_tidy(span, text) for span in slots] if slots else []
        if len(spans) > 1:
            spans = sorted(set(spans), key=_position)
        if split:
            split = SPLITS.get(str(split).strip().lower()) or _unknown_split(split)
        example = Example(text, name(intent), tuple(spans), split or self.split, self.file, self.line)
        self.dataset.examples.append(example)

    def unmark(self, markup: str) -> tuple[str, list[Span]]:
        """The text and slots of inline markup. The values that it gives become synonyms."""
        text, slots, values, groups = parse_markup(markup)
        for span, value in values:
            self.slot_value(text, span, value)
        if groups:
            self.lose(GROUPS, groups)
        return text, slots

    def slot_value(self, text: str, span: Span, value: Any) -> None:
        """Keep the value that a row gives one of its slots, as a synonym for that label."""
        start, end, label, _ = _tidy(span, text)
        if isinstance(value, str | int | float) and str(value) != text[start:end]:
            self.synonym(label, text[start:end], str(value))

    def entry(self, label: str, canonical: str, synonyms: list[str]) -> None:
        """Keep an entry of an entity's list: its phrases are looked up, and all give the canonical value."""
        self.lookup(label, dict.fromkeys([canonical, *synonyms]))
        for phrase in [canonical, *synonyms]:
            self.synonym(label, phrase, canonical)

    def synonym(self, label: str, phrase: str, canonical: str) -> None:
        """`label` is "" where the synonym holds for any slot."""
        phrase, canonical = phrase.strip(), canonical.strip()
        if phrase and canonical:
            known = self.dataset.synonyms.setdefault(name(label) or "", {})
            if known.setdefault(phrase, canonical) != canonical:
                self.lose("second meaning(s) of a synonym left out")

    def lookup(self, label: str, phrases: Iterable[str]) -> None:
        if entries := list(filter(None, map(str.strip, phrases))):
            self.dataset.lookups.setdefault(name(label) or "", []).extend(entries)

    def regex(self, label: str, pattern: str) -> None:
        self.dataset.regexes.setdefault(name(label) or "", []).append(pattern)

    def state_language(self, code: Any) -> None:
        if isinstance(code, str) and re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", code):
            self.dataset.language = self.dataset.language or code


def name(written: Any) -> str | None:
    """An intent, label or role without stray spaces, or None if it is blank."""
    if isinstance(written, str):
        return _tidy_name(written)
    if written is None:
        return None
    if isinstance(written, int):
        return str(written)
    raise RowError(f"a name must be text, not {str(written)[:40]!r}.")


def offset(written: Any) -> int:
    """An offset as tools export it: 7, 7.0 or "7"."""
    if whole := re.fullmatch(r"(-?[0-9]{1,12})(\.0*)?", str(written).strip()):
        return int(whole[1])
    raise RowError(f"a slot starts or ends at {str(written)[:40]!r}. Give it a whole number of characters.")


@lru_cache(1 << 14)
def _tidy_name(written: str) -> str | None:
    tidy = unicodedata.normalize("NFC", " ".join(written.split()).strip(_BLANK))
    if CONTROL.search(tidy):
        raise RowError(f"the name {tidy[:40]!r} holds a control character. Type it again.")
    return sys.intern(tidy) or None


def _tidy(span: Span, text: str) -> Span:
    start, end, label, role = span
    if type(start) is not int or type(end) is not int:
        start, end, *_ = span = Span(offset(start), offset(end), label, role)
    if not 0 <= start <= end <= len(text):
        raise RowError(
            f"slot {label!r} runs from {start} to {end}, but {text[:60]!r} has {len(text)} characters. "
            "Count characters from 0."
        )
    inside = text[start:end]
    bare = inside.strip()
    if not bare:
        raise RowError(f"slot {label!r} in {text[:60]!r} is an empty span. Mark some text, or remove the slot.")
    if not (tidy_label := name(label)):
        raise RowError(f"the slot {bare[:60]!r} has no label. Give it one.")
    if bare == inside and tidy_label == label and role is None:
        return span
    start += inside.index(bare)
    return Span(start, start + len(bare), tidy_label, name(role))


def _position(span: Span) -> tuple[int, int, str, str]:
    return span.start, span.end, span.label, span.role or ""


def _unknown_split(split: Any) -> NoReturn:
    raise RowError(f"{str(split)[:40]!r} is not a split. Write train, dev or test.")

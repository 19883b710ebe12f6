"""Finding a sheet's header, and which of its columns hold what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from farman.data.findings import FileError, NotDataError
from farman.data.options import ReadOptions
from farman.data.tags import TAG

Row = tuple[int, list[str]]  # its line or row number, and its cells

# The first of each is farman's own, and wins over the others.
_TEXT = ("text", "utterance", "sentence", "phrase", "example", "query", "command")
_INTENT = ("intent", "category", "label", "class")
_TAGS = ("tags", "iob", "bio", "iob tags", "bio tags")
_SPLIT = ("split", "partition")
NO_COLUMN = "none"
_TITLE_ROWS = 50
_LAYOUT = "Give a sheet with the columns 'text' and 'intent', or name your own with --text-column."


@dataclass
class Columns:
    """Indices of cells in a row."""

    header: Row
    text: int
    intent: int | None
    tags: int | None
    split: int | None
    slots: dict[str, int]

    def unread(self) -> list[str]:
        read = {self.text, self.intent, self.tags, self.split, *self.slots.values()}
        return [cell for index, cell in enumerate(self.header[1]) if index not in read and cell.strip()]


def key(header: str) -> str:
    """What stays of a header or a sheet's name however it is typed."""
    letters = unicodedata.normalize("NFKC", header).casefold().translate({0x64A: "ی", 0x643: "ک", ord("_"): " "})
    return " ".join("".join(c for c in letters if unicodedata.category(c) != "Cf").split()).strip(" :*#")


def split_tags(cell: str) -> list[str]:
    """Tags with spaces or commas between, or as a Python or JSON list."""
    return re.findall(r"[^\s,\[\]'\"]+", cell)


def header_score(head: Sequence[Row], options: ReadOptions) -> int:
    """How well the best of the first rows does as a header: 2 for a text column, and 1 for an intent column."""
    return max((_score(cells, options) for _, cells in head[:_TITLE_ROWS]), default=0)


def find_columns(file: str, head: Sequence[Row], options: ReadOptions) -> Columns:
    """Choose the columns from a sheet's first rows, among which are the header and any titles above it."""
    if header_score(head, options):
        header = max(head[:_TITLE_ROWS], key=lambda row: _score(row[1], options))
    else:
        usual = Counter(_filled(cells) for _, cells in head).most_common(1)
        header = next((row for row in head if _filled(row[1]) >= usual[0][0]), (0, []))
    chooser = _Chooser(file, header)
    text = chooser.find("--text-column", options.text_column, _TEXT)
    if text is None:
        message = chooser.missing("--text-column", options.text_column or "text")
        if _filled(header[1]) == 1 and not options.text_column:  # more likely plain sentences, or no data at all
            message = f"no header or labels were found: it starts with {''.join(header[1]).strip()[:40]!r}. {_LAYOUT}"
        raise NotDataError(file, header[0], message)
    named = options.slot_columns or ()
    labels = [label.strip() for label in (named.split(",") if isinstance(named, str) else named) if label.strip()]
    slots = {label: chooser.require("--slot-columns", label) for label in labels}
    body = [cells for number, cells in head if number > header[0]]
    tags = chooser.optional("--tags-column", options.tags_column) if options.tags_column else chooser.tags(body, text)
    if options.intent_column:
        intent = chooser.optional("--intent-column", options.intent_column)
    else:
        intent = chooser.find("--intent-column", None, _INTENT)
    columns = Columns(header, text, intent, tags, chooser.find("", None, _SPLIT), slots)
    if intent is None and not options.intent_column and columns.unread():
        remedy = " For a sheet with only slots, give --intent-column none."
        raise FileError(file, header[0], chooser.missing("--intent-column", "intent") + remedy)
    return columns


def _score(cells: list[str], options: ReadOptions) -> int:
    headers = {key(cell) for cell in cells if len(cell) < 200}
    texts = [key(options.text_column)] if options.text_column else _TEXT
    intents = [key(options.intent_column)] if options.intent_column else _INTENT
    return 2 * (not headers.isdisjoint(texts)) + (not headers.isdisjoint(intents))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


class _Chooser:
    def __init__(self, file: str, header: Row) -> None:
        self.file = file
        self.line, self.cells = header
        self.keys = [key(cell[:200]) for cell in self.cells]
        self.taken: set[int] = set()

    def find(self, option: str, named: str | None, usual: Sequence[str] = ()) -> int | None:
        for wanted in [[key(named)]] if named else [usual[:1], usual]:
            found = [index for index, header in enumerate(self.keys) if header in wanted and index not in self.taken]
            if len(found) > 1:
                raise self._ambiguous(option, found)
            if found:
                self.taken.add(found[0])
                return found[0]
        return None

    def require(self, option: str, named: str) -> int:
        if (index := self.find(option, named)) is None:
            raise FileError(self.file, self.line, self.missing(option, named))
        return index

    def optional(self, option: str, named: str) -> int | None:
        return None if key(named) == NO_COLUMN else self.require(option, named)

    def tags(self, body: list[list[str]], text: int) -> int | None:
        """The column that holds BIO tags, under any header; of several, the one that fits the text's words."""
        fits = {}
        for index, header in enumerate(self.keys):
            pairs = [(row[text], split_tags(row[index])) for row in body if len(row) > max(index, text)]
            tagged = [(cell, tags) for cell, tags in pairs if tags and all(map(TAG.fullmatch, tags))]
            mostly = len(tagged) > sum(bool(tags) for _, tags in pairs) / 2
            telling = any(len(tags) > 1 and set(tags) != {"0"} for _, tags in tagged)
            if index not in self.taken and (header in _TAGS[1:] or (mostly and (telling or header in _TAGS))):
                fits[index] = sum(len(cell.split()) == len(tags) for cell, tags in tagged)
        best = [index for index, fit in fits.items() if fit == max(fits.values())]
        if len(best) > 1:
            raise self._ambiguous("--tags-column", best)
        self.taken.update(fits)
        return best[0] if best else None

    def missing(self, option: str, named: str) -> str:
        found = ", ".join([repr(cell.strip()[:40]) for cell in self.cells if cell.strip()][:40]) or "none"
        remedy = f"Choose one with {option}, or add a header row if there is none."
        return f"no column is named {named!r}. The columns found are: {found}. {remedy}"

    def _ambiguous(self, option: str, found: list[int]) -> FileError:
        names = " and ".join(repr(self.cells[index].strip()[:40]) for index in found[:5])
        distinct = option and len({self.keys[index] for index in found}) == len(found)
        remedy = f"Choose one with {option}." if distinct else "Give each a header of its own."
        return FileError(self.file, self.line, f"the columns {names} could each be the one to read. {remedy}")

"""What CSV, TSV and XLSX share: rows of cells, with slots as markup, as BIO tags or in a column each."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.data.fitting import trimmed, uncrossed, with_slot_values
from farman.data.formats.columns import NO_COLUMN, Columns, Row, find_columns, key, split_tags
from farman.data.losses import Losses
from farman.data.markup import to_markup
from farman.data.options import ReadOptions
from farman.data.tags import spans_from_tags, word_bounds
from farman.progress import log
from farman.schema import Dataset, Span

HEAD_ROWS = 200

_HEADER = ["text", "intent", "split"]
_WORD_OR_MARK = re.compile(r"[^\s.,;:!?¿¡،؟()\"]+(?:[.,:]\d+)*|\S")


class Mangled(str):
    """A cell that the spreadsheet turned into a date or an error, so that what was typed is gone."""


def read_rows(rows: Iterator[Row], collector: Collector) -> None:
    """`rows` holds no blank row."""
    head = list(islice(rows, HEAD_ROWS))
    options = collector.options
    if collector.several_files and head and head[0][1] in (_HEADER, _HEADER[:2]):
        # A sheet that farman wrote reads beside the user's own, whose columns the options name.
        options = ReadOptions(intent_column=NO_COLUMN if options.intent_column == NO_COLUMN else None)
    columns = find_columns(collector.file, head, options)
    if unread := columns.unread():
        log.info("%s: columns not read: %s.", collector.file, ", ".join(repr(cell[:40]) for cell in unread[:40]))
    header_line, header = columns.header
    width = len(header)
    for line, cells in chain(head, rows):
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        if line <= header_line or (header[columns.text] in cells[columns.text] and _repeats(cells, header)):
            continue
        with collector.at(line):
            if len(cells) > width and "".join(cells[width:]).strip():
                raise RowError(f'{len(cells)} cells under {width} headers. Put "quotes" round a text with a separator.')
            _read_row(cells, columns, collector)


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Whether a row is the header again, as where two files were joined."""
    return list(map(key, cells)) == list(map(key, header))


def _read_row(cells: list[str], columns: Columns, collector: Collector) -> None:
    text = cells[columns.text]
    intent = None if columns.intent is None else cells[columns.intent]
    if isinstance(text, Mangled) or isinstance(intent, Mangled):
        column = columns.text if isinstance(text, Mangled) else columns.intent or 0
        cell = _cell_name(column, collector.line)
        raise RowError(f"cell {cell} holds {cells[column]}, which is not text. Format it as text and type it again.")
    text = text.strip()
    if text and columns.tags is not None and (tags := split_tags(cells[columns.tags])):
        slots = spans_from_tags(_words(text, len(tags)), tags)
    else:
        text, slots = collector.unmark(text)
    for label, column in columns.slots.items():
        if text and (value := cells[column].strip()):
            with collector:  # each cell is reported, and the row is still read
                slots.append(_find(value, label, text, _cell_name(column, collector.line)))
    collector.add(text, intent, slots, None if columns.split is None else cells[columns.split].strip())


def _words(text: str, count: int) -> list[tuple[int, int]]:
    """People tag the words between spaces, or those and each punctuation mark."""
    bounds = word_bounds(text)
    if len(bounds) == count:
        return bounds
    apart = [word.span() for word in _WORD_OR_MARK.finditer(text)]
    return apart if len(apart) == count else bounds


def _find(value: str, label: str, text: str, cell: str) -> Span:
    """The one place of a slot column's value in the text. Whole words come before parts of words."""
    folded, found = _folded(text), []
    spellings = value, unicodedata.normalize("NFC", value), unicodedata.normalize("NFD", value)
    for form in set(map(_folded, spellings)):
        start = -1
        while (start := folded.find(form, start + 1)) >= 0:
            found.append((start, start + len(form)))
    whole = [(a, b) for a, b in found if not (text[a - 1 : a].isalnum() or text[b : b + 1].isalnum())]
    if len(places := whole or found) == 1:
        return Span(*places[0], label)
    if places:
        raise RowError(
            f"cell {cell}: {value[:60]!r} is in the text {len(places)} times. Mark the one as [text](label)."
        )
    raise RowError(f"cell {cell}: {value[:60]!r} is not in the text {text[:60]!r}. Copy it as it is written there.")


def _folded(text: str) -> str:
    """Lower case, at the same offsets: only İ would grow."""
    return text.replace("İ", "i").lower().replace("\xa0", " ")


def _cell_name(column: int, line: int | str) -> str:
    rest, last = divmod(column, 26)
    return f"{_cell_name(rest - 1, '') if rest else ''}{chr(ord('A') + last)}{line}"


def rows_to_write(dataset: Dataset, losses: Losses) -> Iterator[list[str]]:
    """The header, then each row with its slots as markup."""
    has_splits = any(example.split for example in dataset)
    yield _HEADER[: 2 + has_splits]
    fitted = dataset.with_examples(trimmed(uncrossed(example, losses), losses) for example in dataset)
    for example, values in with_slot_values(fitted, losses):
        markup = to_markup(example.text, example.slots, values)
        yield [markup, example.intent or "", example.split or ""][: 2 + has_splits]

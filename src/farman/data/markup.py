"""Inline markup, as Rasa writes it: `avanza [dos metros](distance)`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from farman.data.findings import RowError
from farman.schema import Dataset, Example, Span

_OBJECT = r'\{(?:[^{}"]|"(?:[^"\\]|\\.)*+")*+\}'
_PIECE = re.compile(
    rf"""(?P<slashes>(?<!\\)\\++)(?=[\[\]])
      | (?P<open>\[)
      | \][ \xa0]*+[(（](?P<short>[^()（）\[\]]*+)[)）]
      | \][ \xa0]*+(?P<json>{_OBJECT}|\[\s*+{_OBJECT}(?:\s*+,\s*+{_OBJECT})*+\s*+\])
      | \](?P<unfinished>[({{])?""",
    re.VERBOSE,
)
_TIDY_SLOT = re.compile(r"\[(?!\s)([^\[\]]++)(?<!\s)\]\(([\w./-]++)\)")
_BRACKET = re.compile(r"(?<!\\)(\\*+)([\[\]]|\Z)")
_LABEL_IN_PARENTHESES = re.compile(r"\([\w.\-]++\)")
_PLAIN_LABEL = re.compile(r"[^():（）\[\]]+")
# (words)[label], [words][label], {words}(label), [words(label)], and [label: words] either way round
_MISTYPED = re.compile(r"[)\]]\[\w+\]|\}\(\w+\)|\(\w+\)\]|\[[^\W\d][^\[\]:]*+:[^\[\]/]++\]")
_BESIDE_BRACKET = re.compile(r"(?<=[(\[\]])[\w.]++")
_HOW = r"Write a slot as [text](label), and a bracket that is only text as \[ or \]."

# A stretch that is not copied as it stands, and what it means: other text, None to open a slot, or what closes one.
_Piece = tuple[int, int, str | list[dict[str, Any]] | None]


class Marked(NamedTuple):
    text: str
    slots: list[Span]
    values: list[tuple[Span, str]]  # the canonical value that the markup gives a slot
    groups: int  # how many slots were in a Rasa group, which farman has no place for


def parse_markup(markup: str) -> Marked:
    """Read `[text](label)`, `[text](label:value)`, `[text]{"entity": ...}` and `[text][{...}, {...}]`.

    >>> parse_markup("avanza [dos metros](distance)")[:2]
    ('avanza dos metros', [Span(start=7, end=17, label='distance', role=None)])
    """
    # Most rows hold only tidy `[text](label)`, which one split reads several times as fast.
    pieces = _TIDY_SLOT.split(markup)  # gap, slot, label, gap, ...
    text, slots = pieces[0], []
    for index in range(1, len(pieces), 3):
        slots.append(Span(len(text), len(text) + len(pieces[index]), pieces[index + 1]))
        text += pieces[index] + pieces[index + 2]
    if "[" in text or "]" in text or "\\" in text:
        return _parse_any(markup)
    return Marked(text, slots, [], 0)


def _parse_any(markup: str) -> Marked:
    text, position, groups = "", 0, 0
    slots: list[Span] = []
    values: list[tuple[Span, str]] = []
    starts: list[int] = []
    for start, end, piece in _pieces(markup):
        before, position = markup[position:start], end
        if starts and starts[-1] == len(text) and (not text or text[-1].isspace()):
            before = before.lstrip()  # a stray space inside the bracket
        text += before
        if isinstance(piece, str):
            text += piece
        elif piece is None:
            starts.append(len(text))
        else:
            opened = starts.pop()
            if not markup[end : end + 1].strip():  # a stray space inside the bracket
                text = text[:opened] + text[opened:].rstrip()
            for entity in piece:
                slots.append(Span(opened, len(text), entity.get("entity", ""), entity.get("role")))
                groups += entity.get("group") is not None
                if entity.get("value") is not None:
                    values.append((slots[-1], str(entity["value"])))
    return Marked(text + markup[position:], slots, values, groups)


def _pieces(markup: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    unclosed: list[int] = []
    position = 0
    while match := _PIECE.search(markup, position):
        start, position = match.span()
        kind = match.lastgroup
        if kind == "open":
            unclosed.append(len(pieces))
            pieces.append((start, position, "["))
        elif kind == "slashes":
            # As in a Windows command line, backslashes count only before a bracket.
            pairs, escapes = divmod(position - start, 2)
            pieces.append((start, position + escapes, "\\" * pairs + markup[position : position + escapes]))
            position += escapes
        elif kind is None:
            del unclosed[-1:]
        elif kind == "unfinished" or not unclosed:
            raise RowError(f"broken markup at {markup[max(0, start - 30) : position + 20]!r}. {_HOW}")
        else:
            opening = unclosed.pop()
            pieces[opening] = (*pieces[opening][:2], None)
            pieces.append((start, position, _entities(match[kind], kind)))
    if unclosed and _LABEL_IN_PARENTHESES.search(markup, start := pieces[unclosed[0]][0]):
        raise RowError(f"broken markup at {markup[start : start + 50]!r}: this [ is never closed. {_HOW}")
    return pieces


def _entities(annotation: str, kind: str) -> list[dict[str, Any]]:
    if kind == "short":
        label, _, value = (annotation, "", "") if "::" in annotation else annotation.partition(":")
        return [{"entity": label, "value": value or None}]
    try:
        entities = orjson.loads(annotation if annotation[0] == "[" else f"[{annotation}]")
    except ValueError as error:
        raise RowError(f'{annotation[:60]!r} is not JSON. Write {{"entity": "label"}}, in straight quotes.') from error
    return list(entities)


def mistyped_rows(data: Dataset) -> Iterator[Example]:
    """Rows whose text keeps brackets that were probably meant to mark a slot: by their shape, or by a label in them."""
    bracketed = [row for row in data if "]" in row.text or ")" in row.text]
    labels = {span.label for row in data for span in row.slots} if bracketed else set()
    for row in bracketed:
        if _MISTYPED.search(row.text) or not labels.isdisjoint(_BESIDE_BRACKET.findall(row.text)):
            yield row


def to_markup(text: str, slots: Sequence[Span], values: Mapping[Span, str] | None = None) -> str:
    """Write spans into their text. They may nest, but not cross. Brackets are escaped only where they would mislead.

    >>> to_markup("avanza dos metros", [Span(7, 17, "distance")])
    'avanza [dos metros](distance)'
    """
    plain = _joined(text, slots, values or {}, escape=False)
    if "[" not in text and "]" not in text and "\\" not in text:
        return plain
    with suppress(RowError):
        if (marked := parse_markup(plain)).text == text and set(marked.slots) == set(slots):
            return plain
    return _joined(text, slots, values or {}, escape=True)


def _joined(text: str, slots: Sequence[Span], values: Mapping[Span, str], escape: bool) -> str:
    if not slots and not escape:
        return text
    marks: list[tuple[int, int, int, str]] = []
    for order, span in enumerate(sorted(slots, key=lambda span: (span.start, -span.end))):
        marks.append((span.start, 1, order, "["))
        marks.append((span.end, 0, -order, "]" + _annotation(span, values.get(span))))
    parts, position = [], 0
    for offset, _, _, mark in [*sorted(marks), (len(text), 0, 0, "")]:
        stretch, position = text[position:offset], offset
        parts += [_escaped(stretch, bool(mark)) if escape else stretch, mark]
    return "".join(parts)


def _escaped(stretch: str, before_mark: bool) -> str:
    def escape(match: re.Match[str]) -> str:
        slashes, bracket = match.groups()
        return f"{slashes * 2}\\{bracket}" if bracket else slashes * (1 + before_mark)

    return _BRACKET.sub(escape, stretch)


def _annotation(span: Span, value: str | None) -> str:
    if not span.role and value is None and _PLAIN_LABEL.fullmatch(span.label):
        return f"({span.label})"
    entity = {"entity": span.label, "role": span.role, "value": value}
    return orjson.dumps({key: field for key, field in entity.items() if field}).decode()

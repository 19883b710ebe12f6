"""Parses as a person reads them in a terminal."""

from functools import cache
from typing import TYPE_CHECKING
from zlib import crc32

from farman.schema import Parse, Point, Quantity, Slot

if TYPE_CHECKING:
    from rich.console import Console

_COLOURS = ("cyan", "magenta", "yellow", "blue", "bright_red", "bright_green")
_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160), *range(0xD800, 0xE000))}


def printable(text: str) -> str:
    """Users' text with its terminal escapes and line breaks spelled out."""
    return text.translate(_CONTROLS)


@cache
def console() -> "Console":
    """Stdout. It reads no markup, so that users' text stays text."""
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def show_parse(parse: Parse) -> None:
    """The text with its slots coloured in place, then the intent and one line for each slot."""
    pieces, at = [], 0
    for slot in parse.slots:
        pieces += [(parse.text[at : slot.start], "bold"), (slot.text, f"bold underline {_colour(slot)}")]
        at = slot.end
    lines = [[*pieces, (parse.text[at:], "bold")]]
    if parse.intent:
        lines.append([(f"  {parse.intent}", "green"), (f"  {parse.confidence:.0%}", "dim")])
    elif parse.ranking is not None:
        guess = f"  best guess: {parse.ranking[0].intent} {parse.confidence:.0%}" if parse.ranking else ""
        lines.append([("  not understood", "red"), (guess, "dim")])
    for slot in parse.slots:
        name = f"{slot.label} ({slot.role})" if slot.role else slot.label
        lines.append(
            [(f"  {name}: ", _colour(slot)), (slot.text + _value(slot), ""), (f"  {slot.confidence:.0%}", "dim")]
        )
    if not console().is_terminal:
        print(*(printable("".join(text for text, _ in line)) for line in lines), sep="\n")
        return
    from rich.text import Text

    for line in lines:
        console().print(Text.assemble(*((printable(text), style) for text, style in line)), soft_wrap=True)


def _colour(slot: Slot) -> str:
    return _COLOURS[crc32(slot.label.encode()) % len(_COLOURS)]


def _value(slot: Slot) -> str:
    match slot.value:
        case Quantity(amount, unit):
            return f" = {amount:g} {unit or ''}".rstrip()
        case Point(x, y):
            return f" = ({x:g}, {y:g})"
        case canonical:
            return f" = {canonical}" if canonical != slot.text else ""

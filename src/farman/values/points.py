"""The grammar of points: `(2, -3)`, `x 2 y 3`, `dos y tres`."""

from farman.schema import Point
from farman.text.tokens import Tokens
from farman.values.lexicon import Lexicon
from farman.values.measures import Measures

_MAX_TOKENS = 20
_BRACKETS = {"(": ")", "[": "]"}
_COMMAS = frozenset(",;،؛，、")


def read_point(lexicon: Lexicon, tokens: Tokens, expected: bool = False) -> Point | None:
    """The point that all of `tokens` spell, if they split into two coordinates in only one way.

    Two numbers side by side are a point only with brackets, axis names or a comma, or where a point is `expected`.
    """
    keys = tokens.keys
    if not 0 < len(keys) <= _MAX_TOKENS:
        return None
    if _BRACKETS.get(keys[0]) == keys[-1]:
        return read_point(lexicon, _part(tokens, 1, len(keys) - 1), expected=True)
    if len(keys) == 1:
        return read_point(lexicon, _split_at_comma(tokens), expected) if expected and keys[0].count(",") == 1 else None
    whole = Measures(lexicon, tokens)
    at_commas: set[Point] = set()
    elsewhere: set[Point] = set()
    for cut in range(1, len(keys)):
        if not (first := _coordinate(lexicon, _part(tokens, 0, cut))):
            continue
        comma = not _COMMAS.isdisjoint(whole.gap(cut))
        if not comma and (fraction := whole.added_fraction(cut)) and fraction[1] == len(keys):
            continue  # `dos y medio` is one number
        for start in {cut, lexicon.pair_joiners.skip(keys, cut)}:
            second = _coordinate(lexicon, _part(tokens, start, len(keys)))
            # In `2 - 3` the dash may be a sign, a range or a pause.
            if not second or "-" in whole.gap(start):
                continue
            axes = first[0] + second[0]
            if axes in ("xy", "yx") or (not axes and (expected or comma)):
                point = Point(second[1], first[1]) if axes == "yx" else Point(first[1], second[1])
                (at_commas if comma else elsewhere).add(point)
    readings = at_commas or elsewhere
    return readings.pop() if len(readings) == 1 else None


def marked_point(grammar: Measures, at: int) -> tuple[Point, int] | None:
    """The point in brackets, or as `x ... y ...`, that starts at a token of a sentence, and where it ends."""
    lexicon, keys = grammar.lexicon, grammar.keys

    def number_after(axis_end: int) -> int | None:
        found = grammar.quantity(lexicon.axis_links.skip(keys, axis_end))
        return found[1] if found else None

    ends: list[int | None] = []
    if closing := _BRACKETS.get(keys[at]):
        window = range(at + 1, min(at + _MAX_TOKENS, len(keys)))
        bracket = next((index for index in window if keys[index] in (keys[at], closing)), at)
        ends = [bracket + 1] if keys[bracket] == closing else []
    elif (x := lexicon.x_axis.match(keys, at)) and (x_end := number_after(x[1])):
        # In `x veinte y tres`, the first number has swallowed the second axis.
        starts = range(lexicon.pair_joiners.skip(keys, x_end), at, -1)
        ends = [number_after(y[1]) for start in starts if (y := lexicon.y_axis.match(keys, start))]
    for end in filter(None, ends):
        if point := read_point(lexicon, _part(grammar.tokens, at, end)):
            return point, end
    return None


def _part(tokens: Tokens, start: int, end: int) -> Tokens:
    return Tokens(tokens.text, tokens.keys[start:end], tokens.starts[start:end], tokens.ends[start:end])


def _coordinate(lexicon: Lexicon, tokens: Tokens) -> tuple[str, float] | None:
    """The axis, if it is named, and the metres in `3`, `3 m`, `x = 3` or `3 en x`."""
    keys, grammar = tokens.keys, Measures(lexicon, tokens)
    axis, start = _axis(lexicon, keys, 0)
    start = lexicon.axis_links.skip(keys, start) if axis else 0
    found = grammar.quantity(start)
    if not found or found[0].unit not in (None, "m") or "-" in grammar.gap(start):
        return None
    end = found[1]
    if not axis and (link := lexicon.axis_links.skip(keys, end)) > end:
        axis, end = _axis(lexicon, keys, link)
        if not axis:
            return None
    return (axis, found[0].amount) if end == len(keys) else None


def _axis(lexicon: Lexicon, keys: list[str], at: int) -> tuple[str, int]:
    for name, words in ("x", lexicon.x_axis), ("y", lexicon.y_axis):
        if found := words.match(keys, at):
            return name, found[1]
    return "", at


def _split_at_comma(tokens: Tokens) -> Tokens:
    """`2,3` is one token, since it may be a decimal."""
    key = tokens.keys[0]
    comma = key.index(",")
    return Tokens(key, key.split(","), [0, comma + 1], [comma, len(key)])

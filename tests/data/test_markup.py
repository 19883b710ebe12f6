import pytest

from farman import FarmanError, Span
from farman.data.markup import parse_markup, to_markup
from farman.data.tags import spans_from_tags, word_bounds


@pytest.mark.parametrize(
    ("markup", "text", "slots"),
    [
        ("ve [dos m](d) ya", "ve dos m ya", [Span(3, 8, "d")]),
        ("ve [ dos m ](d) ya", "ve dos m ya", [Span(3, 8, "d")]),
        ("ve [dos m] (d) ya", "ve dos m ya", [Span(3, 8, "d")]),
        ("去[北京]（city）", "去北京", [Span(1, 3, "city")]),
        ("e[Soweto](place)", "eSoweto", [Span(1, 7, "place")]),
        ("[a](x)[b](x)", "ab", [Span(0, 1, "x"), Span(1, 2, "x")]),
        ("[(2, -3)](point)", "(2, -3)", [Span(0, 7, "point")]),
        ('[LA]{"entity": "city", "role": "to"}', "LA", [Span(0, 2, "city", "to")]),
        ('[LA][{"entity": "city"}, {"entity": "team"}]', "LA", [Span(0, 2, "city"), Span(0, 2, "team")]),
        ("[[big](size) pizza](order)", "big pizza", [Span(0, 3, "size"), Span(0, 9, "order")]),
        ("[LA](Place::To)", "LA", [Span(0, 2, "Place::To")]),
        ("[laughs] go :[", "[laughs] go :[", []),
        (r"\[a\](b) C:\new \\host", r"[a](b) C:\new \\host", []),
    ],
)
def test_markup_gives_text_and_slots(markup, text, slots):
    assert parse_markup(markup)[:2] == (text, slots)


@pytest.mark.parametrize("markup", ["ve [dos(d)", "ve dos](d)", "ve [dos](d", "[a]{entity: x}", '[a]{"entity": "x"'])
def test_broken_markup_is_never_taken_for_text(markup):
    with pytest.raises(FarmanError):
        parse_markup(markup)


def test_brackets_are_escaped_only_where_they_would_mislead():
    assert to_markup("[laughs] go", [Span(9, 11, "x")]) == "[laughs] [go](x)"
    assert to_markup("[a](b)", []) == r"\[a\](b)"


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("B-x I-x O", [(0, 3)]),
        ("B-x B-x I-x", [(0, 1), (2, 5)]),
        ("O I-x I-x", [(2, 5)]),
        ("B-x L-x U-x", [(0, 3), (4, 5)]),
        ("S-x B-x E-x", [(0, 1), (2, 5)]),
    ],
)
def test_tags_make_spans(tags, spans):
    assert spans_from_tags(word_bounds("a b c"), tags.split()) == [Span(*span, "x") for span in spans]

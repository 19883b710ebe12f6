import json
import logging
from contextlib import suppress
from logging.handlers import BufferingHandler

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import farman
from farman import Dataset, Example, FarmanError, Span
from farman.data.markup import _parse_any, parse_markup, to_markup
from farman.data.writing import FORMATS

EXAMPLES = 60
AWKWARD = [
    *"abñگ字😀 ,;|\t\n\r\"'\\[](){}:#=+-@_<>&\x00\x1c\x85\u200c\u2028\ufeff",
    "](x)",
    "_x000D_",
    " <=> ",
    ":O",
    "nlu:",
]
texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=12).map("".join).filter(str.strip)
names = st.sampled_from(["go", "a b", "no", "7", "_", "=x", "a:b", "P::To", "(x)", "#y", "a,b", "ایست", "intent", "O"])


@st.composite
def examples(draw, texts=texts, overlapping=True):
    text = draw(texts)
    letters = [index for index, character in enumerate(text) if not character.isspace()]
    edges = draw(st.lists(st.sampled_from(letters), max_size=6, unique=not overlapping))
    edges = edges if overlapping else sorted(edges)
    pairs = {(min(pair), max(pair) + 1) for pair in zip(edges[::2], edges[1::2], strict=False)}
    roles = st.sampled_from([None, None, None, "to"] if overlapping else [None])
    return Example(text, draw(names), tuple(Span(*pair, draw(names), draw(roles)) for pair in sorted(pairs)))


def round_trip(rows, folder, format):
    """The rows as they read back, and the writer's warnings."""
    logging.getLogger("farman").addHandler(handler := BufferingHandler(100))
    try:
        farman.write(rows, folder / format, format)
    finally:
        logging.getLogger("farman").removeHandler(handler)
    return sorted(farman.read(folder / format), key=repr), handler.buffer


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=EXAMPLES)
@given(st.lists(examples(), min_size=1, max_size=2))
def test_a_round_trip_keeps_each_row_or_says_what_it_cannot(tmp_path, format, rows):
    back, warnings = round_trip(rows, tmp_path, format)
    assert len(back) == len(rows)
    assert back == sorted(rows, key=repr) or (warnings and format != "jsonl")


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "seq"])
@settings(max_examples=EXAMPLES)
@given(
    st.lists(
        examples(st.text("ab ñ😀,;\"'[]()\\#=-:", min_size=1).map(str.strip).filter(bool), False),
        min_size=1,
        max_size=3,
    )
)
def test_one_line_texts_with_slots_apart_always_survive(tmp_path, format, rows):
    assert round_trip(rows, tmp_path, format)[0] == sorted(rows, key=repr)


@given(examples(overlapping=False))
def test_markup_reads_back_the_same_by_either_path(row):
    markup = to_markup(row.text, row.slots)
    assert parse_markup(markup)[:2] == _parse_any(markup)[:2] == (row.text, list(row.slots))


def reads_or_refuses(path):
    with suppress(FarmanError):
        dataset = farman.read(path)
        assert isinstance(dataset, Dataset)
        assert all(0 <= span.start < span.end <= len(row.text) for row in dataset for span in row.slots)


@settings(max_examples=EXAMPLES)
@given(st.binary(), st.sampled_from([b"", b"PK\x03\x04", b"\xff\xfe", b"{", b"text,intent\n", b"nlu:\n"]))
def test_any_bytes_give_a_dataset_or_a_farman_error(saved, content, start):
    reads_or_refuses(saved(start + content))


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "seq"])
def test_a_damaged_file_gives_a_dataset_or_a_farman_error(saved, tmp_path, format):
    rows = [Example("to LA now", "go", (Span(3, 5, "city", "to"),)), Example("stop", "stop")]
    farman.write(Dataset(rows, {"": {"LA": "L"}}, {"city": ["Lima"]}), tmp_path / "whole", format)
    whole = (tmp_path / "whole").read_bytes()

    @settings(max_examples=EXAMPLES)
    @given(st.integers(0, len(whole)), st.integers(0, 9), texts.map(str.encode) | st.binary(max_size=3))
    def damage(at, cut, inserted):
        reads_or_refuses(saved(whole[:at] + inserted + whole[at + cut :]))

    damage()


def with_each_value_replaced(value, odd):
    yield odd
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for changed in with_each_value_replaced(value[key], odd):
            yield value | {key: changed} if isinstance(value, dict) else [*value[:key], changed, *value[key + 1 :]]


SLOT = {"start": 0, "end": 1, "label": "x", "entity": "x", "role": "r", "value": "v"}
LUIS_SLOT = {"entity": "x", "startPos": 0, "endPos": 0, "role": "r", "children": []}
LISTS = {"entity_synonyms": [{"value": "v", "synonyms": ["s"]}], "lookup_tables": [{"name": "x", "elements": ["e"]}]}


@pytest.mark.parametrize(
    "document",
    [
        {"text": "a", "intent": "b", "split": "dev", "slots": [SLOT]},
        {"utt": "a", "annot_utt": "[x : a]", "intent": "b", "partition": "dev", "locale": "es"},
        {"rasa_nlu_data": {"common_examples": [{"text": "a", "intent": "b", "entities": [SLOT]}], **LISTS}},
        {
            "utterances": [{"text": "a", "intent": "b", "entities": [LUIS_SLOT]}],
            "phraselists": [{"name": "x", "words": "a"}],
        },
        {
            "intents": {"b": {"utterances": [{"data": [{"text": "a", "entity": "e", "slot_name": "x"}]}]}},
            "entities": {"e": {"data": [{"value": "v", "synonyms": ["s"]}]}},
        },
    ],
)
def test_json_of_the_wrong_shape_gives_a_dataset_or_a_farman_error(saved, document):
    assert len(farman.read(saved(document))) == 1
    for odd in [None, -1, 1.5, True, "", "\ud800", [], [[]], {"a": {}}]:
        for changed in with_each_value_replaced(document, odd):
            reads_or_refuses(saved(json.dumps(changed)))

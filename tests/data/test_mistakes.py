"""The slips that people make: the wrong kind of file, or the wrong brackets."""

import pytest

import farman
from farman.data.checks import findings
from farman.data.reading import read_lines


def test_a_model_is_not_data(travel_parser, tmp_path, refusal):
    travel_parser.save(tmp_path / "travel.farman")
    assert "a trained model, not data" in refusal(tmp_path / "travel.farman")


def test_plain_sentences_are_not_data(saved, refusal):
    assert "no header or labels were found: it starts with 'ışığı aç'" in refusal(saved("ışığı aç\nmüzik çal\n"))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".yml"])
def test_labelled_data_gives_its_bare_sentences(travel, tmp_path, suffix):
    farman.write(travel, path := tmp_path / f"rows{suffix}")
    assert sorted(read_lines(path)) == sorted(row.text for row in travel)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("lines.txt", "aç, lütfen\n\n çal \n", {}),
        ("lines.csv", "aç, lütfen\nçal\n", {}),
        ("lines.csv", 'id,text\n1,"aç, lütfen"\n2,çal\n', {}),
        ("lines.csv", "cümle;niyet\naç, lütfen;\nçal;play\n", {"text_column": "cümle", "intent_column": "niyet"}),
    ],
)
def test_unlabelled_sentences_read_from_lines_or_a_sheet(saved, name, content, options):
    assert read_lines(saved(content, name), **options) == ["aç, lütfen", "çal"]


def test_a_luis_list_that_no_example_marks_is_reported(saved, caplog):
    lists = [{"name": name, "subLists": [{"canonicalForm": "Ana", "list": []}]} for name in ("who", "unmarked")]
    row = {"text": "call Ana", "intent": "call", "entities": [{"entity": "who", "startPos": 5, "endPos": 7}]}
    farman.read(saved({"utterances": [row], "closedLists": lists}))
    assert "1 list or regex slot that `parse` will not give" in caplog.text


SLIPS = ["(hall)[place]", "[hall][place]", "{hall}(place)", "[hall(place)]", "[place : hall]", "[hall]room", "a(room)"]
ASIDES = ["[laughs]", "(please)", "[10:30]", "(2, 3)", "[http://a.b]", "room (big)"]


@pytest.mark.parametrize("typed", SLIPS + ASIDES)
def test_mistyped_markup_is_pointed_out(saved, caplog, typed):
    data = farman.read(saved(f'text,intent\nlight the [attic](room),on\n"light {typed} now",on\n'))
    lines = [finding.line for finding in findings(data) if finding.kind == "mistyped_markup"]
    assert (lines, "[words](label)" in caplog.text) == (([3], True) if typed in SLIPS else ([], False))

import pytest

import farman
from farman import Example, FarmanError

TAXIS = [f"order a taxi cab for {word} people" for word in ("two", "three", "four", "five", "six")]
ALARMS = [f"set an alarm clock at {word}" for word in ("noon", "dawn", "dusk", "midnight")]


def test_picks_are_uncertain_and_unlike_one_another(parser, rows):
    picks = farman.suggest(parser, [*(row.text for row in rows), *TAXIS, *ALARMS, "qqzzv xkw"], 2)
    assert sorted(pick.text.split()[0] for pick in picks) == ["order", "set"]


def test_repeated_blank_overlong_and_labelled_lines_are_not_picked(parser):
    texts = ["Stop it!", "stop it", "", "…", "a " * 3000, "go on", "known words"]
    picks = farman.suggest(parser, texts, labelled=[Example("Known, words", "x")])
    assert sorted(pick.text.lower().strip("!") for pick in picks) == ["go on", "stop it"]


def test_a_slots_only_model_suggests_too(rows):
    picks = farman.suggest(farman.train(rows, task="slots"), [*TAXIS, *ALARMS], 3)
    assert [pick.intent for pick in picks] == [None] * 3


@pytest.mark.parametrize(("texts", "count"), [("lines.txt", 5), (TAXIS, 0), (TAXIS, 2001)])
def test_bad_requests_are_refused(parser, texts, count):
    with pytest.raises(FarmanError):
        farman.suggest(parser, texts, count)


@pytest.mark.parametrize("name", ["next.xlsx", "next.csv"])
def test_the_sheet_holds_the_guesses_and_reads_back(cli, model_file, tmp_path, name):
    (tmp_path / "lines.txt").write_text("book a flight to Lima\r\n\r\n=1+1 [sic]\r\n", encoding="utf-8-sig")
    assert cli("suggest", model_file, tmp_path / "lines.txt", "-n", 5, "-o", tmp_path / name).status == 0
    picks = {row.text: row for row in farman.read(tmp_path / name)}
    assert picks.keys() == {"book a flight to Lima", "=1+1 [sic]"}
    assert picks["book a flight to Lima"] == Example("book a flight to Lima", "travel", (farman.Span(17, 21, "city"),))


def test_corrections_are_not_overwritten(cli, model_file, data_file, tmp_path):
    (tmp_path / "lines.txt").write_text("order a taxi\n")
    before = data_file.read_bytes()
    result = cli("suggest", model_file, tmp_path / "lines.txt", "-o", data_file)
    assert (result.status, data_file.read_bytes()) == (2, before)
    assert cli("suggest", model_file, tmp_path / "lines.txt", "-o", data_file, "--force").status == 0
    assert len(farman.read(data_file)) == 1

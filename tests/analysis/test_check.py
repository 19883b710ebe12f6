import json
from dataclasses import replace
from random import Random

import farman
from farman import Example


def test_clean_data_has_nothing_to_fix(cli, data_file):
    result = cli("check", data_file)
    assert result.status == 0
    assert "54 rows read: 0 errors, 0 findings, 0 suspects." in result.out


def test_one_run_lists_every_fault_with_its_line(cli, data_file):
    with data_file.open("a", encoding="utf-8") as file:
        file.write("fly to [Lima](city,travel\nfly to [](city),travel\n")
        file.write("book a flight to [Oslo](city),music\nput on [Lima](City),[red]\n")
    result = cli("check", data_file, "--json")
    review = json.loads(result.out)
    assert result.status == 2
    assert [error["line"] for error in review["errors"]] == [56, 57]
    assert (review["suspects"][0]["line"], review["suspects"][0]["likelier"]) == (58, "travel")
    kinds = {finding["kind"] for finding in review["findings"] if finding["line"] == 59}
    assert kinds == {"conflicting_labels", "similar_names", "few_examples"}
    assert review["intents"] == {"music": 19, "travel": 18, "weather": 18, "[red]": 1}

    shown = cli("check", data_file).out
    assert all(f"{data_file}:{line}: " in shown for line in (56, 57, 58, 59))
    assert json.loads(cli("check", data_file, "--json", "--suspects", 0).out)["suspects"] == []


def test_overlap_between_a_file_and_rows(data_file, rows):
    review = farman.check(data_file, [replace(rows[0], file="test.csv", line=2)], suspects=0)
    assert [(finding.kind, finding.place) for finding in review.findings] == [("shared_rows", "test.csv:2")]


def test_data_too_small_to_cross_validate_is_still_checked():
    review = farman.check([Example("go", "forward"), Example("Go!", "stop"), Example("!", None)])
    assert "conflicting_intents" in {finding.kind for finding in review.findings}
    assert review.suspects == []


def test_a_missing_file_is_an_error(cli, tmp_path):
    result = cli("check", tmp_path / "absent.csv")
    assert result.status == 2
    assert "absent.csv" in result.err


def test_most_flipped_intents_are_the_top_suspects(public_data):
    rows, random = farman.read(public_data / "snips" / "dev").examples, Random(0)
    intents = sorted({row.intent for row in rows})
    flipped = random.sample(rows, len(rows) // 20)
    for row in flipped:
        row.intent = random.choice([intent for intent in intents if intent != row.intent])
    suspects = farman.check(rows, suspects=len(flipped)).suspects
    assert sum(suspect.example in flipped for suspect in suspects) >= 0.8 * len(flipped)

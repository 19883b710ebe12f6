import os
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

import farman
from farman import Example, FarmanError, Span
from farman.training.folds import assign_folds, block_folds
from farman.training.linear.marginals import marginals


def slot_texts(parser, text):
    return [slot.text for slot in parser.parse(text).slots]


def test_marginals_agree_with_enumeration():
    random = np.random.default_rng(0)
    scores, transitions = random.normal(size=(4, 1, 4)), np.exp(random.normal(size=(5, 5)))
    tags, steps = np.zeros((4, 4)), np.zeros((5, 5))
    for path in product([0, 1, 3], repeat=4):
        moves = list(pairwise([-1, *path, -1]))
        odds = np.exp(scores[range(4), 0, path].sum()) * np.prod([transitions[move] for move in moves])
        tags[range(4), path] += odds
        np.add.at(steps, tuple(zip(*moves, strict=True)), odds)
    probabilities, expected = marginals(scores, np.array([[1.0, 1, 0, 1]]), transitions)
    assert probabilities[:, 0] == pytest.approx(tags / tags[0].sum())
    assert expected == pytest.approx(steps / tags[0].sum())


def test_one_seed_gives_one_file_under_any_hash_seed(travel, tmp_path):
    farman.write(farman.Dataset(travel), tmp_path / "rows.jsonl")

    def model(hash_seed, seed):
        command = [sys.executable, "-m", "farman", "train", "rows.jsonl", "-o", "m.farman", "--seed", seed]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": hash_seed}, check=True)
        return (tmp_path / "m.farman").read_bytes()

    assert model("1", "0") == model("2", "0") != model("1", "1")


def test_intents_alone(travel):
    parser = farman.train([replace(row, slots=()) for row in travel])
    assert (parser.parse("will it rain in Rome").intent, parser.labels) == ("weather", [])


def test_slots_alone(travel):
    parser = farman.train([replace(row, intent=None) for row in travel])
    assert list(parser.parse("book a flight to Lima").to_dict()) == ["text", "slots"]
    assert slot_texts(parser, "book a flight to Lima") == ["Lima"]


def test_an_intent_with_one_example(travel):
    assert farman.train([*travel, Example("good morning", "greet")]).parse("good morning").intent == "greet"


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_smallest_data(marked, count):
    rows = marked(["call: call [Ana](name)", "greet: hello", "bye: see you"])[:count]
    parser = farman.train(rows)
    assert [parser.parse(row.text).intent for row in rows] == [row.intent for row in rows]
    assert slot_texts(parser, "call Ana") == ["Ana"]
    assert parser.parse("xqzj").intent is None


def test_no_rows_is_an_error():
    with pytest.raises(FarmanError, match="no rows"):
        farman.train([Example("?!", "greet")])


def test_out_of_scope_examples_are_used(travel, marked):
    outside = marked([f"out_of_scope: book a {thing} to read" for thing in ("novel", "poem", "comic", "story")])
    parser = farman.train(travel + outside)
    assert parser.parse("book a tale to read").intent is None
    assert parser.parse("book a tale to read", threshold=0).intent == "out_of_scope"


def test_slots_inside_words(marked):
    places = ["Soweto", "Durban", "Kapa", "Goli", "Mlazi", "Pitoli", "Tembisa"]
    frames = ["go: ngiya e[{}](place)", "go: ngisuka e[{}](place) namuhla", "rain: liyana yini kwa[{}](place)"]
    parser = farman.train(marked([frame.format(place) for place in places for frame in frames]))
    assert slot_texts(parser, "ngiya ePolokwane") == ["Polokwane"]
    assert slot_texts(parser, "LIYANA YINI KWAMASHU") == ["MASHU"]


def test_a_slot_keeps_a_full_stop_where_the_data_does(marked):
    parser = farman.train(marked([f"wake: wake me at [{hour} a.m.](time) please" for hour in range(1, 9)]))
    assert slot_texts(parser, "wake me at 11 a.m. please") == ["11 a.m."]


def test_a_script_without_spaces_needs_no_segmenter(marked):
    cities = ["北京", "上海", "广州", "深圳", "南京"]
    parser = farman.train(
        marked(
            [frame.format(city) for city in cities for frame in ("go: 我要去[{}](city)玩", "rain: [{}](city)下雨吗")]
        )
    )
    assert (parser.parse("我要去杭州玩").intent, slot_texts(parser, "我要去杭州玩")) == ("go", ["杭州"])


def test_of_nested_slots_the_longer_is_kept(caplog):
    row = Example("go to new york city", "go", (Span(10, 14, "state"), Span(6, 19, "city")), file="a.csv", line=7)
    parser = farman.train([row])
    assert [slot.label for slot in parser.parse(row.text).slots] == ["city"]
    assert "a.csv:7" in caplog.text
    assert farman.evaluate(parser, [row]).slot_f1 == pytest.approx(2 / 3)


def test_duplicates_share_a_fold(travel):
    folds = assign_folds(travel + [replace(row, text=row.text.upper() + "!") for row in travel], 4)
    assert folds[: len(travel)] == folds[len(travel) :]
    assert block_folds([(text, "go") for text in "aabcdefa"], 3) == [0, 0, 0, 1, 1, 2, 2, 0]


def test_real_data_trains_to_a_useful_and_calibrated_model(public_data):
    parser = farman.train(farman.read(public_data / "massive-10/fa-IR.jsonl"))
    scores = farman.evaluate(parser, farman.read(public_data / "massive/fa-IR.jsonl"), split="dev")
    assert scores.exact_match > 0.45
    assert scores.ece < 0.05


@pytest.mark.parametrize("data", ["rows.csv", 7, [("text", "intent")]])
def test_what_is_not_data_is_named(data):
    with pytest.raises(FarmanError, match=r"farman\.read"):
        farman.train(data)

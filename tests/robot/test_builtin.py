import csv

import pytest

import farman
from farman.robot.build import train_builtin
from farman.robot.builtin import CORPORA, LANGUAGES, MODELS
from farman.robot.limits import Limits

SLOTS = ["angle", "coordinate", "distance", "time", "turn", "velocity"]


def corpus(code, split):
    return farman.read(CORPORA / code / f"{split}.csv").examples


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_model_is_not_stale(code):
    """What goes into training must be the same exactly. What comes out need only be close: floats vary by machine."""
    shipped, fresh = farman.load(f"robot-{code}"), train_builtin(code)
    remedy = "run `make models`"
    assert shipped.language == fresh.language, remedy
    for key in "data_hash", "model", "recipe", "seed", "examples":
        assert shipped.info[key] == fresh.info[key], remedy
    texts = [example.text for example in corpus(code, "test")]
    pairs = list(zip(shipped.parse_batch(texts), fresh.parse_batch(texts), strict=True))
    assert sum(abs(old.confidence - new.confidence) for old, new in pairs) / len(pairs) < 0.02, remedy
    same = [
        old.intent == new.intent and [slot.text for slot in old.slots] == [slot.text for slot in new.slots]
        for old, new in pairs
    ]
    assert sum(same) >= 0.9 * len(same), remedy


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_model_is_small_and_reads_its_test_sentences(code):
    parser = farman.load(f"robot-{code}")
    assert MODELS[f"robot-{code}"].stat().st_size < 1_000_000
    assert parser.labels == SLOTS
    assert farman.evaluate(parser, corpus(code, "test")).intent_accuracy >= 0.8
    *commands, refused = (farman.plan(parser, text) for text in parser.info["examples"])
    assert [plan.refused for plan in commands] == [None] * len(commands)
    assert refused.refused


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_training_sentence_plans_as_it_is_labelled(code):
    parser = farman.load(f"robot-{code}")
    actions = {"forward": ("move", "goto"), "backward": ("move",), "turn": ("turn",)}
    for example in corpus(code, "train"):
        plan = farman.plan(parser, example.text, Limits(max_step_m=20))
        if example.intent in actions:
            assert [step.action in actions[example.intent] for step in plan.steps] == [True], plan
            assert (getattr(plan.steps[0], "distance_m", 0) < 0) == (example.intent == "backward"), plan
        else:
            assert not plan.moves, plan


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_corpus_is_large_and_its_splits_are_apart(code):
    train, test = ({example.text for example in corpus(code, split)} for split in ("train", "test"))
    assert len(train) >= 400
    assert not train & test


@pytest.mark.parametrize("split", ["train", "test"])
def test_spanish_and_nahuatl_are_parallel(split):
    assert [row.intent for row in corpus("es", split)] == [row.intent for row in corpus("nah", split)]


def test_each_nahuatl_word_has_a_source():
    tokenize = farman.load("robot-nah").tokenize
    with (CORPORA / "nah" / "words.csv").open(encoding="utf-8-sig") as file:
        listed = {key for row in csv.DictReader(file) if row["source"] for key in tokenize(row["word"]).keys}
    used = {key for split in ("train", "test") for row in corpus("nah", split) for key in tokenize(row.text).keys}
    assert {key for key in used if key.isalpha()} - listed == set()


def test_an_unknown_name_lists_the_built_in_ones():
    with pytest.raises(farman.FarmanError, match=r"robot-de: no such model.*robot-es"):
        farman.load("robot-de")

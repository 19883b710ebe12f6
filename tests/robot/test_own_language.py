"""A user's own language file and corpus drive a robot, with no code."""

import math

import pytest

import farman
from farman.data.markup import parse_markup
from farman.robot.builtin import CORPORA
from farman.robot.steps import Move, Stop, Turn

GERMAN = """
[units.names]
m = ["meter"]
deg = ["grad"]

[robot]
negations = ["nicht", "nie"]
left = ["links"]
right = ["rechts"]
joiners = ["und", "dann"]
"""
FRAMES = {
    "forward": ["fahre [{n} meter](distance) vorwärts", "bitte [{n} meter](distance) geradeaus", "fahre vorwärts"],
    "backward": ["fahre [{n} meter](distance) zurück", "bitte [{n} meter](distance) rückwärts", "fahre zurück"],
    "turn": ["drehe dich nach [{side}](turn)", "bitte drehe [{n}0 grad](angle) nach [{side}](turn)"],
    "stop": ["halt", "bitte anhalten", "bleib stehen", "hör auf rückwärts zu fahren"],
}


def rows():
    for intent, frames in FRAMES.items():
        for frame in frames:
            for n, side in enumerate(["links", "rechts"] * 3, 1):
                marked = parse_markup(frame.format(n=n, side=side))
                yield farman.Example(marked.text, intent, tuple(marked.slots))


def train(folder, language):
    path = folder / "de.toml"
    path.write_text(language, encoding="utf-8")
    return farman.train(list(rows()), language=path)


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("german")
    train(folder, GERMAN).save(folder / "de.farman")
    return farman.load(folder / "de.farman")


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("fahre 2 meter vorwärts und dann drehe dich nach rechts", [Move(2, 0.2), Turn(-math.pi / 2)]),
        ("bitte fahre 3 meter zurück und halt", [Move(-3, 0.2), Stop()]),
        ("fahre 2 meter rückwärts", [Move(-2, 0.2)]),
        ("bleib stehen", [Stop()]),
    ],
)
def test_verbs_and_fillers_come_from_the_corpus(german, text, steps):
    plan = farman.plan(german, text)
    assert (plan.steps, plan.refused) == (steps, None)


@pytest.mark.parametrize(
    "text",
    ["fahre nicht vorwärts", "fahre zwei meter vorwärts", "drehe dich nach rchts", "vorwärts zurück", "bitte"],
)
def test_it_is_as_safe(german, text):
    assert not farman.plan(german, text).moves


def test_a_word_added_to_a_bundled_corpus_is_understood(tmp_path):
    path = tmp_path / "train.csv"
    added = "chispa trota [dos metros](distance),forward\nchispa alto,stop\ntrota [un metro](distance),forward\n"
    path.write_bytes((CORPORA / "es" / "train.csv").read_bytes() + added.encode())
    parser = farman.train(farman.read(path), language="es")
    assert farman.plan(parser, "Chispa, trota tres metros").steps == [Move(3, 0.2)]
    assert farman.plan(parser, "Chispa, retrocede un metro").steps == [Move(-1, 0.2)]


@pytest.mark.parametrize(
    ("language", "named"),
    [
        ("[robot]\nleft = ['links']", "no negation words"),
        ("[robot]\nnegation = ['nicht']", "has 'negation'"),
        ("[robot]\nnegations = 'nicht'", "must be a list"),
    ],
)
def test_a_language_that_cannot_drive_is_refused(tmp_path, language, named):
    with pytest.raises(farman.FarmanError, match=named):
        farman.plan(train(tmp_path, language), "halt")


def test_a_model_without_the_robot_labels_is_refused():
    parser = farman.train([row for row in rows() if row.intent != "stop"], language="es")
    with pytest.raises(farman.FarmanError, match="lacks the intents stop"):
        farman.plan(parser, "halt")
    with pytest.raises(farman.FarmanError, match="none of the slots"):
        farman.plan(farman.train(list(rows()), language="es", task="intent"), "halt")

import logging
from dataclasses import replace
from random import Random

import pytest

import farman
from farman import Example, FarmanError
from farman.training import fallback, held_out
from farman.training.neural import trainer
from farman.training.transfer import SCENARIOS


@pytest.fixture
def stages(monkeypatch):
    """For each stage that training would run, the texts of one epoch."""
    seen = []

    def fit(self, stages):
        seen.extend([row.tokens.text for row in stage.draw(Random(0))] for stage in stages)

    monkeypatch.setattr(trainer.Trainer, "fit", fit)
    return seen


@pytest.fixture(scope="module")
def teacher(train, spanish, english):
    return train(spanish, "accurate", source=english, fallback=False, keep_weights=True, epochs=6)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_scenario_trains_on_its_rows_in_its_order(scenario, train, spanish, english, stages):
    parser = train(spanish, "bigru", source=english, scenario=scenario, held_out=0)
    texts = {"target": {row.text for row in spanish}, "source": {row.text for row in english}}
    texts["mixed"] = texts["target"] | texts["source"]
    assert list(map(set, stages)) == [texts[side] for side in scenario.split("-then-")]
    assert "wait" in parser.intents


def test_held_out_rows_are_not_trained_on(train, spanish, stages):
    parser = train(spanish, "bigru")
    assert len(stages[0]) == len(spanish) - parser.info["held_out"]["rows"] == 43


def test_target_labels_and_shots(train, spanish, english, stages):
    parser = train(spanish, "bigru", source=english, labels="target", shots=2, held_out=0)
    assert (parser.intents, parser.labels) == (["backward", "forward", "turn"], ["angle", "distance", "turn"])
    assert len(set(stages[0]) & {row.text for row in spanish}) == 6
    assert not any("seconds" in text for text in stages[0])


def test_one_sided_and_nearly_equal_names_are_pointed_out(spanish, english, caplog):
    caplog.set_level(logging.INFO, "farman")
    source = [replace(row, intent=row.intent.replace("turn", "Turn")) for row in english]
    farman.train(spanish, source=source, model="fast")
    assert "Intents only in the source (2): Turn, wait" in caplog.text
    assert "Slot labels only in the source (1): time" in caplog.text
    assert "The target's 'turn' and the source's 'Turn'" in caplog.text


def test_the_source_teaches_an_intent_that_the_target_lacks(teacher):
    parse = teacher.parse("wait for ten seconds")
    assert (parse.intent, [slot.label for slot in parse.slots]) == ("wait", ["time"])


def test_training_goes_on_from_kept_weights_with_new_labels(teacher, english, tmp_path):
    teacher.save(tmp_path / "first")
    rows = [Example("alto", "abort"), Example("para ya", "abort")]
    settings = {"epochs": 1, "learning_rate": 1e-9, "head_learning_rate": 1e-9, "fallback": False}
    parser = farman.train(rows, from_model=tmp_path / "first", language="es", **settings)
    assert parser.intents == ["abort", *teacher.intents]
    assert parser.info["model"] == "accurate"
    assert farman.evaluate(parser, english).exact_match == farman.evaluate(teacher, english).exact_match > 0.8


def test_accurate_keeps_fast_where_the_network_loses(train, spanish, spanish_test, english):
    parser = train(spanish, "accurate", source=english, max_updates=1, learning_rate=1e-9, head_learning_rate=1e-9)
    assert [row["fast_share"] for row in parser.info["contest"].values()] == [1, 1]
    assert parser.model.intent_scorer.kind == parser.model.slot_scorer.kind == "linear"
    assert farman.evaluate(parser, spanish_test).exact_match == 1


def test_accurate_keeps_the_network_where_it_wins(teacher, spanish, english, tmp_path):
    settings = {"epochs": 1, "learning_rate": 1e-9, "head_learning_rate": 1e-9}
    farman.train(spanish, from_model=teacher, dev=english, **settings).save(tmp_path / "model")
    parser = farman.load(tmp_path / "model")
    assert [row["fast_share"] for row in parser.info["contest"].values()] == [0, 0]
    assert parser.parse("pause ten seconds").intent == "wait"


def test_a_student_learns_what_only_its_teacher_knew(teacher, spanish, english):
    lines = [row.text for row in english] + ["", "xqzj wvvk", spanish[0].text, "a" * 6000]
    student = farman.train(spanish, teacher=teacher, unlabelled=lines)
    assert student.model.intent_scorer.kind == "linear"
    assert student.info["source_rows"] <= len(english)
    assert student.info["held_out"]["rows"] == len(spanish)
    assert farman.evaluate(student, english).exact_match > 0.8


def test_unlabelled_alone_trains_the_teacher_too(train, spanish, spanish_test):
    student = train(spanish, "bigru", unlabelled=[row.text for row in spanish_test], epochs=4)
    assert (student.info["model"], student.info["teacher"]) == ("fast", "bigru")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario": "mixed"}, "needs source rows"),
        ({"scenario": "both"}, "no scenario 'both'"),
        ({"labels": "source"}, "union or target"),
        ({"shots": 0}, "1 or more"),
        ({"source": []}, "--source has no rows"),
        ({"vectors": "words.vec"}, "for the neural models"),
        ({"model": "fast", "scenario": "source-then-target"}, "for the neural models"),
        ({"encoder": "mbert"}, "no setting 'encoder'"),
        ({"preprocess": True}, "for the papers' models"),
        ({"unlabelled": "lines.txt"}, "list of sentences"),
        ({"unlabelled": [" "]}, "no sentences to label"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message, spanish):
    with pytest.raises(FarmanError, match=message):
        farman.train(spanish, **options)


def test_a_side_without_intents_is_not_dropped_in_silence(spanish, english):
    slots_only = [replace(row, intent=None) for row in spanish]
    with pytest.raises(FarmanError, match="The target has no intents"):
        farman.train(slots_only, source=english, model="fast")
    assert "time" in farman.train(slots_only, source=english, model="fast", task="slots").labels


@pytest.mark.parametrize(
    ("intents", "slots", "shares"),
    [
        ((6, 0), (6, 0), [0, 0]),
        ((3, 0), (3, 0), [0.3, 0.3]),
        ((2, 2), (6, 0), [0.3, 0.3]),
        ((0, 2), (9, 0), [1, 0.3]),
        ((3, 2), (3, 2), [0.3, 0.3]),
        ((3, 2), (2, 2), [0.6, 0.6]),
        ((0, 5), (3, 2), [1, 0.6]),
        ((0, 5), (2, 3), [1, 1]),
        ((0, 0), (0, 0), [1, 1]),
    ],
)
def test_the_network_gets_as_much_say_as_the_evidence_earns(intents, slots, shares, spanish):
    """`intents` and `slots` are how many rows only the network gets right, and how many only `fast` does."""
    right = held_out.outcomes(farman.train(spanish).model, list(spanish))

    def outcomes(side):
        wrong_intents, wrong_slots = (range(side * 10, side * 10 + counts[side]) for counts in (intents, slots))
        return [
            one._replace(
                found_intent="other" if at in wrong_intents else one.gold_intent,
                found_spans=frozenset() if at in wrong_slots else one.gold_spans,
            )
            for at, one in enumerate(right)
        ]

    results = fallback.contest(lambda _: outcomes(1), outcomes(0), ["intent_accuracy", "slot_f1"])
    assert [row["fast_share"] for row in results.values()] == shares


@pytest.mark.parametrize("shares", [(1, 0), (0, 1), (0.3, 0.6), (1, 0.3)])
def test_any_mix_of_the_two_is_saved_and_parses(shares, train, spanish, spanish_test, tmp_path, monkeypatch):
    results = {part: {"fast_share": share} for part, share in zip(["intent_accuracy", "slot_f1"], shares, strict=True)}
    monkeypatch.setattr(fallback, "contest", lambda *_: results)
    trained = train(spanish, "bilstm-crf", epochs=8, fallback=True)
    trained.save(tmp_path / "model")
    parser, texts = farman.load(tmp_path / "model"), [row.text for row in spanish_test]
    kinds = [parser.model.intent_scorer.kind, parser.model.slot_scorer.kind]
    assert kinds == ["linear" if share == 1 else "onnx" for share in shares]
    assert parser.parse_batch(texts) == list(map(trained.parse, texts))
    assert farman.evaluate(parser, spanish_test).exact_match > 0.8
    assert parser.parse("xqzj wvvk").intent is None


def test_an_earlier_model_must_fit(teacher, spanish):
    with pytest.raises(FarmanError, match="--keep-weights"):
        farman.train(spanish, from_model=farman.train(spanish))
    with pytest.raises(FarmanError, match="cannot change"):
        farman.train(spanish, from_model=teacher, encoder="mbert")
    with pytest.raises(FarmanError, match="knows none of the data's intents"):
        farman.train([Example("alto", "abort")], teacher=teacher, unlabelled=["para"])


def test_the_command_line_from_source_to_student(cli, spanish, english, encoder, tmp_path):
    farman.write(spanish, target := tmp_path / "es.jsonl")
    farman.write(english, source := tmp_path / "en.jsonl")
    (lines := tmp_path / "lines.txt").write_text("avanza 7 metros\ngira 45 grados a la derecha\n")
    first, second = tmp_path / "en.farman", tmp_path / "es.farman"
    quick = ["--epochs", 2, "--set", "head-learning-rate=1e-2"]

    ran = cli("train", "--source", source, "-o", first, "--encoder", encoder, "--keep-weights", *quick)
    assert (ran.status, ran.out[:16]) == (0, "Trained accurate")
    assert "uncalibrated" in ran.out
    assert not farman.load(first).model.calibration.calibrated

    ran = cli("train", target, "--from", first, "-o", second, *quick)
    assert "Held-out intent accuracy: neural" in ran.out
    assert "Held-out slot F1: neural" in ran.out

    ran = cli("train", target, "--teacher", second, "--unlabelled", lines, "-o", tmp_path / "student.farman")
    assert "The teacher labelled 2 of 2 lines" in ran.err
    assert not list(tmp_path.glob("*.checkpoint"))

    for mistake in (["--set", "seed=1"], ["--set", "epochs"], ["--teacher", second, "-o", second], ["-o", lines]):
        assert cli("train", target, "-o", first, *mistake).status == 2
    assert lines.read_text().startswith("avanza")
    assert cli("train", target, "-o", first).status == 0

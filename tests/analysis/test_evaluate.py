import json
from dataclasses import replace

import pytest

import farman
from farman import Example, FarmanError, Span
from farman.analysis import folds


def test_json_holds_the_scores_of_the_python_call(cli, parser, rows, model_file, data_file):
    result = cli("evaluate", model_file, data_file, "--json", "--noise", 0.5)
    assert json.loads(result.out) == farman.evaluate(parser, rows, noise=0.5).to_dict()
    clean = json.loads(cli("evaluate", model_file, data_file, "--json").out)
    assert clean["intent_accuracy"] == clean["slot_f1"] == clean["exact_match"] == 1
    assert clean["slots"]["city"]["support"] == len(rows)


def test_tables_show_names_as_text(cli, model_file, tmp_path):
    farman.write([Example("play music", "[bold]:smile:[/x]")], tmp_path / "odd.jsonl")
    result = cli("evaluate", model_file, tmp_path / "odd.jsonl")
    assert result.status == 0
    assert "[bold]:smile:[/x]" in result.out
    assert "The default threshold withholds 0 of 1 wrong answer (0.0%)." in result.out


def test_scores_ignore_abstention_and_count_its_cost(parser):
    text = "zzqx wvvk"
    assert parser.parse(text).intent is None
    guess = parser.parse(text, threshold=0).intent
    scores = farman.evaluate(parser, [Example(text, guess), Example(text, "other"), Example("play music", "music")])
    assert scores.intent_accuracy == pytest.approx(2 / 3)
    assert vars(scores.abstention) == {"right": 2, "right_given_up": 1, "wrong": 1, "wrong_withheld": 1}


def test_only_the_chosen_split_is_scored(parser, rows):
    data = [replace(row, split="dev" if index < 5 else "train") for index, row in enumerate(rows)]
    assert farman.evaluate(parser, data, split="dev").rows == 5
    with pytest.raises(FarmanError, match=r"no 'test' rows.*dev, train"):
        farman.evaluate(parser, data)


@pytest.mark.parametrize(("task", "measured"), [("intent", "intent_accuracy"), ("slots", "slot_f1")])
def test_a_model_of_one_task_is_scored_on_that_task(rows, task, measured, tmp_path):
    scores = farman.evaluate(farman.train(rows, task=task), rows, report=tmp_path / "report.html")
    assert scores.exact_match == getattr(scores, measured) == 1
    assert scores.measured().keys() & {"intent_accuracy", "slot_f1"} == {measured}


def test_a_model_that_saw_no_slot_misses_the_gold_ones(rows):
    bare = [replace(row, slots=()) for row in rows]
    parser = farman.train(bare)
    assert farman.evaluate(parser, bare).exact_match == 1
    assert farman.evaluate(parser, rows).exact_match == 0
    with pytest.raises(FarmanError, match="only intents"):
        farman.evaluate(parser, [Example("Lima", None, (Span(0, 4, "city"),))])


def test_a_path_in_place_of_a_parser_names_the_remedy(model_file, rows):
    with pytest.raises(FarmanError, match=r"farman\.load"):
        farman.evaluate(model_file, rows)


def test_an_overlong_row_is_named(parser):
    with pytest.raises(FarmanError, match=r"long\.csv:7"):
        farman.evaluate(parser, [Example("a" * 5001, "music", file="long.csv", line=7)])


def test_folds_score_each_row_once_by_a_model_that_never_saw_it(rows, monkeypatch):
    data = [*rows, *(replace(row, text=row.text.upper()) for row in rows[:9])]
    seen = []
    monkeypatch.setattr(folds, "train", lambda part, **options: seen.append(part) or farman.train(part, **options))
    scores = farman.cross_validate(data, 3, copies=1)

    scored = [outcome.example.text for outcome in scores.outcomes]
    assert sorted(scored) == sorted(row.text for row in data)
    for part in seen:
        held_out, scored = scored[: len(data) - len(part)], scored[len(data) - len(part) :]
        assert not set(map(str.lower, held_out)) & {row.text.lower() for row in part}
    assert len(seen) == 3
    assert scores.intent_accuracy > 0.9


def test_folds_from_the_command_line(cli, data_file, rows):
    assert json.loads(cli("evaluate", "--folds", 2, data_file, "--json").out)["rows"] == len(rows)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("DATA", "--folds 5"),
        ("--folds 1 DATA", "from 2"),
        ("--folds 3 MODEL DATA", "only data"),
        ("MODEL DATA --language es", "only with --folds"),
        ("MODEL DATA --noise 30", "from 0 to 1"),
        ("MODEL DATA --report DATA", ".html"),
    ],
)
def test_mistakes_name_the_remedy(cli, model_file, data_file, arguments, message):
    result = cli("evaluate", *({"MODEL": model_file, "DATA": data_file}.get(word, word) for word in arguments.split()))
    assert (result.status, result.out) == (2, "")
    assert message in result.err

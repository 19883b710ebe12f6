import json
import os
import subprocess
import sys

import pytest

import farman


@pytest.fixture
def model(travel_parser, tmp_path):
    travel_parser.save(tmp_path / "travel.farman")
    return tmp_path / "travel.farman"


def objects(output):
    return [json.loads(line) for line in output.split("\n")[:-1]]


def test_train_ends_with_its_held_out_scores(cli, travel, tmp_path):
    farman.write(farman.Dataset(travel), tmp_path / "rows.csv")
    result = cli("train", tmp_path / "rows.csv", "-o", tmp_path / "new/m.farman", "--language", "en")
    assert result.status == 0
    assert "Held-out intent accuracy" in result.out
    assert result.out.splitlines()[-1].count(" of ") == 3
    assert farman.load(tmp_path / "new/m.farman").language.code == "en"


def test_parse_shows_the_intent_slots_and_values(cli, model):
    lines = cli("parse", model, "walk 2 km with me", "xqzj").out.splitlines()
    assert lines[1].startswith("  walk")
    assert lines[2].startswith("  distance: 2 km = 2000 m")
    assert lines[4].startswith("  not understood")


def test_users_text_stays_text_in_a_terminal(cli, model):
    assert cli("parse", model, "[bold]x\x1b[2J").out.startswith("[bold]x\\x1b[2J\n")


def test_stdin_gives_one_object_a_line(cli, model):
    result = cli("parse", model, "--json", stdin="\ufeffwill it rain in Oslo\r\n\na\u2028b\nadd salt to my list")
    assert [row["text"] for row in objects(result.out)] == [
        "will it rain in Oslo",
        "",
        "a\u2028b",
        "add salt to my list",
    ]
    assert [row["intent"] for row in objects(result.out)] == ["weather", None, None, "buy"]


@pytest.mark.parametrize(("line", "cause"), [(b"a" * 300_000, "5,000"), (b"caf\xe9", "UTF-8")], ids=["long", "latin"])
def test_a_refused_line_does_not_stop_the_rest(cli, model, line, cause):
    result = cli("parse", model, "--json", stdin=b"fly to Lima\n" + line + b"\nfly to Oslo\n")
    first, refused, last = objects(result.out)
    assert (result.status, first["intent"], refused["intent"], last["intent"]) == (2, "fly", None, "fly")
    assert cause in refused["error"]
    assert "stdin:2" in result.err


def test_a_line_is_answered_before_the_next_arrives(model):
    command = [sys.executable, "-m", "farman", "parse", model, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"fly to Lima\n")
        assert json.loads(process.stdout.readline())["intent"] == "fly"


@pytest.mark.parametrize("arguments", [("parse", "absent.farman", "hi"), ("train", "absent.csv", "-o", "m.farman")])
def test_a_mistake_exits_2_with_one_message(cli, arguments):
    result = cli(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert "absent" in result.err


def test_help_lists_every_command(cli):
    result = cli("--help")
    assert result.status == 0
    assert all(name in result.out for name in ("train", "parse", "evaluate", "drive", "serve"))


def test_output_is_utf8_in_any_locale(model):
    command = [sys.executable, "-m", "farman", "parse", model, "ışık"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert output.decode().startswith("ışık")

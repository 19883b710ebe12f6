import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest


def trips(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_json(cli):
    text = "retrocede medio metro y gira a la derecha"
    (trip,) = trips(cli("drive", "robot-es", text, "--json"))
    assert (trip["text"], trip["refused"]) == (text, None)
    assert trip["steps"] == [
        {"action": "move", "distance_m": -0.5, "speed_m_s": 0.2},
        {"action": "turn", "angle_rad": -1.5708},
    ]
    assert trip["pose"] == {"x_m": -0.5, "y_m": 0.0, "yaw_rad": -1.5708}


def test_stdin_keeps_the_pose_and_answers_every_line(cli):
    lines = "\ufeffgira a la izquierda\r\n\r\nno avances\r\navanza dos metros"
    answers = trips(cli("drive", "robot-es", "--json", stdin=lines))
    assert [bool(trip["refused"]) for trip in answers] == [False, True, True, False]
    assert answers[-1]["pose"] == {"x_m": 0.0, "y_m": 2.0, "yaw_rad": 1.5708}


@pytest.mark.parametrize(
    ("line", "cause"),
    [("avanza 1½ metros".encode("cp1252"), "UTF-8"), (b"avanza un metro" + b" " * 6000 + b"no", "5,000")],
    ids=["undecodable", "long"],
)
def test_a_line_that_cannot_be_read_is_an_error_and_the_rest_still_run(cli, line, cause):
    result = cli("drive", "robot-es", "--json", stdin=line + b"\navanza dos metros")
    unread, driven = map(json.loads, result.out.splitlines())
    assert result.status == 2
    assert "stdin:1" in result.err
    assert cause in unread["error"]
    assert unread["refused"]
    assert unread["steps"] == []
    assert "error" not in driven
    assert driven["pose"]["x_m"] == 2


def test_coordinates_count_from_the_start_and_limits_from_the_robot(cli):
    there, too_far, home = trips(cli("drive", "robot-es", "ve a (6, 0)", "ve a (-6, 0)", "ve a (0, 0)", "--json"))
    assert there["pose"] == too_far["pose"] == {"x_m": 6.0, "y_m": 0.0, "yaw_rad": 0.0}
    assert "12 m" in too_far["refused"]
    assert (home["pose"]["x_m"], home["pose"]["y_m"]) == (0, 0)


def test_a_limits_file(cli, tmp_path):
    (tmp_path / "limits.toml").write_text("max_step_m = 1\nspeed_m_s = 0.1")
    commands = "avanza un metro", "avanza dos metros"
    near, far = trips(cli("drive", "robot-es", *commands, "--json", "--limits", tmp_path / "limits.toml"))
    assert near["steps"][0]["speed_m_s"] == 0.1
    assert far["refused"]


def test_text_output_lists_steps_defaults_and_refusals(cli):
    out = cli("drive", "robot-en", "go forward 2 m and turn right", "[red]\x1b[2J fly").out
    for expected in "1. forward 2 m", "2. turn right 90°", "assumed:", "x 2.00 m, y 0.00 m", "refused:", "[red]":
        assert expected in out
    assert "\x1b" not in out


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_prompt_keeps_the_pose():
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"avanza un metro\navanza dos metros\n\x04")
    command = [sys.executable, "-m", "farman", "drive", "robot-es"]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert result.stderr.count("> ") == 3
    assert "x 3.00 m" in result.stdout


def test_a_plot_numbers_its_steps(cli, tmp_path):
    cli("drive", "robot-es", "avanza dos metros y gira", "no avances", "ve a (0, 3)", "--plot", tmp_path / "path.svg")
    texts = {node.text for node in ElementTree.parse(tmp_path / "path.svg").findall(".//{*}text")}
    assert {"1", "2", "3", "1. forward 2 m at 0.2 m/s", "2. turn left 90°", "3. go to (0, 3)"} <= texts


def test_a_robot_that_stayed_still_is_plotted_too(cli, tmp_path):
    assert cli("drive", "robot-es", "no avances", "--plot", tmp_path / "path.PNG").status == 0
    assert (tmp_path / "path.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--plot", "path.gif"], ".png"),
        (["--limits", "missing.toml"], "missing.toml"),
        (["a" * 5001], "5,000"),
        (["--open-loop"], "--ros"),
        (["--ros", "ws://", "--odom", "my odom"], "topic's name"),
        (["--ros", "ws://", "--cmd-vel-type", "Pose"], "TwistStamped"),
    ],
)
def test_a_wrong_option_fails_before_anything_moves(cli, options, remedy):
    result = cli("drive", "robot-es", "avanza", *options)
    assert (result.status, result.out) == (2, "")
    assert remedy in result.err

import math

import pytest

from farman import FarmanError
from farman.robot.limits import Limits
from farman.robot.steps import Goto, Move, Pose, Stop, Turn


def test_a_file_sets_some_limits(tmp_path):
    path = tmp_path / "limits.toml"
    path.write_text("max_step_m = 2\r\nspeed_m_s = 0.1\r\n", encoding="utf-8-sig")
    assert Limits.read(path) == Limits(max_step_m=2, speed_m_s=0.1)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("max_step = 2", "'max_step' is not a limit"),
        ("max_step_m = '2'", "max_step_m must be a number"),
        ("max_step_m = true", "max_step_m must be a number"),
        ("max_step_m = nan", "max_step_m must be a number"),
        ("speed_m_s = 0", "speed_m_s must be a number"),
        ("max_speed_m_s = 0.1", "is above max_speed_m_s"),
        ("slow_factor = 2", "slow_factor must be at most 1"),
        ("max_step_m: 2", "TOML"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, named):
    path = tmp_path / "limits.toml"
    path.write_text(content)
    with pytest.raises(FarmanError, match=f"limits.toml: .*{named}"):
        Limits.read(path)


def test_a_goto_turns_the_shorter_way():
    turn, move = Limits().motions(Goto(1, -1), Pose(1, 0, math.pi))
    assert (turn.angle_rad, move) == (pytest.approx(math.pi / 2), Move(1, 0.2))
    assert Limits().motions(Goto(1, 0), Pose(1, 0, 2)) == []


def test_a_limit_itself_is_allowed():
    assert Limits().breach([Move(10, 1), Turn(math.radians(720)), Move(-10, 1), Stop()], Pose()) is None


def test_a_goto_is_measured_from_where_earlier_steps_end():
    assert Limits().breach([Move(5, 1), Goto(12, 0)], Pose()) is None
    assert "a step of 11 m" in Limits().breach([Turn(math.pi), Move(5, 1), Goto(6, 0)], Pose())

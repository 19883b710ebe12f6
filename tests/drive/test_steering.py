import math
from collections import deque
from itertools import pairwise

import pytest

from farman.errors import FarmanError
from farman.robot.limits import Limits, pose_after
from farman.robot.ros import TICK_S
from farman.robot.simulator import Simulator
from farman.robot.steering import ACCELERATION_M_S2, ACCELERATION_RAD_S2, Steering
from farman.robot.steps import Move, Pose, Turn

START = Pose(1, 2, 3)
MOTIONS = [Move(2, 0.2), Move(-3, 1), Move(0.02, 1), Turn(math.pi / 2), Turn(-math.pi), Turn(4 * math.pi, 1.5)]


def steer(motion, grip=1.0, pull=0.0, late_ticks=0):
    """Drive a base that slips, pulls to one side and reports late. Gives its last pose and what it was sent."""
    base = Simulator()
    base.pose = START
    steering = Steering(motion, START, Limits())
    seen = deque([START], late_ticks + 1)
    sent = [(0, 0)]
    while velocity := steering.velocity(seen[0], TICK_S):
        sent.append(velocity)
        base.roll(grip * velocity[0], grip * velocity[1] + pull * velocity[0], TICK_S)
        seen.append(base.pose)
    return base.pose, sent


def test_the_simulator_follows_an_arc():
    base = Simulator()
    base.roll(1, 1, math.pi / 2)
    assert tuple(base.pose) == pytest.approx((1, 1, math.pi / 2))


@pytest.mark.parametrize("motion", MOTIONS)
@pytest.mark.parametrize("faults", [{}, {"grip": 0.7, "pull": 0.05}, {"late_ticks": 3}])
def test_it_arrives(motion, faults):
    (x, y, yaw), _ = steer(motion, **faults)
    goal = pose_after(motion, START)
    assert math.dist((x, y), goal[:2]) < 0.02
    assert abs(math.remainder(yaw - goal.yaw_rad, math.tau)) < 0.02


@pytest.mark.parametrize("motion", MOTIONS)
def test_speed_is_ramped_at_both_ends_and_never_passes_the_plans(motion):
    _, sent = steer(motion)
    for before, after in pairwise([*sent, (0, 0)]):
        assert abs(after[0] - before[0]) <= ACCELERATION_M_S2 * TICK_S + 1e-9
        assert abs(after[1] - before[1]) <= ACCELERATION_RAD_S2 * TICK_S + 1e-9
    assert max(abs(linear) for linear, _ in sent) <= getattr(motion, "speed_m_s", 0)
    assert max(abs(angular) for _, angular in sent) <= (getattr(motion, "speed_rad_s", None) or 0.5)


def test_whole_turns_are_counted():
    _, sent = steer(Turn(-4 * math.pi))
    assert sum(angular for _, angular in sent) * TICK_S == pytest.approx(-4 * math.pi, abs=0.02)


@pytest.mark.parametrize("grip", [0, -1, 0.05], ids=["blocked", "wired backwards", "slipping"])
@pytest.mark.parametrize("motion", [Move(2, 0.2), Turn(1)])
def test_it_gives_up_on_a_base_that_does_not_follow(motion, grip):
    with pytest.raises(FarmanError, match="not getting to its goal"):
        steer(motion, grip)

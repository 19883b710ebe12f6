import time
from threading import Event

import pytest

import farman
from farman.robot.driver import Driver
from farman.robot.planner import Planner
from farman.robot.simulator import Simulator


@pytest.fixture(scope="module")
def planner():
    return Planner(farman.load("robot-es"))


class SlowStarter(Simulator):
    """Its first motion lasts until all has been said."""

    def __init__(self):
        super().__init__()
        self.moving, self.all_said = Event(), Event()

    def hears(self, first, *later):
        yield first
        assert self.moving.wait(30)
        yield from later
        self.all_said.set()

    def perform(self, motion, start, halted):
        self.moving.set()
        while not self.all_said.is_set() and not halted():
            time.sleep(0.005)
        return not halted() and super().perform(motion, start, halted)


def follow(planner, *utterances):
    robot = SlowStarter()
    return list(Driver(planner, robot).follow(robot.hears(*utterances)))


@pytest.mark.parametrize("word", ["para", "no, no", "cuidado", "", "x" * 5001, "avanza cien metros"], ids=range(6))
def test_a_stop_or_any_refusal_halts_the_plan_and_those_that_wait(planner, word):
    running, waiting, _, after = follow(planner, "avanza un metro y gira", "retrocede", word, "avanza dos metros")
    assert running.interrupted
    assert len(running.track) == 1
    assert waiting.plan.refused
    assert not waiting.plan.moves
    assert tuple(after.pose) == (2, 0, 0)


def test_a_command_waits_its_turn_and_a_stop_inside_it_halts_nothing(planner):
    first, second = follow(planner, "avanza un metro", "avanza dos metros y para")
    assert not first.interrupted
    assert [step.action for step, _ in second.track] == ["move", "stop"]
    assert tuple(second.pose) == (3, 0, 0)


def test_limits_hold_from_where_a_waiting_goto_will_start(planner):
    _, second = follow(planner, "retrocede ocho metros", "ve a (8, 0)")
    assert "16 m" in second.plan.refused


def test_input_that_fails_halts_the_plan(planner):
    robot = SlowStarter()

    def failing():
        yield "avanza un metro"
        robot.moving.wait(30)
        raise OSError("the terminal is gone")

    trips = Driver(planner, robot).follow(failing())
    assert next(trips).interrupted
    with pytest.raises(OSError, match="gone"):
        next(trips)

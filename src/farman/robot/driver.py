"""Carrying out utterances one after another, on a simulated robot or a real one."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from queue import SimpleQueue
from threading import Thread
from typing import Any, Protocol

from farman.errors import FarmanError
from farman.robot.limits import pose_after
from farman.robot.planner import Planner
from farman.robot.simulator import Simulator
from farman.robot.steps import Move, Plan, Pose, Step, Stop, Turn


class Robot(Protocol):
    @property
    def pose(self) -> Pose: ...

    def perform(self, motion: Move | Turn, start: Pose, halted: Callable[[], bool]) -> bool:
        """Carry out a motion that was planned from `start`, and end at rest. False if `halted()` cut it short."""

    def stop(self) -> None: ...


@dataclass(slots=True)
class Trip:
    """What came of one utterance. `track` holds each step that was begun, with the pose in which it ended."""

    plan: Plan
    start: Pose
    track: list[tuple[Step, Pose]]
    interrupted: bool = False

    @property
    def pose(self) -> Pose:
        return self.track[-1][1] if self.track else self.start

    def to_dict(self) -> dict[str, Any]:
        fields = self.plan.to_dict() | {"pose": self.pose.to_dict()}
        return fields | {"interrupted": True} if self.interrupted else fields


class Driver:
    """Plans each utterance from where the robot stands, and runs it. `announce` sees each plan before it runs."""

    def __init__(
        self, planner: Planner, robot: Robot | None = None, announce: Callable[[Plan], None] = lambda plan: None
    ) -> None:
        self._planner = planner
        self._robot = robot or Simulator()
        self._announce = announce

    def drive(self, text: str) -> Trip:
        return self._run(self._plan(text), halted=lambda: False)

    def follow(self, utterances: Iterable[str]) -> Iterator[Trip]:
        """Drive while listening. A stop or a refusal halts the plan that runs, and drops those that wait."""
        heard: SimpleQueue[tuple[int, Plan] | Exception | None] = SimpleQueue()
        last_halt = -1.0

        def listen() -> None:
            nonlocal last_halt
            try:
                for number, text in enumerate(utterances):
                    plan = self._plan(text)
                    if not plan.moves or isinstance(plan.steps[0], Stop):
                        last_halt = number
                    heard.put((number, plan))
                heard.put(None)
            except Exception as error:  # a robot that can no longer hear a stop must not go on
                last_halt = math.inf
                heard.put(error)

        def halted() -> bool:
            return last_halt > number

        Thread(target=listen, daemon=True).start()
        while item := heard.get():
            if isinstance(item, Exception):
                raise item
            number, plan = item
            if plan.moves and halted():
                plan = replace(plan, steps=[], assumed=[], refused="a stop or a refusal came before it could start")
            elif plan.moves:
                plan = self._plan(plan.text)  # the limits must hold from where the robot is by now
            yield self._run(plan, halted)

    def _plan(self, text: str) -> Plan:
        try:
            return self._planner.plan(text, self._robot.pose)
        except FarmanError as error:
            return Plan(text, refused=str(error))

    def _run(self, plan: Plan, halted: Callable[[], bool]) -> Trip:
        self._announce(plan)
        trip = Trip(plan, self._robot.pose, [])
        # Each motion aims from where the last should have ended, so that small errors do not add up.
        planned = trip.start
        for step in plan.steps:
            if isinstance(step, Stop):
                self._robot.stop()
            for motion in self._planner.limits.motions(step, planned):
                if not self._robot.perform(motion, planned, halted):
                    trip.interrupted = True
                    break
                planned = pose_after(motion, planned)
            trip.track.append((step, self._robot.pose))
            if trip.interrupted:
                break
        return trip

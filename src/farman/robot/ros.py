"""A ROS 2 base behind rosbridge: velocities go out on `cmd_vel`, and poses come back on `odom`."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from time import monotonic, sleep
from typing import Self

from farman.errors import FarmanError
from farman.robot.limits import Limits
from farman.robot.rosbridge import Bridge, Message
from farman.robot.simulator import Simulator
from farman.robot.steering import Steering, relative_to
from farman.robot.steps import Move, Pose, Turn

TICK_S = 0.05
STALE_S = 0.5
FIRST_ODOMETRY_S = 3.0
VELOCITY_TYPES = ("Twist", "TwistStamped")

_ZEROS = 3  # a best-effort subscriber may miss one
_DISCOVERY_S = 0.5  # until subscribers find a new publisher, its messages are lost
_TOPIC = re.compile(r"(/[A-Za-z_][A-Za-z0-9_]*)+")


class RosRobot:
    """Connects on `with`, and however the block ends, leaves the robot with a velocity of zero.

    With `open_loop` it reads no odometry, and its pose is reckoned from the velocities that it sent.
    """

    def __init__(
        self,
        url: str,
        limits: Limits | None = None,
        *,
        cmd_vel: str = "/cmd_vel",
        odom: str = "/odom",
        cmd_vel_type: str | None = None,
        open_loop: bool = False,
    ) -> None:
        if cmd_vel_type not in (None, *VELOCITY_TYPES):
            raise FarmanError(f"{cmd_vel_type!r} is no type of velocity message. Use Twist or TwistStamped.")
        self._url = url
        self._limits = limits or Limits()
        self._cmd_vel, self._odom = _topic_name(cmd_vel), _topic_name(odom)
        self._type = cmd_vel_type
        self._reckoning = Simulator() if open_loop else None
        self._origin: Pose | None = None
        self._odometry = Pose(), -math.inf  # the last pose, and when it came
        self._heard = Event()
        self._clock_ahead_s: float | None = None  # the robot's clock, less ours

    def __enter__(self) -> Self:
        self._bridge = Bridge(self._url)
        try:
            self._type = self._type or self._ask_type()
            if not self._reckoning:
                self._await_odometry()
            if self._type == "TwistStamped" and self._clock_ahead_s is None:
                self._ask_time()
            self._advertise()
        except BaseException:
            self._bridge.close()
            raise
        if self._reckoning:
            sleep(_DISCOVERY_S)
        return self

    def __exit__(self, *_: object) -> None:
        if self._bridge.lost:
            with suppress(FarmanError):  # one try at a new connection, only to send the stop
                self._bridge = Bridge(self._url)
                self._advertise()
                sleep(_DISCOVERY_S)
        try:
            self.stop()
        finally:
            self._bridge.close()

    @property
    def pose(self) -> Pose:
        return self._reckoning.pose if self._reckoning else self._odometry[0]

    def perform(self, motion: Move | Turn, start: Pose, halted: Callable[[], bool]) -> bool:
        if self._reckoning and self._type == "TwistStamped":
            self._ask_time()  # a simulator's clock drifts from ours
        steering = Steering(motion, start, self._limits)
        seconds, last = TICK_S, monotonic()
        try:
            while not halted():
                self._check_link()
                if not (velocity := steering.velocity(self.pose, seconds)):
                    return True
                self._send(*velocity)
                sleep(TICK_S)
                seconds = monotonic() - last
                last += seconds
                if self._reckoning:
                    self._reckoning.roll(*velocity, seconds)
            return False
        finally:
            self.stop()

    def stop(self) -> None:
        for _ in range(_ZEROS):
            self._send(0.0, 0.0)
            sleep(TICK_S)

    def _advertise(self) -> None:
        self._publish = self._bridge.advertise(self._cmd_vel, f"geometry_msgs/msg/{self._type}")

    def _send(self, linear: float, angular: float) -> None:
        message: Message = {"linear": {"x": linear, "y": 0.0, "z": 0.0}, "angular": {"x": 0.0, "y": 0.0, "z": angular}}
        if self._type == "TwistStamped":
            sec, nanosec = divmod(int((monotonic() + (self._clock_ahead_s or 0)) * 1e9), 10**9)
            message = {"header": {"stamp": {"sec": sec, "nanosec": nanosec}, "frame_id": "base_link"}, "twist": message}
        self._publish(message)

    def _check_link(self) -> None:
        if self._bridge.lost:
            raise FarmanError(f"{self._url}: the connection was lost. Check that the robot has stopped.")
        if not self._reckoning and monotonic() - self._odometry[1] > STALE_S:
            raise FarmanError(
                f"The odometry on {self._odom} is stale (none for {STALE_S:g} s), so the robot was told to stop. "
                "Check the base and the network."
            )

    def _ask_type(self) -> str:
        answer = self._bridge.ask("/rosapi/topic_type", topic=self._cmd_vel)
        if answer is None:
            raise FarmanError(
                f"{self._url}: rosapi does not say which type {self._cmd_vel} has. "
                "Start rosapi beside the bridge, or give --cmd-vel-type."
            )
        name = str(answer.get("type") or "")
        if not name:
            raise FarmanError(f"No node uses {self._cmd_vel}. Start the base, or name its topic with --cmd-vel.")
        if (short := name.rpartition("/")[2]) not in VELOCITY_TYPES:
            raise FarmanError(f"{self._cmd_vel} carries {name!r}, not velocities. Name another topic with --cmd-vel.")
        return short

    def _ask_time(self) -> None:
        try:
            self._clock_ahead_s = _seconds((self._bridge.ask("/rosapi/get_time") or {})["time"]) - monotonic()
        except (KeyError, TypeError):
            raise FarmanError(
                f"{self._url}: TwistStamped needs the robot's time, and rosapi does not give it. Start rosapi."
            ) from None

    def _await_odometry(self) -> None:
        self._bridge.subscribe(self._odom, "nav_msgs/msg/Odometry", self._receive)
        if not self._heard.wait(FIRST_ODOMETRY_S):
            raise FarmanError(
                f"No odometry came on {self._odom}. Name its topic with --odom, or drive without it with --open-loop."
            )

    def _receive(self, message: Message) -> None:
        """A message that holds no pose is passed over, and so counts towards staleness."""
        try:
            position, orientation = (message["pose"]["pose"][part] for part in ("position", "orientation"))
            x, y, z, w = (orientation[part] for part in "xyzw")
            seen = Pose(position["x"], position["y"], math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z))
            if not all(map(math.isfinite, seen)):
                return
        except (KeyError, TypeError):
            return
        self._origin = self._origin or seen
        self._odometry = relative_to(self._origin, seen), monotonic()
        # The base stamps odometry with the clock by which it judges commands, also where that is a simulator's.
        with suppress(KeyError, TypeError):
            if stamp := _seconds(message["header"]["stamp"]):
                self._clock_ahead_s = stamp - monotonic()
        self._heard.set()


def _seconds(stamp: Message) -> float:
    return stamp["sec"] + stamp["nanosec"] / 1e9


def _topic_name(name: str) -> str:
    absolute = "/" + name.removeprefix("/")
    if not _TOPIC.fullmatch(absolute):
        raise FarmanError(f"{name!r} is not a topic's name. Write one such as /cmd_vel or /robot1/odom.")
    return absolute

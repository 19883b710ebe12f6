"""The velocities that carry out one motion, tick by tick, from where the robot finds itself."""

import math

from farman.errors import FarmanError
from farman.robot.limits import Limits
from farman.robot.steps import Move, Pose, Turn

ACCELERATION_M_S2 = 0.5
ACCELERATION_RAD_S2 = 1.5
TOLERANCE_M = 0.005
TOLERANCE_RAD = 0.01
STALL_S = 2.0

_APPROACH_GAIN = 3.0  # per second; slow enough near the goal to absorb the link's delay
_CREEP_M_S = 0.02  # motors stand still under some small speed, short of the goal
_CREEP_RAD_S = 0.06
_HEADING_GAIN = 2.0  # per second
_LOOK_AHEAD_M = 0.5
_LONGEST_TICK_S = 0.1  # a late tick must not make a jump in speed


class Steering:
    """Ramps up, holds the line, and ramps down. It never reverses to mend an overshoot."""

    def __init__(self, motion: Move | Turn, start: Pose, limits: Limits) -> None:
        self._start = start
        self._turning = isinstance(motion, Turn)
        self._most_correction = limits.turn_speed_rad_s
        if isinstance(motion, Turn):
            amount, self._speed = motion.angle_rad, motion.speed_rad_s or limits.turn_speed_rad_s
        else:
            amount, self._speed = motion.distance_m, motion.speed_m_s
        self._sign = math.copysign(1, amount)
        self._goal = abs(amount)
        self._yaw = start.yaw_rad  # not wrapped, so that it counts whole turns
        self._linear = self._angular = 0.0
        self._least_left = math.inf
        self._stalled_s = 0.0
        self._time_left_s = 3 * self._goal / self._speed + 2 * STALL_S

    def velocity(self, pose: Pose, seconds: float) -> tuple[float, float] | None:
        """Metres and radians a second for the next tick, `seconds` after the last one; None on arrival."""
        self._yaw += math.remainder(pose.yaw_rad - self._yaw, math.tau)
        turned = self._yaw - self._start.yaw_rad
        along, aside, _ = relative_to(self._start, pose)
        left = self._goal - self._sign * (turned if self._turning else along)
        if left <= (TOLERANCE_RAD if self._turning else TOLERANCE_M):
            return None
        self._watch_progress(left, seconds)
        if self._turning:
            linear, angular = 0.0, self._approach(left, ACCELERATION_RAD_S2, _CREEP_RAD_S)
        else:
            linear = self._approach(left, ACCELERATION_M_S2, _CREEP_M_S)
            bearing = -self._sign * math.atan2(aside, _LOOK_AHEAD_M)
            angular = _clamp(_HEADING_GAIN * (bearing - turned), self._most_correction)
        tick = min(seconds, _LONGEST_TICK_S)
        self._linear += _clamp(linear - self._linear, ACCELERATION_M_S2 * tick)
        self._angular += _clamp(angular - self._angular, ACCELERATION_RAD_S2 * tick)
        return self._linear, self._angular

    def _approach(self, left: float, acceleration: float, creep: float) -> float:
        braking = min(math.sqrt(acceleration * left), _APPROACH_GAIN * left)  # brakes at half strength, for margin
        return self._sign * min(self._speed, max(creep, braking))

    def _watch_progress(self, left: float, seconds: float) -> None:
        self._stalled_s = 0.0 if left < self._least_left else self._stalled_s + seconds
        self._least_left = min(left, self._least_left)
        self._time_left_s -= seconds
        if self._stalled_s > STALL_S or self._time_left_s < 0:
            raise FarmanError(
                "The robot is not getting to its goal, so it was told to stop. "
                "Check that nothing blocks it, that its motors are on, and that both topics are its own."
            )


def relative_to(origin: Pose, pose: Pose) -> Pose:
    """A pose as it is seen from another."""
    x, y = pose.x_m - origin.x_m, pose.y_m - origin.y_m
    cos, sin = math.cos(origin.yaw_rad), math.sin(origin.yaw_rad)
    return Pose(x * cos + y * sin, y * cos - x * sin, math.remainder(pose.yaw_rad - origin.yaw_rad, math.tau))


def _clamp(value: float, most: float) -> float:
    return max(-most, min(most, value))

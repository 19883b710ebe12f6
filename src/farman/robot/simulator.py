"""A differential-drive robot on a flat floor, with no slip and nothing in its way."""

import math
from collections.abc import Callable

from farman.robot.steps import Move, Pose, Turn


class Simulator:
    """Starts at the origin, facing along x. Its time is simulated, so a plan takes none."""

    def __init__(self) -> None:
        self.pose = Pose()

    def roll(self, linear_m_s: float, angular_rad_s: float, seconds: float) -> None:
        """Hold a velocity. Two wheels at steady speeds trace an arc, so any length of time is exact."""
        x, y, yaw = self.pose
        half_turn = angular_rad_s * seconds / 2
        chord = linear_m_s * seconds * (math.sin(half_turn) / half_turn if half_turn else 1)
        self.pose = Pose(
            x + chord * math.cos(yaw + half_turn),
            y + chord * math.sin(yaw + half_turn),
            math.remainder(yaw + 2 * half_turn, math.tau),
        )

    def perform(self, motion: Move | Turn, start: Pose, halted: Callable[[], bool]) -> bool:
        if isinstance(motion, Move):
            self.roll(motion.distance_m, 0, seconds=1)
        else:
            self.roll(0, motion.angle_rad, seconds=1)
        return True

    def stop(self) -> None:
        """It is at rest between motions already."""

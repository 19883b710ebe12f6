"""How far, how long and how fast a plan may go, and the defaults for what an utterance leaves open."""

import math
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from farman.errors import FarmanError
from farman.files import StrPath
from farman.robot.steps import Goto, Move, Pose, Step, Turn

_ROUNDING = 1 + 1e-9  # 720 degrees is within two turns, however it was converted
_ARRIVED_M = 1e-6


@dataclass(frozen=True)
class Limits:
    """Each field is also a key of the limits file."""

    max_step_m: float = 10.0
    max_plan_m: float = 20.0
    max_plan_s: float = 120.0
    max_speed_m_s: float = 1.0
    max_turn_rad: float = 2 * math.tau
    max_turn_speed_rad_s: float = 1.5
    speed_m_s: float = 0.2
    turn_speed_rad_s: float = 0.5
    short_step_m: float = 0.25
    slow_factor: float = 0.5
    fast_factor: float = 2.0

    def __post_init__(self) -> None:
        for name, amount in vars(self).items():
            if isinstance(amount, bool) or not isinstance(amount, int | float) or not 0 < amount < math.inf:
                raise FarmanError(f"{name} must be a number above zero, not {amount!r}.")
        if self.slow_factor > 1 or self.fast_factor < 1:
            raise FarmanError("slow_factor must be at most 1, and fast_factor at least 1.")
        for default, most in [
            ("speed_m_s", "max_speed_m_s"),
            ("turn_speed_rad_s", "max_turn_speed_rad_s"),
            ("short_step_m", "max_step_m"),
        ]:
            if getattr(self, default) > getattr(self, most):
                raise FarmanError(f"{default} ({getattr(self, default):g}) is above {most}. Set a lower {default}.")

    @classmethod
    def read(cls, path: StrPath) -> "Limits":
        """Read a TOML file of `name = number` lines. What it leaves out keeps its default."""
        try:
            settings = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise FarmanError(f"{path}: cannot read these limits ({error}). The file must be UTF-8 TOML.") from error
        names = [setting.name for setting in fields(cls)]
        for name in settings:
            if name not in names:
                raise FarmanError(f"{path}: {name!r} is not a limit. Use these names: {', '.join(names)}.")
        try:
            return cls(**settings)
        except FarmanError as error:
            raise FarmanError(f"{path}: {error}") from None

    def motions(self, step: Step, pose: Pose) -> list[Move | Turn]:
        """A step as the turns and straight moves that carry it out from a pose, each with its speed."""
        match step:
            case Move():
                return [step]
            case Turn(angle, speed):
                return [Turn(angle, speed or self.turn_speed_rad_s)]
            case Goto(x, y, speed) if (distance := math.hypot(x - pose.x_m, y - pose.y_m)) > _ARRIVED_M:
                angle = math.remainder(math.atan2(y - pose.y_m, x - pose.x_m) - pose.yaw_rad, math.tau)
                return [Turn(angle, self.turn_speed_rad_s), Move(distance, speed or self.speed_m_s)]
        return []

    def breach(self, steps: Iterable[Step], pose: Pose) -> str | None:
        """The first limit that these steps pass when they start from a pose, in words."""
        metres = seconds = 0.0
        for step in steps:
            for motion in self.motions(step, pose):
                if isinstance(motion, Move):
                    amount, speed = abs(motion.distance_m), motion.speed_m_s
                    metres += amount
                    checks = [
                        ("a step of", amount, self.max_step_m, "m"),
                        ("a speed of", speed, self.max_speed_m_s, "m/s"),
                    ]
                else:
                    amount, speed = abs(motion.angle_rad), motion.speed_rad_s or self.turn_speed_rad_s
                    checks = [
                        ("a turn of", math.degrees(amount), math.degrees(self.max_turn_rad), "degrees"),
                        ("a turning speed of", speed, self.max_turn_speed_rad_s, "rad/s"),
                    ]
                seconds += amount / speed
                checks += [("a plan of", metres, self.max_plan_m, "m"), ("a plan of", seconds, self.max_plan_s, "s")]
                for what, asked, most, unit in checks:
                    if not asked <= most * _ROUNDING:
                        return f"{what} {asked:g} {unit} is past the limit of {most:g} {unit}"
                pose = pose_after(motion, pose)
        return None


def pose_after(motion: Move | Turn, pose: Pose) -> Pose:
    """Where a motion ends when it is carried out exactly."""
    x, y, yaw = pose
    if isinstance(motion, Turn):
        return Pose(x, y, math.remainder(yaw + motion.angle_rad, math.tau))
    return Pose(x + motion.distance_m * math.cos(yaw), y + motion.distance_m * math.sin(yaw), yaw)

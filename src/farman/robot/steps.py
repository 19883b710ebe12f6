"""What a robot is told to do, in REP-103's axes: x is forward, y is left, and a left turn is positive."""

from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, NamedTuple

from farman.schema import Parse


def _rounded(fields: dict[str, float | None]) -> dict[str, float]:
    # Adding zero turns -0.0 into 0.0.
    return {name: round(amount, 4) + 0.0 for name, amount in fields.items() if amount is not None}


class Pose(NamedTuple):
    """Where the robot is, measured from where it started."""

    x_m: float = 0.0
    y_m: float = 0.0
    yaw_rad: float = 0.0

    def to_dict(self) -> dict[str, float]:
        return _rounded(self._asdict())


@dataclass(frozen=True, slots=True)
class _Step:
    action: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        return {"action": self.action, **_rounded(asdict(self))}


@dataclass(frozen=True, slots=True)
class Move(_Step):
    """Drive straight. Backward is a negative distance; the speed is always positive."""

    action = "move"
    distance_m: float
    speed_m_s: float


@dataclass(frozen=True, slots=True)
class Turn(_Step):
    """Turn on the spot. With no speed, the turn takes the default in the limits."""

    action = "turn"
    angle_rad: float
    speed_rad_s: float | None = None


@dataclass(frozen=True, slots=True)
class Goto(_Step):
    """Face a point by the shorter turn, then drive to it. With no speed, it takes the default in the limits."""

    action = "goto"
    x_m: float
    y_m: float
    speed_m_s: float | None = None


@dataclass(frozen=True, slots=True)
class Stop(_Step):
    """Come to rest."""

    action = "stop"


Step = Move | Turn | Goto | Stop


@dataclass(slots=True)
class Plan:
    """The steps that an utterance asks for, or the reason why none that moves is taken.

    `assumed` lists each default that the utterance left open. A refused plan has no step, or just a stop.
    `parses` holds the model's reading of each command, or of the whole utterance if it was not cut into commands.
    """

    text: str
    steps: list[Step] = field(default_factory=list)
    refused: str | None = None
    assumed: list[str] = field(default_factory=list)
    parses: list[Parse] = field(default_factory=list, compare=False, repr=False)

    @property
    def moves(self) -> bool:
        return any(not isinstance(step, Stop) for step in self.steps)

    def to_dict(self) -> dict[str, Any]:
        steps = [step.to_dict() for step in self.steps]
        return {"text": self.text, "refused": self.refused, "steps": steps, "assumed": self.assumed}

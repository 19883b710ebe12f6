"""From a command to its step: how far and how fast, with the defaults for what it leaves open."""

import math

from farman.robot.commands import Command
from farman.robot.limits import Limits
from farman.robot.steps import Goto, Move, Step, Stop, Turn
from farman.robot.vocabulary import BACKWARD, STOP, TURN, Role
from farman.robot.words import PACES, SIDES, Word, refuse
from farman.schema import Quantity

_FEWEST_BARE_DEGREES = 10  # `gira 90` is in degrees, but `gira 2` may be in turns or radians


def step_for(command: Command, limits: Limits, assumed: list[str]) -> Step:
    """Raises a Refusal where the amounts make no sense. Each default that it takes is added to `assumed`."""
    if command.intent == STOP:
        return Stop()
    if command.intent == TURN:
        return _turn(command, limits, assumed)
    speed = _speed(command, limits.speed_m_s, limits.max_speed_m_s, limits)
    if point := command.point:
        # `avanza hasta (2, 3)` names a place, but `(2, 3) hacia adelante` may be measured from the robot.
        for word in command.words:
            if word is command.time or Role.FORWARD in word.roles:
                refuse(f"{word} and {command.extent} do not fit in one command")
        return Goto(point.x, point.y, speed)
    if command.extent and command.extent.kind == "number":
        refuse(f"{command.extent} has no unit")
    distance = _positive(command.extent) if command.extent and Role.LITTLE not in command.roles else None
    distance, speed = _over_time(command, distance, speed, limits.speed_m_s, "m/s", assumed)
    if distance is None:
        distance = limits.short_step_m
        assumed.append(f"no distance given: one short step of {distance:g} m")
    return Move(-distance if command.intent == BACKWARD else distance, speed or limits.speed_m_s)


def _turn(command: Command, limits: Limits, assumed: list[str]) -> Turn:
    extent, sign = command.extent, -1 if Role.RIGHT in command.roles else 1
    angle = math.pi if command.is_half_turn else None
    if extent:
        if not isinstance(extent.value, Quantity):
            refuse(f"{extent} is no angle; give one in degrees")
        if extent.value.amount < 0 and not command.roles & SIDES:
            angle, sign = -extent.value.amount, -1
        else:
            angle = _positive(extent)
        if extent.kind == "number":
            if angle < _FEWEST_BARE_DEGREES:
                refuse(f"{extent} has no unit")
            assumed.append(f"no unit given: {angle:g} degrees")
            angle = math.radians(angle)
    speed = _speed(command, limits.turn_speed_rad_s, limits.max_turn_speed_rad_s, limits)
    angle, speed = _over_time(command, angle, speed, limits.turn_speed_rad_s, "rad/s", assumed)
    if angle is None:
        angle = math.pi / 2
        assumed.append("no angle given: 90 degrees")
    if sign > 0 and Role.LEFT not in command.roles:
        assumed.append("no side given: left")
    return Turn(sign * angle, speed)


def _speed(command: Command, usual: float, most: float, limits: Limits) -> float | None:
    if command.speed:
        return _agreeing_with_pace(command, command.speed, _positive(command.speed), usual)
    if Role.SLOW in command.roles:
        return usual * limits.slow_factor
    return min(usual * limits.fast_factor, most) if Role.FAST in command.roles else None


def _over_time(
    command: Command, amount: float | None, speed: float | None, usual: float, unit: str, assumed: list[str]
) -> tuple[float | None, float | None]:
    """A time gives the amount from the speed, or the speed from the amount."""
    if not command.time:
        return amount, speed
    seconds = _positive(command.time)
    if amount is None:
        if command.extent:
            refuse(f"{command.extent} and {command.time} do not fit in one command")
        if speed is None:
            assumed.append(f"no speed given: {usual:g} {unit}")
        return seconds * (speed or usual), speed
    if command.speed and speed and not math.isclose(amount, speed * seconds, rel_tol=0.01):
        refuse(f"{command.time} at {command.speed} does not make the amount asked for")
    return amount, _agreeing_with_pace(command, command.time, amount / seconds, usual)


def _agreeing_with_pace(command: Command, stated: Word, speed: float, usual: float) -> float:
    if (Role.SLOW in command.roles and speed > usual) or (Role.FAST in command.roles and speed < usual):
        pace = next(word for word in command.words if word.has(PACES))
        refuse(f"{pace} and {stated} contradict one another")
    return speed


def _positive(word: Word) -> float:
    if not isinstance(word.value, Quantity) or word.value.amount <= 0:
        refuse(f"{word} is not above zero; give the direction in words")
    return word.value.amount

"""The units that farman knows, by the symbols that language files name them with."""

from math import pi, tau
from typing import NamedTuple

NUMBER = "number"
POINT = "point"
KINDS = {None: NUMBER, "m": "length", "rad": "angle", "s": "time", "m/s": "speed", "rad/s": "angular_speed"}


class Unit(NamedTuple):
    size: float
    si: str


UNITS = {
    "mm": Unit(0.001, "m"),
    "cm": Unit(0.01, "m"),
    "dm": Unit(0.1, "m"),
    "m": Unit(1, "m"),
    "km": Unit(1000, "m"),
    "inch": Unit(0.0254, "m"),
    "ft": Unit(0.3048, "m"),
    "yd": Unit(0.9144, "m"),
    "mile": Unit(1609.344, "m"),
    "deg": Unit(pi / 180, "rad"),
    "rad": Unit(1, "rad"),
    "turn": Unit(tau, "rad"),
    "ms": Unit(0.001, "s"),
    "s": Unit(1, "s"),
    "min": Unit(60, "s"),
    "h": Unit(3600, "s"),
    "day": Unit(86_400, "s"),
    "week": Unit(604_800, "s"),
    "mps": Unit(1, "m/s"),
    "kph": Unit(1000 / 3600, "m/s"),
    "mph": Unit(0.44704, "m/s"),
    "rpm": Unit(tau / 60, "rad/s"),
}

# What reads in every language, and with none.
INTERNATIONAL = {
    symbol: UNITS[symbol]
    for symbol in ("mm", "cm", "dm", "m", "km", "ft", "yd", "deg", "rad", "ms", "s", "min", "h", "kph", "mph", "rpm")
} | {"°": UNITS["deg"], "kmh": UNITS["kph"]}

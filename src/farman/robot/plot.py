"""The robot's path from above, with its steps numbered."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from farman.errors import FarmanError
from farman.files import StrPath, replacing
from farman.robot.driver import Trip
from farman.robot.steps import Pose, Step, Turn
from farman.robot.wording import describe_pose, describe_step

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NUMBERED_STEPS = 100  # more would hide the path
_LISTED_STEPS = 24
_PATH, _TURN, _START, _END = "#2563eb", "#d97706", "#16a34a", "#111827"


def check_plot_path(path: StrPath) -> None:
    """Fail now, and not after the robot has driven."""
    if Path(path).suffix.lower() not in (".png", ".svg") or Path(path).is_dir():
        raise FarmanError(f"{path}: a plot is a PNG or SVG file. Give a name that ends in .png or .svg.")


def plot(trips: Sequence[Trip], path: StrPath) -> None:
    check_plot_path(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    steps = [step for trip in trips for step, _ in trip.track]
    poses = [trips[0].start if trips else Pose(), *(pose for trip in trips for _, pose in trip.track)]
    figure = Figure(figsize=(8.6, 5.6), layout="constrained")
    floor, side = figure.subplots(1, 2, width_ratios=(2, 1))
    span = _frame(floor, poses)
    floor.plot([pose.x_m for pose in poses], [pose.y_m for pose in poses], color=_PATH, linewidth=2)
    _draw_steps(floor, steps[:_NUMBERED_STEPS], poses, span)
    _draw_robot(floor, poses[0], _START, "start", span)
    _draw_robot(floor, poses[-1], _END, f"end: {describe_pose(poses[-1])}", span)

    lines = [f"{number}. {describe_step(step)}" for number, step in enumerate(steps[:_LISTED_STEPS], 1)]
    if len(steps) > _LISTED_STEPS:
        lines.append(f"and {len(steps) - _LISTED_STEPS:,} more")
    side.set_axis_off()
    side.text(0, 1, "\n".join(lines) or "no steps", va="top", fontsize=9, linespacing=1.45)
    side.legend(*floor.get_legend_handles_labels(), loc="lower left", frameon=False, fontsize=8, borderaxespad=0)
    with replacing(path) as draft, rc_context({"svg.fonttype": "none"}):
        figure.savefig(draft, dpi=130, bbox_inches="tight")


def _frame(floor: "Axes", poses: list[Pose]) -> float:
    """Sets a square view around the path, and gives its side in metres."""
    xs, ys = [pose.x_m for pose in poses], [pose.y_m for pose in poses]
    span = 1.35 * max(max(xs) - min(xs), max(ys) - min(ys), 0.5)
    x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    floor.set(xlim=(x - span / 2, x + span / 2), ylim=(y - span / 2, y + span / 2), aspect="equal", axisbelow=True)
    floor.set(xlabel="x (m), ahead at the start", ylabel="y (m), to the left at the start")
    floor.grid(color="#e5e7eb")
    return span


def _draw_steps(floor: "Axes", steps: list[Step], poses: list[Pose], span: float) -> None:
    numbers: dict[tuple[float, float], list[int]] = {}
    for number, (step, before, after) in enumerate(zip(steps, poses, poses[1:], strict=False), 1):
        dx, dy = after.x_m - before.x_m, after.y_m - before.y_m
        side, reach = before.yaw_rad - math.pi / 2, span * 0.075
        if isinstance(step, Turn):
            _draw_turn(floor, before, step.angle_rad, span * 0.04)
            side = before.yaw_rad + step.angle_rad / 2
        elif math.hypot(dx, dy) > span / 50:
            _arrow(floor, (before.x_m, before.y_m), (before.x_m + 0.6 * dx, before.y_m + 0.6 * dy), _PATH)
            # A move's number stands to the right of its way, so that there and back stay apart.
            side, reach = math.atan2(dy, dx) - math.pi / 2, span * 0.035
        place = before.x_m + dx / 2 + reach * math.cos(side), before.y_m + dy / 2 + reach * math.sin(side)
        # Numbers that would cover one another share a label.
        place = next((taken for taken in numbers if math.dist(taken, place) < span * 0.055), place)
        numbers.setdefault(place, []).append(number)
    box = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": "#9ca3af"}
    for place, shared in numbers.items():
        label = ", ".join(map(str, shared[:4])) + ("…" if len(shared) > 4 else "")
        floor.text(*place, label, ha="center", va="center", fontsize=9, bbox=box, zorder=5)


def _draw_turn(floor: "Axes", pose: Pose, angle: float, radius: float) -> None:
    yaws = [pose.yaw_rad + angle * share / 60 for share in range(61)]
    arc = [(pose.x_m + radius * math.cos(yaw), pose.y_m + radius * math.sin(yaw)) for yaw in yaws]
    floor.plot(*zip(*arc, strict=True), color=_TURN, linewidth=1.4)
    if angle:
        _arrow(floor, arc[-2], arc[-1], _TURN, size=9)


def _draw_robot(floor: "Axes", pose: Pose, colour: str, label: str, span: float) -> None:
    floor.plot(pose.x_m, pose.y_m, "o", color=colour, markersize=10 if colour == _START else 7, label=label, zorder=4)
    nose = pose.x_m + span * 0.08 * math.cos(pose.yaw_rad), pose.y_m + span * 0.08 * math.sin(pose.yaw_rad)
    _arrow(floor, (pose.x_m, pose.y_m), nose, colour)


def _arrow(floor: "Axes", tail: tuple[float, float], head: tuple[float, float], colour: str, size: int = 14) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "mutation_scale": size, "linewidth": 1.4}
    floor.annotate("", head, tail, arrowprops=style)

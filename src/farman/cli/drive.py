"""`farman drive`."""

import os
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from farman.cli.display import console, printable
from farman.cli.lines import input_batches, line_fault, print_json
from farman.errors import FarmanError

if TYPE_CHECKING:
    from farman.robot.driver import Trip
    from farman.robot.steps import Plan

_ROS = "ROS 2"


def drive(
    model: Annotated[str, typer.Argument(help="A model file, or a built-in name such as robot-es.")],
    text: Annotated[
        list[str] | None, typer.Argument(help="Commands. With none, one a line from stdin or at a prompt.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the path, as .png or .svg.")] = None,
    limits: Annotated[Path | None, typer.Option(metavar="FILE", help="Limits and default speeds, in TOML.")] = None,
    ros: Annotated[
        str | None, typer.Option(metavar="URL", help="Drive a robot at ws://HOST:PORT.", rich_help_panel=_ROS)
    ] = None,
    cmd_vel: Annotated[str, typer.Option(metavar="TOPIC", help="For velocities.", rich_help_panel=_ROS)] = "/cmd_vel",
    odom: Annotated[str, typer.Option(metavar="TOPIC", help="For odometry.", rich_help_panel=_ROS)] = "/odom",
    cmd_vel_type: Annotated[
        str | None,
        typer.Option(metavar="TYPE", help="Twist or TwistStamped, if the bridge cannot say.", rich_help_panel=_ROS),
    ] = None,
    open_loop: Annotated[
        bool, typer.Option("--open-loop", help="Drive by time alone, with no odometry.", rich_help_panel=_ROS)
    ] = False,
) -> None:
    """Move a simulated robot, or a ROS 2 one, by spoken commands."""
    from farman.robot import plot as plotting
    from farman.robot.builtin import load
    from farman.robot.driver import Driver
    from farman.robot.limits import Limits
    from farman.robot.planner import Planner
    from farman.robot.ros import RosRobot

    if ros is None and (open_loop or cmd_vel_type or (cmd_vel, odom) != ("/cmd_vel", "/odom")):
        raise FarmanError("The topic options and --open-loop are for a ROS 2 robot. Add --ros ws://HOST:PORT.")
    if plot:
        plotting.check_plot_path(plot)
    if fault := next(filter(None, map(line_fault, text or ())), None):
        raise FarmanError(fault)
    planner = Planner(load(model), Limits.read(limits) if limits else None)
    typing = not text and sys.stdin.isatty()
    trips: list[Trip] = []
    all_read = True
    try:
        with ExitStack() as held:
            robot = None
            if ros is not None:
                held.enter_context(_signals_as_ctrl_c())
                options = {"cmd_vel": cmd_vel, "odom": odom}
                robot = RosRobot(ros, planner.limits, **options, cmd_vel_type=cmd_vel_type, open_loop=open_loop)
                held.enter_context(robot)
            driver = Driver(planner, robot, lambda plan: None if as_json else _show_plan(plan, echo=not typing))
            utterances = chain.from_iterable(input_batches(text))
            # Arguments and files are scripts, run in order. A pipe or a keyboard may speak while the robot moves.
            live = robot and not text and not stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
            if typing:
                print("Type a command. Ctrl-D ends.\n> ", end="", file=sys.stderr, flush=True)
            for number, trip in enumerate(driver.follow(utterances) if live else map(driver.drive, utterances), 1):
                if plot:
                    trips.append(trip)
                if fault := line_fault(trip.plan.text):
                    print(f"Error: stdin:{number}: {fault}", file=sys.stderr)
                    all_read = False
                if as_json:
                    print_json([trip.to_dict() | {"error": fault} if fault else trip.to_dict()])
                else:
                    _show_end(trip)
                if typing:
                    print("> ", end="", file=sys.stderr, flush=True)
    finally:
        if typing:
            print(file=sys.stderr)
        if plot and (trips or not sys.exception()):
            plotting.plot(trips, plot)
    if not all_read:
        raise typer.Exit(2)


@contextmanager
def _signals_as_ctrl_c() -> Iterator[None]:
    """`kill`, a closed terminal and Ctrl-Z would otherwise leave the robot rolling."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGTSTP") if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.default_int_handler) for number in [signal.SIGINT, *numbers]}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _show_plan(plan: "Plan", echo: bool) -> None:
    from farman.robot.wording import describe_step

    if echo:
        _show(plan.text, "bold")
    if plan.refused:
        _show(f"  refused: {plan.refused}", "red")
    for number, step in enumerate(plan.steps, 1):
        _show(f"  {number}. {describe_step(step)}", "green")
    for default in plan.assumed:
        _show(f"  assumed: {default}", "yellow")


def _show_end(trip: "Trip") -> None:
    from farman.robot.wording import describe_pose

    if trip.interrupted:
        _show(f"  interrupted in step {len(trip.track)}", "red")
    _show(f"  at {describe_pose(trip.pose)}", "dim")


def _show(line: str, style: str) -> None:
    if sys.stdout.isatty():
        console().print(printable(line), style=style, soft_wrap=True)
    else:
        print(printable(line), flush=True)

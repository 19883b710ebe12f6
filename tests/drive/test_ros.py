import json
import math
import signal
import socket
import subprocess
import sys
import threading

import pytest
from rosbags.typesys import Stores, get_typestore

from farman.errors import FarmanError
from farman.robot import ros, rosbridge
from farman.robot.ros import RosRobot
from farman.robot.steps import Move, Pose

STAMPED = "geometry_msgs/msg/TwistStamped"
FAR = Move(5, 0.2)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """On a busy machine the test's own bridge may fall silent for a moment."""
    monkeypatch.setattr(ros, "STALE_S", 1.5)


def never():
    return False


def once_moving(bridge, act):
    threading.Thread(target=lambda: (bridge.await_motion(), act()), daemon=True).start()


def assert_fits(message, type_name, store):
    """The message has exactly the fields of its ROS 2 definition, each of the right type."""
    fields = dict(store.fielddefs[type_name][1])
    assert message.keys() == fields.keys()
    for name, (node, detail) in fields.items():
        if node.name == "NAME":
            assert_fits(message[name], detail, store)
        elif node.name == "ARRAY":
            assert len(message[name]) == detail[1]
        else:
            assert type(message[name]) is {"float64": float, "int32": int, "uint32": int, "string": str}[detail[0]]


@pytest.mark.parametrize("velocity_type", ["geometry_msgs/msg/Twist", STAMPED])
def test_a_plan_is_driven_in_the_message_type_that_the_bridge_names(cli, bridge, velocity_type):
    bridge.velocity_type, bridge.grip = velocity_type, 0.8
    result = cli("drive", "robot-en", "turn left 20 degrees and go back 15 cm", "--ros", bridge.url, "--json")
    yaw = math.radians(20)
    goal = pytest.approx((-0.15 * math.cos(yaw), -0.15 * math.sin(yaw), yaw), abs=0.04)
    assert (result.status, result.err) == (0, "")
    assert tuple(bridge.pose) == goal
    assert tuple(json.loads(result.out)["pose"].values()) == goal
    assert bridge.advertised == [("/cmd_vel", velocity_type)]
    assert bridge.velocities[-1] == (0, 0)
    for store in map(get_typestore, (Stores.ROS2_HUMBLE, Stores.ROS2_JAZZY)):
        assert_fits(bridge.odometry(), "nav_msgs/msg/Odometry", store)
        for message in bridge.published:
            assert_fits(message, velocity_type, store)


@pytest.mark.parametrize("open_loop", [False, True])
def test_stamps_follow_the_robots_clock(bridge, open_loop):
    bridge.velocity_type = STAMPED
    with RosRobot(bridge.url, open_loop=open_loop) as robot:
        robot.perform(Move(0.02, 0.2), Pose(), never)
    assert bridge.moved
    assert all(500 <= message["header"]["stamp"]["sec"] < 600 for message in bridge.published)


def test_topics_are_settable(cli, bridge):
    bridge.cmd_vel, bridge.odom = "/r1/velocity", "/r1/where"
    options = "--cmd-vel", "r1/velocity", "--odom", "/r1/where"
    assert cli("drive", "robot-en", "forward 3 cm", "--ros", bridge.url, *options).status == 0
    assert bridge.pose.x_m == pytest.approx(0.03, abs=0.02)


def test_without_odometry_it_runs_only_open_loop(cli, bridge, monkeypatch):
    monkeypatch.setattr(ros, "FIRST_ODOMETRY_S", 0.2)
    bridge.sends_odometry = False
    refused = cli("drive", "robot-en", "forward 20 cm", "--ros", bridge.url)
    assert (refused.status, bridge.velocities) == (2, [])
    assert "--open-loop" in refused.err
    assert cli("drive", "robot-en", "forward 20 cm", "--ros", bridge.url, "--open-loop").status == 0
    assert bridge.pose.x_m == pytest.approx(0.2, abs=0.05)
    assert bridge.velocities[-1] == (0, 0)


def test_a_refusal_moves_nothing(cli, bridge):
    assert cli("drive", "robot-es", "no avances", "--ros", bridge.url).status == 0
    assert set(bridge.velocities) == {(0, 0)}


@pytest.mark.parametrize(
    ("setting", "value", "remedy"),
    [
        ("has_rosapi", False, "--cmd-vel-type"),
        ("cmd_vel", "/elsewhere", "No node uses /cmd_vel"),
        ("velocity_type", "std_msgs/msg/String", "not velocities"),
    ],
)
def test_the_type_is_never_guessed(cli, bridge, setting, value, remedy):
    setattr(bridge, setting, value)
    result = cli("drive", "robot-en", "forward", "--ros", bridge.url)
    assert (result.status, bridge.advertised) == (2, [])
    assert remedy in result.err


def test_a_stated_type_needs_no_rosapi(bridge):
    bridge.has_rosapi = False
    with RosRobot(bridge.url, cmd_vel_type="TwistStamped"):
        pass
    assert bridge.advertised == [("/cmd_vel", STAMPED)]


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (lambda bridge: setattr(bridge, "sends_odometry", False), "stale"),
        (lambda bridge: setattr(bridge, "odometry", lambda: {"pose": None}), "stale"),
        (lambda bridge: setattr(bridge, "grip", 0), "not getting to its goal"),
        (lambda bridge: bridge.hang_up(), "connection was lost"),
    ],
    ids=["silent odometry", "broken odometry", "blocked", "hung up"],
)
def test_a_mishap_stops_the_robot(bridge, mishap, message):
    once_moving(bridge, lambda: mishap(bridge))
    with pytest.raises(FarmanError, match=message), RosRobot(bridge.url) as robot:
        robot.perform(FAR, Pose(), never)
    assert bridge.velocities[-1] == (0, 0)


def test_any_error_stops_the_robot(bridge):
    with pytest.raises(ZeroDivisionError), RosRobot(bridge.url) as robot:
        robot.perform(FAR, Pose(), halted=lambda: bridge.moved and 1 / 0)
    assert bridge.velocities[-1] == (0, 0)


def start(bridge, *arguments):
    command = [sys.executable, "-m", "farman", "drive", "robot-es", *arguments, "--json", "--ros", bridge.url]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_the_robot(bridge, name):
    with start(bridge, "avanza cinco metros") as process:
        bridge.await_motion()
        process.send_signal(getattr(signal, name))
        _, err = process.communicate(timeout=30)
    assert process.returncode == 130
    assert "Traceback" not in err
    assert bridge.velocities[-1] == (0, 0)


def test_a_refused_line_on_a_pipe_stops_the_running_plan(bridge):
    with start(bridge) as process:
        print("avanza cinco metros", file=process.stdin, flush=True)
        bridge.await_motion()
        out, _ = process.communicate("no, no\n", timeout=30)
    running, warning = map(json.loads, out.splitlines())
    assert running["interrupted"]
    assert warning["refused"]
    assert bridge.pose.x_m < 1
    assert bridge.velocities[-1] == (0, 0)


def test_a_file_on_stdin_is_a_script_whose_stop_waits_its_turn(cli, bridge):
    result = cli("drive", "robot-es", "--json", "--ros", bridge.url, stdin="avanza 5 cm\npara\n")
    assert "interrupted" not in result.out
    assert bridge.pose.x_m == pytest.approx(0.05, abs=0.02)


def test_no_bridge_gets_a_message(cli, monkeypatch):
    monkeypatch.setattr(rosbridge, "CONNECT_S", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = cli("drive", "robot-en", "stop", "--ros", f"ws://127.0.0.1:{deaf.getsockname()[1]}")
    assert result.status == 2
    assert "no rosbridge answers" in result.err


@pytest.mark.parametrize("url", ["", "ws://", "ws://:x", "not an address"])
def test_a_malformed_address_gets_a_message(cli, url):
    result = cli("drive", "robot-en", "stop", "--ros", url)
    assert result.status == 2
    assert "ws://HOST:PORT" in result.err

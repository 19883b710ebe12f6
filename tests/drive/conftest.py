"""A rosbridge server on loopback, with the simulator for a base."""

import json
import math
import threading
import time
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from farman.robot.simulator import Simulator
from farman.robot.steering import relative_to
from farman.robot.steps import Pose

START = Pose(4.0, -7.0, 3.0)  # odometry seldom starts at its origin


class LoopbackBridge:
    """Its base has no velocity timeout: it rolls until it is told zero."""

    def __init__(self):
        self.velocity_type = "geometry_msgs/msg/Twist"
        self.cmd_vel, self.odom = "/cmd_vel", "/odom"
        self.has_rosapi = self.sends_odometry = True
        self.grip = 1.0
        self.advertised, self.published, self.velocities = [], [], []
        self._base = Simulator()
        self._base.pose = START
        self._born = self._rolled = time.monotonic()
        self._connection = None
        self._server = serve(self._talk, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    @property
    def pose(self):
        return relative_to(START, self._base.pose)

    @property
    def moved(self):
        return any(velocity != (0, 0) for velocity in self.velocities)

    def await_motion(self):
        deadline = time.monotonic() + 60
        while not self.moved:
            assert time.monotonic() < deadline, "the robot never moved"
            time.sleep(0.01)

    def hang_up(self):
        self._connection.close()

    def close(self):
        self._server.shutdown()

    def odometry(self):
        x, y, yaw = self._base.pose
        orientation = {"x": 0.0, "y": 0.0, "z": math.sin(yaw / 2), "w": math.cos(yaw / 2)}
        still = {"x": 0.0, "y": 0.0, "z": 0.0}
        return {
            "header": {"stamp": self._now(), "frame_id": "odom"},
            "child_frame_id": "base_link",
            "pose": {"pose": {"position": {"x": x, "y": y, "z": 0.0}, "orientation": orientation}, "covariance": ZEROS},
            "twist": {"twist": {"linear": still, "angular": still}, "covariance": ZEROS},
        }

    def _now(self):
        """A simulator's clock, which starts at 500 s and not in 1970."""
        sec, nanosec = divmod(int((500 + time.monotonic() - self._born) * 1e9), 10**9)
        return {"sec": sec, "nanosec": nanosec}

    def _talk(self, connection):
        self._connection = connection
        subscribed = False
        with suppress(ConnectionClosed):
            while True:
                try:
                    request = json.loads(connection.recv(timeout=0.02))
                except TimeoutError:
                    request = {"op": None}
                self._roll()
                if request["op"] == "subscribe":
                    subscribed = (request["topic"], request["type"]) == (self.odom, "nav_msgs/msg/Odometry")
                elif request["op"] == "advertise":
                    self.advertised.append((request["topic"], request["type"]))
                elif request["op"] == "publish" and request["topic"] == self.cmd_vel:
                    twist = request["msg"].get("twist", request["msg"])
                    self.published.append(request["msg"])
                    self.velocities.append((twist["linear"]["x"], twist["angular"]["z"]))
                elif request["op"] == "call_service":
                    connection.send(json.dumps(self._answer(request)))
                if subscribed and self.sends_odometry:
                    connection.send(json.dumps({"op": "publish", "topic": self.odom, "msg": self.odometry()}))

    def _answer(self, request):
        values = {
            "/rosapi/get_time": {"time": self._now()},
            "/rosapi/topic_type": {"type": self.velocity_type if request["args"].get("topic") == self.cmd_vel else ""},
        }[request["service"]]
        answer = {"op": "service_response", "id": request["id"], "service": request["service"]}
        return answer | {"result": self.has_rosapi, "values": values if self.has_rosapi else "No such service"}

    def _roll(self):
        now = time.monotonic()
        linear, angular = self.velocities[-1] if self.velocities else (0, 0)
        self._base.roll(linear * self.grip, angular * self.grip, now - self._rolled)
        self._rolled = now


ZEROS = [0.0] * 36


@pytest.fixture
def bridge():
    server = LoopbackBridge()
    yield server
    server.close()

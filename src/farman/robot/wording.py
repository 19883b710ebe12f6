"""Steps and poses in words, for the terminal and the plot."""

from math import degrees

from farman.robot.steps import Goto, Move, Pose, Step, Turn


def describe_step(step: Step) -> str:
    match step:
        case Move(distance, speed):
            return f"{'backward' if distance < 0 else 'forward'} {abs(distance):.4g} m at {speed:.3g} m/s"
        case Turn(angle, speed):
            pace = f" at {degrees(speed):.3g}°/s" if speed else ""
            return f"turn {'right' if angle < 0 else 'left'} {abs(degrees(angle)):.4g}°{pace}"
        case Goto(x, y, speed):
            return f"go to ({x:g}, {y:g})" + (f" at {speed:.3g} m/s" if speed else "")
    return "stop"


def describe_pose(pose: Pose) -> str:
    return f"x {pose.x_m:z.2f} m, y {pose.y_m:z.2f} m, heading {degrees(pose.yaw_rad):z.0f}°"

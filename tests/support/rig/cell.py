"""PyBullet as a lab's hardware: controllers and sensors that take and give ROS messages, as plain dictionaries."""

import base64
import threading

import numpy as np

from app.wiring.sim_devices import Simulation
from hardware.devices.arm import Trajectory
from hardware.devices.camera import Lens

ARM, GRIPPER, HEAD = "/joint_trajectory_controller/follow_joint_trajectory", "/gripper_controller/gripper_cmd", "/head"
COLOUR, DEPTH = "/camera/color/image_raw", "/camera/aligned_depth_to_color/image_raw"
SENSORS = {
    "/joint_states": "sensor_msgs/JointState",
    "/scan": "sensor_msgs/LaserScan",
    "/odom": "nav_msgs/Odometry",
    "/touch": "std_msgs/Bool",
    "/camera/color/camera_info": "sensor_msgs/CameraInfo",
    COLOUR: "sensor_msgs/Image",
    DEPTH: "sensor_msgs/Image",
}


class Goal:
    def __init__(self, action, message, motion):
        self.action, self.message, self.motion = action, message, motion
        self.ending, self.cancels = None, 0


class Cell:
    """Faults: `muted` topics fall silent, `rejects` refuses arm goals, and the first `ignores` cancels do nothing."""

    def __init__(self, config, version, shrink=1):
        self.sim, self.version, self.time, self.lock = Simulation(config, 0), version, 1.0, threading.RLock()
        self.world, self.goals, self.written = self.sim.world, [], []
        self.muted, self.rejects, self.ignores, self.touched = set(), False, 0, False
        target = tuple(config.table.centre)
        self.sim.camera.lens = Lens.aimed(config.sim.camera_at, target, 640 // shrink, 480 // shrink, 525 / shrink)
        self._frame = None, None

    def advance(self, seconds):
        with self.lock:
            self.time += seconds
            self.sim.advance(seconds)

    def seconds(self, duration):
        whole, part = ("secs", "nsecs") if self.version == 1 else ("sec", "nanosec")
        return duration.get(whole, 0) + duration.get(part, 0) / 1e9

    def _follow(self, action, trajectory):
        """It refuses what ros2_controllers refuses."""
        points, names = trajectory["points"], list(trajectory["joint_names"])
        times = np.array([0, *(self.seconds(point["time_from_start"]) for point in points)])
        if not points or (np.diff(times) <= 0).any() or any(points[-1]["velocities"]):
            return None
        if action == HEAD:
            return self.world.head.turn(np.array(points[-1]["positions"]))
        if self.rejects or names != list(self.world.arm_model.chain.names):
            return None
        self.abort(-1)
        return self.world.arm.follow(
            Trajectory(times, np.array([self.world.arm.joints(), *(p["positions"] for p in points)]))
        )

    def start(self, action, message):
        """The goal's number, or None if it is rejected."""
        with self.lock:
            gripping = action == GRIPPER
            motion = (
                self.world.hand.move(message["command"]["position"])
                if gripping
                else self._follow(action, message["trajectory"])
            )
            self.goals.append(Goal(action, message, motion))
            return len(self.goals) - 1 if motion else None

    def running(self):
        return [goal for goal in self.goals if goal.action == ARM and goal.motion and not goal.motion.done()]

    def abort(self, code=-4):
        for goal in self.running():
            goal.ending = "aborted", {"error_code": code, "error_string": ""}
            goal.motion.cancel()

    def cancel(self, number):
        self.goals[number].cancels += 1
        if self.goals[number].cancels > self.ignores:
            self.goals[number].motion.cancel()

    def outcome(self, number):
        """A cancelled goal carries the code of success, and a gripper that stalls aborts, as real ones do."""
        goal = self.goals[number]
        if goal.ending or not goal.motion.done():
            return goal.ending
        status = "cancelled" if goal.motion.cancelled() else "succeeded"
        if goal.action != GRIPPER:
            return status, {"error_code": 0, "error_string": ""}
        gap = self.world.hand.gap()
        stalled = status == "succeeded" and abs(gap - goal.message["command"]["position"]) > 0.005
        return "aborted" if stalled else status, {
            "position": gap,
            "effort": 0.0,
            "stalled": stalled,
            "reached_goal": not stalled,
        }

    def write(self, topic, message):
        self.written.append((topic, message))
        if topic == "/cmd_vel":
            self.sim.room.roll(message["linear"]["x"], message["angular"]["z"])

    def _image(self, topic):
        if self._frame[0] != self.time:
            self._frame = self.time, self.sim.camera.capture()[0]
        frame = self._frame[1]
        pixels = frame.colour[..., ::-1] if topic == COLOUR else (frame.depth * 1000).round().astype("<u2")
        shape = {"height": len(pixels), "width": pixels.shape[1], "step": pixels[0].nbytes, "is_bigendian": 0}
        return {
            **shape,
            "encoding": "bgr8" if topic == COLOUR else "16UC1",
            "data": base64.b64encode(pixels.tobytes()).decode(),
        }

    def read(self, topic):
        lens, room = self.sim.camera.lens, self.sim.room
        if topic in self.muted:
            return None
        if topic == "/joint_states":  # in another order, and beside a joint that is not the arm's
            with self.lock:
                names, angles = self.world.arm_model.chain.names, self.world.arm.joints().tolist()
            stamp = dict(
                zip(
                    ("secs", "nsecs") if self.version == 1 else ("sec", "nanosec"),
                    divmod(int(self.time * 1e9), 10**9),
                    strict=True,
                )
            )
            return {"header": {"stamp": stamp}, "name": ["wheel", *names[::-1]], "position": [0.0, *angles[::-1]]}
        if topic == "/scan":
            scan = room.scan()
            ranges = [value if value < 10 else None for value in scan.ranges.tolist()]
            return {
                "angle_min": float(scan.angles[0]),
                "angle_increment": float(np.diff(scan.angles)[0]),
                "range_max": 10.0,
                "ranges": ranges,
            }
        if topic == "/odom":  # its frame is not the room's
            x, y, heading = room.pose().tolist()
            half = (heading + np.pi / 2) / 2
            turn = {"x": 0.0, "y": 0.0, "z": float(np.sin(half)), "w": float(np.cos(half))}
            return {"pose": {"pose": {"position": {"x": 5 - y, "y": 2 + x, "z": 0.0}, "orientation": turn}}}
        if topic == "/touch":
            return {"data": self.touched}
        if topic in (COLOUR, DEPTH):
            return self._image(topic)
        matrix = [lens.focal, 0, lens.principal[0], 0, lens.focal, lens.principal[1], 0, 0, 1]
        return {"width": lens.width, "height": lens.height, "K" if self.version == 1 else "k": matrix}

"""The arm, the gripper and the head, through the actions of control_msgs."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress

import numpy as np

from hardware.body.settings import HandSettings, HeadSettings
from hardware.devices.arm import JOINT_TOLERANCE, Trajectory
from hardware.devices.head import aim
from hardware.drivers.ros.actions import Action
from hardware.drivers.ros.bridge import LOST, Bridge, Message
from hardware.drivers.ros.settings import RosSettings
from hardware.runtime.arrays import Array
from hardware.runtime.clock import Clock
from hardware.runtime.errors import Fault
from hardware.runtime.jobs import Handle, finished

_FOLLOW = "FollowJointTrajectory"
_PATH_TOLERANCE = 0.05  # radians
_ERRORS = {
    -1: "refused or replaced the motion",
    -2: "does not know my joints' names",
    -4: "left the path",
    -5: "missed the end of the path",
}
_CHECK_INTERVAL = 0.1  # seconds between checks that a cancelled arm has stopped
_STILL = 0.001  # radians between two checks, within which the arm is at rest
_HOLDING_TIME = 0.2  # seconds given to a goal to stay in place
_HOLD_AFTER = 3  # checks that found the arm moving, before that goal is sent
_ALARM_AFTER = 15  # the same, before the alarm is raised
_PAN = 1.2  # radians either way
_TILT = 0.9  # radians either way
_HEAD_SPEED = 1.0  # rad/s
_GOAL_TIME_TOLERANCE = 0.5  # seconds
_GRACE = 1  # seconds by which a motion may outlast its plan
_CLOSE_TIMEOUT = 2  # seconds
_CLOSE_POLL = 0.02  # seconds


def _goal(bridge: Bridge, names: Sequence[str], times: Array, joints: Array, speeds: Array) -> Message:
    """A trajectory goal. It has no stamp, so it starts at once even if the two computers' clocks differ.

    Every tolerance is given, since a controller does not check one that is left out.
    """
    points = [
        {"positions": angles, "velocities": speed, "time_from_start": bridge.duration(moment)}
        for moment, angles, speed in zip(times.tolist(), joints.tolist(), speeds.tolist(), strict=True)
    ]
    return {
        "trajectory": {"joint_names": list(names), "points": points},
        "path_tolerance": [{"name": name, "position": _PATH_TOLERANCE} for name in names],
        "goal_tolerance": [{"name": name, "position": JOINT_TOLERANCE} for name in names],
        "goal_time_tolerance": bridge.duration(_GOAL_TIME_TOLERANCE),
    }


def _goal_at(bridge: Bridge, names: Sequence[str], angles: Array, seconds: float) -> Message:
    return _goal(bridge, names, np.array([seconds]), angles[None], 0 * angles[None])


def _judge(succeeded: bool, result: Message) -> str | None:
    """What went wrong, or None. A cancelled goal may carry the code of success, so both must agree."""
    code = result.get("error_code", 0)
    return None if succeeded and code == 0 else f"the arm's controller {_ERRORS.get(code, 'gave up')}"


class JointStates:
    """The newest angle of each joint. Several nodes may share the topic."""

    def __init__(self, bridge: Bridge, settings: RosSettings, clock: Clock) -> None:
        self._bridge = bridge
        self._stale = settings.stale
        self._clock = clock
        self.seen: dict[str, tuple[float, float, object]] = {}  # the angle, when it came, and its stamp
        bridge.subscribe(settings.joint_states, "sensor_msgs/JointState", self._receive)

    def _receive(self, message: Message) -> None:
        stamp = message.get("header", {}).get("stamp", {})
        now = self._clock.now()
        for name, angle in zip(message["name"], message["position"], strict=False):
            repeated = any(stamp.values()) and name in self.seen and self.seen[name][2] == stamp
            if angle is not None and not repeated:  # null is the bridge's NaN
                self.seen[name] = angle, now, stamp

    def of(self, names: Sequence[str]) -> Array:
        states = [self.seen.get(name, (0.0, -np.inf, None)) for name in names]
        if min(state[1] for state in states) < self._clock.now() - self._stale:
            raise Fault("my arm does not report its joints" if self._bridge.up else LOST)
        return np.array([state[0] for state in states])


class RosArm:
    """An arm whose stops are confirmed from its joint states.

    If it keeps moving after a cancel, a goal to stay in place replaces the running one. That goal goes over the second
    connection, since a ROS 2 bridge may queue a cancel behind the goal itself.
    """

    def __init__(
        self,
        bridges: tuple[Bridge, Bridge],
        action: str,
        states: JointStates,
        names: Sequence[str],
        alarm: Callable[[str], None],
    ) -> None:
        self._bridge = bridges[0]
        self._states = states
        self._names = names
        self._alarm = alarm
        self._action, self._spare = (Action(bridge, action, _FOLLOW) for bridge in bridges)
        self._motion: Future[None] | None = None
        self.stopping = False

    def joints(self) -> Array:
        return self._states.of(self._names)

    def follow(self, trajectory: Trajectory) -> Handle[None]:
        speeds = np.gradient(trajectory.joints, trajectory.times, axis=0)
        speeds[-1] = 0
        goal = _goal(self._bridge, self._names, trajectory.times[1:], trajectory.joints[1:], speeds[1:])
        motion = self._motion = self._action.send(goal, _judge)
        ends = time.monotonic() + trajectory.duration + _GRACE
        motion.add_done_callback(lambda _: self._confirm_stop(motion, ends, None, 0) if motion.cancelled() else None)
        return motion

    def _confirm_stop(self, motion: Future[None], ends: float, before: Array | None, moving: int) -> None:
        joints = None
        still = False
        with suppress(Fault):
            joints = self.joints()
            if before is not None:
                still = bool(np.abs(joints - before).max() < _STILL)
                moving += not still
                if moving == _HOLD_AFTER and not still and motion is self._motion:
                    self._spare.send(_goal_at(self._bridge, self._names, joints, _HOLDING_TIME), _judge)
        self.stopping = motion is self._motion and time.monotonic() < ends and not (still and self._action.idle)
        if self.stopping and moving == _ALARM_AFTER:
            self.stopping = False
            self._alarm("the arm does not obey me and is still moving. Press the emergency button")
        elif self.stopping:
            self._bridge.later(_CHECK_INTERVAL, lambda: self._confirm_stop(motion, ends, joints, moving))

    def close(self) -> None:
        deadline = time.monotonic() + _CLOSE_TIMEOUT
        while self.stopping and self._bridge.up and time.monotonic() < deadline:
            time.sleep(_CLOSE_POLL)


class RosGripper:
    def __init__(self, bridge: Bridge, action: str, settings: HandSettings, widest: float) -> None:
        self._settings = settings
        self._widest = widest
        self._gap = widest
        self._action = Action(bridge, action, "GripperCommand", self._update_gap)

    def _update_gap(self, state: Message) -> None:
        if state.get("position") is not None:
            self._gap = state["position"] / self._settings.scale

    def _judge(self, succeeded: bool, result: Message) -> str | None:
        """Controllers abort a goal that stalls, though that is how a grip ends."""
        if not (succeeded or result.get("stalled")):
            return "the gripper's controller gave up"
        self._update_gap(result)
        return None

    def gap(self) -> float:
        return self._gap

    def wake(self) -> Handle[None]:
        return self.move(self._widest)

    def move(self, gap: float) -> Handle[None]:
        command = {"position": min(gap, self._widest) * self._settings.scale, "max_effort": self._settings.effort}
        return self._action.send({"command": command}, self._judge)


class RosHead:
    def __init__(self, bridge: Bridge, action: str, settings: HeadSettings) -> None:
        self._bridge = bridge
        self._settings = settings
        self._action = Action(bridge, action, _FOLLOW)

    def look_at(self, point: Array) -> Handle[None]:
        """The time allows for a turn from either end of its range."""
        angles = aim(self._settings.at, point).clip([-_PAN, -_TILT], [_PAN, _TILT])
        seconds = (np.abs(angles).max() + _PAN) / _HEAD_SPEED
        turn = self._action.send(_goal_at(self._bridge, self._settings.joints, angles, seconds), lambda *_: None)
        self._bridge.later(seconds + _GRACE, turn.cancel)
        return turn


class NoHead:
    def look_at(self, point: Array) -> Handle[None]:
        return finished(None)

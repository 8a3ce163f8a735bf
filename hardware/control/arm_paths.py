"""The arm's motions between poses, each checked against limits and collisions along its whole length."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hardware.body.collision import COLLISION, Workspace
from hardware.body.height_map import HeightMap
from hardware.body.time_scaling import timed
from hardware.devices.arm import Trajectory
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Failure

_HEADROOM = 0.055  # metres between the fingertips and the tallest object, in transit
_SPACING = np.array([0.01, 0.01, 0.01, 0.08])  # the longest step of a path: metres in x, y and z, and radians of yaw
_LARGEST_JUMP = 0.3  # radians of a joint in one step; more means that the posture has flipped
_TYPICAL_GAP = 0.06  # metres between the fingers
_TRANSIT_MARGIN = 0.02  # metres that the fingertips rise past an object that was between them
_PARKING_MARGIN = 0.04  # the same, before parking
_JOINT_SPACE_STEPS = 100


@dataclass(frozen=True, eq=False)
class ArmPath:
    """A step of a plan: the arm follows the trajectory, with the fingers at this gap."""

    trajectory: Trajectory
    gap: float

    def reversed(self) -> "ArmPath":
        path = self.trajectory
        return ArmPath(Trajectory(path.duration - path.times[::-1], path.joints[::-1]), self.gap)


class OutOfReach(Exception):
    pass


class Blocked(Exception):
    pass


def line(*poses: Array) -> Array:
    """Straight lines through the poses, in steps short enough that nothing is missed between two."""
    legs = [np.linspace(a, b, int(np.ceil(np.abs((b - a) / _SPACING).max())) + 1)[1:] for a, b in pairwise(poses)]
    return np.concatenate([poses[0][None], *legs])


def raised(poses: Array, by: float) -> Array:
    return poses + np.array([0, 0, by, 0])


class ArmPathPlanner:
    def __init__(self, workspace: Workspace, obstacles: Sequence[HeightMap]) -> None:
        self._workspace = workspace
        self._obstacles = obstacles
        self._chain = workspace.arm_model.chain
        self._fingers = workspace.arm_model.fingers
        self._forbidden: str | None = None  # a forbidden zone that blocked an otherwise clear path

    def _free(self, joints: Array, gap: float, *more: HeightMap) -> bool:
        hindrance = self._workspace.hindrance(joints, gap, (*self._obstacles, *more))
        if hindrance not in (None, COLLISION):
            self._forbidden = hindrance
        return hindrance is None

    def _failure(self, otherwise: str) -> Failure:
        return Failure(f"I would have to enter {self._forbidden}, and I may not." if self._forbidden else otherwise)

    def _reach(self, poses: Array, start: Array) -> Array:
        joints = self._chain.solve(poses, start)
        if joints is None or np.abs(np.diff(joints, axis=0)).max(initial=0) > _LARGEST_JUMP:
            raise OutOfReach
        return joints

    def _checked(self, joints: Array, gap: float, *more: HeightMap) -> ArmPath:
        """Timing rounds the corners, so it is the timed path that gets checked."""
        trajectory = timed(self._workspace.arm_model, joints, self._workspace.settings.hand_speed)
        if not self._free(trajectory.joints, gap, *more):
            raise Blocked
        return ArmPath(trajectory, gap)

    def _transit(self, start: Array, goal: Array, gap: float, *under: HeightMap) -> ArmPath:
        """Moves the empty hand up, across above everything, and down. If that is out of reach, both ends stay lower."""
        here = self._chain.pose(start)
        top = max((thing.top for thing in (*self._obstacles, *under)), default=0.0)
        level = top + self._fingers.depth_at(_TYPICAL_GAP) + _HEADROOM
        up, over = (raised(pose, max(0.0, level - pose[2])) for pose in (here, goal))
        try:
            joints = self._reach(line(here, up, over, goal), start)
        except OutOfReach:
            lower = [
                raised(pose, min(max(0.0, level - pose[2]), self._fingers.room + _TRANSIT_MARGIN))
                for pose in (here, goal)
            ]
            joints = self._reach(line(here, lower[0], (up + over) / 2, lower[1], goal), start)
        return self._checked(np.vstack([start, joints]), gap)

    def parking(self, start: Array, gap: float, *more: HeightMap) -> ArmPath:
        """The path to the parked pose.

        From a working posture the hand first rises straight up, since it may hide an object from the camera. From any
        other posture all joints turn together.
        """
        parked = self._chain.pose(self._chain.parked)
        try:
            if not self._chain.works_from(start):
                return self._checked(np.linspace(start, self._chain.parked, _JOINT_SPACE_STEPS), gap, *more)
            here = self._chain.pose(start)
            up = raised(here, float(np.clip(parked[2] - here[2], 0, self._fingers.room + _PARKING_MARGIN)))
            return self._checked(np.vstack([start, self._reach(line(here, up, parked), start)]), gap)
        except (Blocked, OutOfReach):
            raise self._failure(
                "I cannot get to my parked pose safely. Clear the way, or jog my arm near to it."
            ) from None

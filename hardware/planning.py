"""Turns a task into arm and hand steps, checked against limits and collisions along their whole length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hardware import collision, pa10
from hardware.arm import Trajectory
from hardware.arrays import Array
from hardware.grasping import Grasp, carried, grasps
from hardware.performer import Failure, Task
from hardware.relief import Relief
from hardware.settings import ArmSettings
from hardware.timing import timed

_LIFTS = (0.012, 0.04, 0.08, 0.14, 0.22)  # tried in turn until the load and the fingers clear everything
_DROPS = (
    0.002,
    0.01,
    0.018,
    0.026,
    0.034,
    0.042,
)  # how far above its support a load may be let go, when the fingers do not fit lower
_HAND_LENGTH, _HEADROOM = 0.195, 0.05
_SPACING = np.array([0.01, 0.01, 0.01, 0.08])


@dataclass(frozen=True, eq=False)
class Squeeze:
    """Close the fingers. If they meet nothing, take the `retreat` and report the `failure`."""

    failure: str
    retreat: tuple[Trajectory | float, ...]


Step = Trajectory | float | Squeeze  # a float is a gap to open to


@dataclass(frozen=True, eq=False)
class Plan:
    steps: tuple[Step, ...]
    load: Relief
    grasp: Grasp
    end: Array


class _OutOfReach(Exception):
    pass


class _Blocked(Exception):
    pass


def _line(*poses: Array) -> Array:
    """Straight lines through the poses, in steps short enough that nothing is missed between two."""
    legs = [np.linspace(a, b, int(np.ceil(np.abs((b - a) / _SPACING).max())) + 1)[1:] for a, b in pairwise(poses)]
    return np.concatenate([poses[0][None], *legs])


def _raised(poses: Array, by: float) -> Array:
    return poses + np.array([0, 0, by, 0])


def _reach(poses: Array, start: Array) -> Array:
    path = [start]
    for frame in pa10.pointing_down(poses):
        joints = pa10.solve(frame, path[-1])
        if joints is None or (len(path) > 1 and np.abs(joints - path[-1]).max() > 0.3):
            raise _OutOfReach
        path.append(joints)
    return np.array(path[1:])


class Planner:
    """Plans one task from the robot's present state. `holding` is the grasp that it already has on the load."""

    def __init__(self, task: Task, joints: Array, gap: float, holding: Grasp | None, settings: ArmSettings) -> None:
        self._task, self._joints, self._gap, self._holding, self._settings = task, joints, gap, holding, settings

    def plan(self) -> Plan:
        options = [self._holding] if self._holding else grasps(self._task.load)
        if not options:
            raise Failure("My fingers cannot get a grip on {it}: it is too wide or too flat.")
        usable = options if self._holding else self._feasible(options)
        blocked = False
        for path in self._task.paths:
            for grasp in usable:
                try:
                    return self._attempt(grasp, path)
                except _Blocked:
                    blocked = True
                except _OutOfReach:
                    continue
        raise Failure("Something blocks the way for {it}." if blocked else "That would take {it} out of my reach.")

    def _feasible(self, options: list[Grasp]) -> list[Grasp]:
        usable, reached = [], False
        for grasp in options:
            try:
                joints = _reach(_line(grasp.flange, _raised(grasp.flange, 0.1)), pa10.PARKED)
            except _OutOfReach:
                continue
            reached = True
            if self._free(joints, grasp.opening, self._task.obstacles):
                usable.append(grasp)
        if not usable:
            raise Failure("Other things block my fingers' way to {it}." if reached else "I cannot reach {it}.")
        return usable

    def _free(self, joints: Array, gap: float, obstacles: Sequence[Relief]) -> bool:
        spheres = collision.body(joints, gap)
        touches = collision.hits_table(spheres) or collision.hits(spheres, obstacles, self._settings.clearance)
        return not (touches or collision.hits_itself(spheres))

    def _checked(self, joints: Array, gap: float) -> Trajectory:
        """Timing rounds the corners, so it is the timed path that gets checked."""
        trajectory = timed(joints, self._settings.hand_speed)
        if not self._free(trajectory.joints, gap, self._task.obstacles):
            raise _Blocked
        return trajectory

    def _transit(self, start: Array, goal: Array, gap: float, load: Relief) -> Trajectory:
        """Up, across above everything, and down, with an empty hand."""
        here = pa10.downward_pose(start)
        level = max(thing.top for thing in (*self._task.obstacles, load)) + _HAND_LENGTH + _HEADROOM
        up, over = (_raised(pose, max(0.0, level - pose[2])) for pose in (here, goal))
        return self._checked(np.vstack([start, _reach(_line(here, up, over, goal), start)]), gap)

    def _landing(self, grasp: Grasp, end: Array) -> tuple[Array, float]:
        """The lowest pose over the path's end at which the fingers can open, and how wide."""
        for drop in _DROPS:
            joints = _reach(carried(grasp.flange, self._task.load.pose, _raised(end, drop - 0.001)[None]), pa10.PARKED)
            for gap in (grasp.opening, grasp.release):
                if all(self._free(joints, width, self._task.obstacles) for width in (gap, grasp.width)):
                    return _raised(end, drop), gap
        raise _Blocked

    def _carries(self, grasp: Grasp, path: Array, end: Array, start: Array) -> Iterator[Trajectory]:
        task = self._task
        for lift in _LIFTS:
            middle = _raised(path, lift)
            # It may stand close by other things at either end, but must keep its distance on the way.
            apart = (
                np.linalg.norm(path[:, None, :2] - path[[0, -1], :2], axis=-1).min(1).max() > 0.01 or path[-1, 3] != 0
            )
            if apart and collision.load_hits(
                task.load, _raised(_line(*middle), -0.008), task.obstacles, self._settings.clearance
            ):
                continue
            poses = _line(path[0], *middle, *([] if task.ends_held else [end]))
            joints = _reach(carried(grasp.flange, task.load.pose, poses), start)
            try:
                yield self._checked(np.vstack([start, joints]), grasp.width)
            except _Blocked:
                continue

    def _attempt(self, grasp: Grasp, path: Array) -> Plan:
        task, steps, joints = self._task, list[Step](), self._joints
        end, release = (path[-1], grasp.opening) if task.ends_held else self._landing(grasp, path[-1])
        if not self._holding:
            # After a stop the fingers may be around something, so they never close before the hand has left.
            opening = (
                max(grasp.opening, self._gap) if pa10.downward_pose(joints)[2] < _HAND_LENGTH * 2 else grasp.opening
            )
            approach = self._transit(joints, grasp.flange, opening, task.load)
            back = Trajectory(approach.duration - approach.times[::-1], approach.joints[::-1])
            steps += [opening, approach, Squeeze("I could not get hold of {it}.", (opening, back))]
            joints = approach.joints[-1]
        carry = next(self._carries(grasp, path, end, joints), None)
        if carry is None:
            raise _Blocked
        parked = pa10.downward_pose(pa10.PARKED)
        leave = (release, self._transit(carry.joints[-1], parked, release, task.load.moved(path[-1])))
        steps += [carry, Squeeze("I dropped {it}.", leave), *(() if task.ends_held else leave)]
        return Plan(tuple(steps), task.load, grasp, path[-1])

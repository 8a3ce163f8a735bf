"""Turns a task into arm and hand steps, checked against limits and collisions along their whole length."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from hardware import collision
from hardware.arm import Trajectory
from hardware.arrays import Array
from hardware.grasping import Grasp, carried, grasps
from hardware.performer import Failure, Task
from hardware.relief import Relief
from hardware.timing import timed

_LIFTS = (0.012, 0.04, 0.08, 0.14, 0.22)  # tried in turn until the load and the fingers clear everything
_DROPS = (0.002, 0.01, 0.018, 0.026, 0.034, 0.042)  # how high a load may be let go, when the fingers do not fit lower
_HEADROOM = 0.055
_SPACING = np.array([0.01, 0.01, 0.01, 0.08])


@dataclass(frozen=True, eq=False)
class Sweep:
    """The arm moves, with the fingers at this gap."""

    trajectory: Trajectory
    gap: float


@dataclass(frozen=True, eq=False)
class Squeeze:
    """Close the fingers. If they meet nothing, take the `retreat` and report the `failure`."""

    failure: str
    retreat: tuple[Sweep | float, ...]


Step = Sweep | float | Squeeze  # a float is a gap to open to


@dataclass(frozen=True, eq=False)
class Plan:
    """`carried` are the poses that the load passes through."""

    steps: tuple[Step, ...]
    load: Relief
    grasp: Grasp
    end: Array
    carried: Array
    obstacles: Sequence[Relief]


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


class Planner:
    """Plans one task from the robot's present state. `holding` is the grasp that it already has on the load."""

    def __init__(
        self, task: Task, joints: Array, gap: float, holding: Grasp | None, workspace: collision.Workspace
    ) -> None:
        self._task, self._joints, self._gap, self._holding, self._workspace = task, joints, gap, holding, workspace
        self._chain, self._fingers = workspace.anatomy.chain, workspace.anatomy.fingers
        self._reached = False
        self._feasible, self._approach = cache(self._can_take), cache(self._way_to)

    def plan(self) -> Plan:
        options = [self._holding] if self._holding else grasps(self._task.load, self._fingers)
        if not options:
            raise Failure("My fingers cannot get a grip on {it}: it is too wide or too flat.")
        if not (self._holding or any(map(self._feasible, options))):
            raise Failure("Other things block my fingers' way to {it}." if self._reached else "I cannot reach {it}.")
        blocked = False
        for path in self._task.paths:
            for grasp in options if self._holding else filter(self._feasible, options):
                try:
                    return self._attempt(grasp, path)
                except _Blocked:
                    blocked = True
                except _OutOfReach:
                    continue
        raise Failure("Something blocks the way for {it}." if blocked else "That would take {it} out of my reach.")

    def _reach(self, poses: Array, start: Array) -> Array:
        joints = self._chain.solve(poses, start)
        if joints is None or np.abs(np.diff(joints, axis=0)).max(initial=0) > 0.3:
            raise _OutOfReach
        return joints

    def _can_take(self, grasp: Grasp) -> bool:
        try:
            joints = self._reach(_line(grasp.flange, _raised(grasp.flange, 0.1)), self._chain.parked)
        except _OutOfReach:
            return False
        self._reached = True
        return self._workspace.free(joints, grasp.opening, self._task.obstacles)

    def _checked(self, joints: Array, gap: float, *more: Relief) -> Sweep:
        """Timing rounds the corners, so it is the timed path that gets checked."""
        trajectory = timed(self._workspace.anatomy, joints, self._workspace.settings.hand_speed)
        if not self._workspace.free(trajectory.joints, gap, (*self._task.obstacles, *more)):
            raise _Blocked
        return Sweep(trajectory, gap)

    def _transit(self, start: Array, goal: Array, gap: float, load: Relief) -> Sweep:
        """Up, across above everything, and down, with an empty hand. Where it cannot reach so high, it slopes."""
        here = self._chain.pose(start)
        level = max(thing.top for thing in (*self._task.obstacles, load)) + self._fingers.depth_at(0.06) + _HEADROOM
        up, over = (_raised(pose, max(0.0, level - pose[2])) for pose in (here, goal))
        try:
            joints = self._reach(_line(here, up, over, goal), start)
        except _OutOfReach:
            lower = [_raised(pose, min(max(0.0, level - pose[2]), self._fingers.room + 0.02)) for pose in (here, goal)]
            joints = self._reach(_line(here, lower[0], (up + over) / 2, lower[1], goal), start)
        return self._checked(np.vstack([start, joints]), gap)

    def _way_to(self, grasp: Grasp) -> tuple[float, list[Sweep]]:
        """The gap to open to, and the way to the load. An arm that was left in another posture parks first."""
        joints, way = self._joints, []
        # After a stop the fingers may be around something, so they never close before the hand has left.
        low = self._chain.pose(joints)[2] < 2 * self._fingers.depth_at(0.06)
        opening = min(max(grasp.opening, self._gap * low), self._fingers.widest)
        if not self._chain.works_from(joints):
            try:
                way.append(self._checked(np.linspace(joints, self._chain.parked, 100), opening, self._task.load))
            except _Blocked:
                raise Failure("I cannot get to my parked pose safely. Jog my arm near to it.") from None
            joints = self._chain.parked
        return opening, [*way, self._transit(joints, grasp.flange, opening, self._task.load)]

    def _landing(self, grasp: Grasp, end: Array) -> tuple[Array, float]:
        """The lowest pose over the path's end at which the fingers can open, and how wide."""
        ends = np.array([_raised(end, drop - 0.001) for drop in _DROPS])
        solved = self._reach(carried(grasp.flange, self._task.load.pose, ends), self._chain.parked)
        for drop, joints in zip(_DROPS, solved, strict=True):
            for gap in (grasp.opening, grasp.release):
                if all(self._workspace.free(joints[None], width, self._task.obstacles) for width in (gap, grasp.width)):
                    return _raised(end, drop), gap
        raise _Blocked

    def _carry(self, grasp: Grasp, path: Array, end: Array, start: Array) -> tuple[Sweep, Array]:
        task, clearance = self._task, self._workspace.settings.clearance
        # It may stand close by other things at either end, but must keep its distance on the way.
        apart = np.linalg.norm(path[:, None, :2] - path[[0, -1], :2], axis=-1).min(1).max() > 0.01 or path[-1, 3] != 0
        for lift in _LIFTS:
            middle = _raised(path, lift)
            if apart and collision.load_hits(task.load, _raised(_line(*middle), -0.008), task.obstacles, clearance):
                continue
            poses = _line(path[0], *middle, *([] if task.ends_held else [end]))
            if not self._workspace.trespasses(task.load.spheres(poses)):
                joints = self._reach(carried(grasp.flange, task.load.pose, poses), start)
                with suppress(_Blocked):
                    return self._checked(np.vstack([start, joints]), grasp.width), poses
        raise _Blocked

    def _attempt(self, grasp: Grasp, path: Array) -> Plan:
        task, steps, joints = self._task, list[Step](), self._joints
        end, release = (path[-1], grasp.opening) if task.ends_held else self._landing(grasp, path[-1])
        if not self._holding:
            opening, way = self._approach(grasp)
            last = way[-1].trajectory
            back = Sweep(Trajectory(last.duration - last.times[::-1], last.joints[::-1]), opening)
            steps += [opening, *way, Squeeze("I could not get hold of {it}.", (opening, back))]
            joints = last.joints[-1]
        carry, poses = self._carry(grasp, path, end, joints)
        parked = self._chain.pose(self._chain.parked)
        leave = (release, self._transit(carry.trajectory.joints[-1], parked, release, task.load.moved(path[-1])))
        steps += [carry, Squeeze("I dropped {it}.", leave), *(() if task.ends_held else leave)]
        return Plan(tuple(steps), task.load, grasp, path[-1], poses, task.obstacles)

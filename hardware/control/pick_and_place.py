"""Turns a task into arm and hand steps."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np

from hardware.body import collision
from hardware.body.height_map import HeightMap
from hardware.body.task import Task
from hardware.control.arm_paths import ArmPath, ArmPathPlanner, Blocked, OutOfReach, line, raised
from hardware.control.grasps import Grasp, carried, grasps
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Failure

_LIFTS = (0.012, 0.04, 0.08, 0.14, 0.22)  # metres, tried in turn until the load and the fingers clear everything
# Heights in metres from which a load may be let go, if the fingers fit no lower.
_DROPS = (0.002, 0.01, 0.018, 0.026, 0.034, 0.042, 0.05)
_APPROACH = 0.1  # metres straight above a grasp that must be free
_TYPICAL_GAP = 0.06  # metres between the fingers
_HOVER_MARGIN = 0.02  # metres between the fingertips and the load while the fingers open
_LANDING_MARGIN = 0.001  # metres lower than the release at which the fingers must still fit
_IN_PLACE = 0.01  # metres: a path that stays this near its ends does not travel
_CARRY_MARGIN = 0.008  # metres lower than planned at which the load must still clear everything


@dataclass(frozen=True, eq=False)
class Squeeze:
    """Close the fingers. If they meet nothing, take the `retreat` and report the `failure`."""

    failure: str
    retreat: tuple[ArmPath | float, ...]


Step = ArmPath | float | Squeeze  # a float is a gap to open to


@dataclass(frozen=True, eq=False)
class Payload:
    """`carried` are the poses that the load passes through."""

    load: HeightMap
    grasp: Grasp
    carried: Array
    end: Array


@dataclass(frozen=True, eq=False)
class Plan:
    steps: tuple[Step, ...]
    obstacles: Sequence[HeightMap]
    payload: Payload | None = None


class Planner(ArmPathPlanner):
    """Plans one task from the robot's present state. `holding` is the grasp that it already has on the load."""

    def __init__(
        self, task: Task, joints: Array, gap: float, holding: Grasp | None, workspace: collision.Workspace
    ) -> None:
        super().__init__(workspace, task.obstacles)
        self._task = task
        self._joints = joints
        self._gap = gap
        self._holding = holding
        self._reached = False
        self._feasible = cache(self._can_take)
        self._approach = cache(self._way_to)

    def plan(self) -> Plan:
        options = [self._holding] if self._holding else grasps(self._task.load, self._fingers)
        if not options:
            raise Failure("My fingers cannot get a grip on {it}: it is too wide or too flat.")
        if not (self._holding or any(map(self._feasible, options))):
            raise self._failure(
                "Other things block my fingers' way to {it}." if self._reached else "I cannot reach {it}."
            )
        blocked = False
        for path in self._task.paths:
            for grasp in options if self._holding else filter(self._feasible, options):
                try:
                    return self._attempt(grasp, path)
                except Blocked:
                    blocked = True
                except OutOfReach:
                    continue
        raise self._failure(
            "Something blocks the way for {it}." if blocked else "That would take {it} out of my reach."
        )

    def _can_take(self, grasp: Grasp) -> bool:
        try:
            joints = self._reach(line(grasp.entry, raised(grasp.entry, _APPROACH)), self._chain.parked)
        except OutOfReach:
            return False
        self._reached = True
        return self._free(joints, grasp.opening)

    def _way_to(self, grasp: Grasp) -> tuple[list[Step], tuple[ArmPath | float, ...]]:
        """The way to the load, and the way back from it. An arm that was left in another posture parks first."""
        joints = self._joints
        load = self._task.load
        way = list[Step]()
        if not self._chain.works_from(joints):
            way, joints = [self.parking(joints, self._gap, load)], self._chain.parked
        if self._chain.pose(joints)[2] < 2 * self._fingers.depth_at(_TYPICAL_GAP):
            # After a stop the fingers may be around something, so they never close before the hand has left.
            opening = min(max(grasp.opening, self._gap), self._fingers.widest)
            arm_paths = [self._transit(joints, grasp.entry, opening, load)]
            way += [opening, *arm_paths]
        else:  # the arm sets off at once, and the fingers open over the load
            opening = grasp.opening
            over = raised(grasp.flange, self._fingers.room + _HOVER_MARGIN)
            arm_paths = [self._transit(joints, over, self._gap, load)]
            top = arm_paths[0].trajectory.joints[-1]
            arm_paths.append(self._checked(self._reach(line(over, grasp.entry), top), opening))
            way += [arm_paths[0], opening, arm_paths[1]]
        if grasp.sink:
            entered = arm_paths[-1].trajectory.joints[-1]
            arm_paths.append(self._checked(self._reach(line(grasp.entry, grasp.flange), entered), grasp.snug))
            way += [grasp.snug, arm_paths[-1]]
        return way, tuple(step for arm_path in arm_paths[::-1] for step in (arm_path.gap, arm_path.reversed()))

    def _landing(self, grasp: Grasp, end: Array) -> tuple[Array, float]:
        """The lowest pose over the path's end at which the fingers can open, and how wide."""
        ends = np.array([raised(end, drop - _LANDING_MARGIN) for drop in _DROPS])
        solved = self._reach(carried(grasp.flange, self._task.load.pose, ends), self._chain.parked)
        for drop, joints in zip(_DROPS, solved, strict=True):
            for gap in (grasp.opening, grasp.release):
                if all(self._free(joints[None], width) for width in (gap, grasp.width)):
                    return raised(end, drop), gap
        raise Blocked

    def _carry(self, grasp: Grasp, path: Array, end: Array, start: Array) -> tuple[ArmPath, Array]:
        task = self._task
        clearance = self._workspace.settings.clearance
        # The load may stand close by other things at either end, but must keep its distance on the way.
        from_ends = np.linalg.norm(path[:, None, :2] - path[[0, -1], :2], axis=-1).min(1)
        travels = from_ends.max() > _IN_PLACE or path[-1, 3] != 0
        for lift in _LIFTS:
            middle = raised(path, lift)
            if travels and collision.load_hits(
                task.load, raised(line(*middle), -_CARRY_MARGIN), task.obstacles, clearance
            ):
                continue
            poses = line(path[0], *middle, *([] if task.ends_held else [end]))
            if place := self._workspace.trespassed(task.load.spheres(poses)):
                self._forbidden = place
            else:
                joints = self._reach(carried(grasp.flange, task.load.pose, poses), start)
                with suppress(Blocked):
                    return self._checked(np.vstack([start, joints]), grasp.width), poses
        raise Blocked

    def _attempt(self, grasp: Grasp, path: Array) -> Plan:
        task = self._task
        steps = list[Step]()
        joints = self._joints
        end, release = (path[-1], grasp.opening) if task.ends_held else self._landing(grasp, path[-1])
        if not self._holding:
            way, back = self._approach(grasp)
            steps += [*way, Squeeze("I could not get hold of {it}.", back)]
            joints = [step for step in way if isinstance(step, ArmPath)][-1].trajectory.joints[-1]
        carry, poses = self._carry(grasp, path, end, joints)
        parked = self._chain.pose(self._chain.parked)
        leave = (release, self._transit(carry.trajectory.joints[-1], parked, release, task.load.moved(path[-1])))
        steps += [carry, Squeeze("I dropped {it}.", leave), *(() if task.ends_held else leave)]
        return Plan(tuple(steps), task.obstacles, Payload(task.load, grasp, poses, path[-1]))

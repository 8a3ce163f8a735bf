"""The `Performer` that moves the arm and hand: it plans their steps, and runs them one after another."""

from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from hardware.body.collision import Workspace
from hardware.body.height_map import HeightMap
from hardware.body.task import Task
from hardware.body.time_scaling import remainder
from hardware.control.arm_paths import ArmPath, ArmPathPlanner
from hardware.control.grasps import carried
from hardware.control.performer import SweptVolume
from hardware.control.pick_and_place import Payload, Plan, Planner, Squeeze, Step
from hardware.devices.arm import Arm, Hand
from hardware.runtime.arrays import Array
from hardware.runtime.clock import Clock
from hardware.runtime.errors import Failure, Slipped
from hardware.runtime.jobs import Handle, Routine
from hardware.safety.guard import Guard, Steps
from hardware.safety.stop_latch import StopLatch

_COMING_TO_REST = 0.5  # seconds
_LOOSENING = 0.015  # metres by which the fingers open before parking
_PICTURE_DELAYS = np.array([0.1, 0.2, 0.3, 0.4])  # seconds by which a picture may be older than the joints
_TYPICAL_GAP = 0.06  # metres between the fingers, when they hold nothing
_PARKED_TOLERANCE = 0.05  # radians
_UNKNOWN_OPENING = 1.2  # times the widest gap: how far open the fingers may be before they are woken
_UNKNOWN_GAPS = 8  # how many gaps are covered then
_SAMPLE_TIME = 0.2  # seconds between the poses of a swept volume


class Manipulator:
    def __init__(self, arm: Arm, hand: Hand, latch: StopLatch, clock: Clock, workspace: Workspace) -> None:
        self._guard = Guard(arm, hand, latch, clock, workspace)
        self._latch = latch
        self._clock = clock
        self._workspace = workspace
        self._arm_model = workspace.arm_model
        self._gripped: Payload | None = None
        self._running: tuple[Plan, Sequence[Step], float] | None = None  # the steps left, and when the first began

    @property
    def reach(self) -> float:
        return self._arm_model.reach

    @property
    def sweeping(self) -> bool:
        return bool((running := self._running) and isinstance(running[1][0], ArmPath))

    def plan(self, task: Task) -> Plan:
        self._latch.check()
        joints = self._guard.joints()
        gripped = self._gripped
        holding = replace(gripped.grasp, flange=self._arm_model.chain.pose(joints)) if gripped else None
        return Planner(task, joints, self._guard.gap(), holding, self._workspace).plan()

    def plan_parking(self, obstacles: Sequence[HeightMap]) -> Plan:
        """Fingers that were stopped while closing may have hold of something, so they open a little first."""
        self._latch.check()
        gap = min(self._guard.gap() + _LOOSENING, self._arm_model.fingers.widest)
        return Plan((gap, ArmPathPlanner(self._workspace, obstacles).parking(self._guard.joints(), gap)), obstacles)

    def start(self, plan: Plan) -> Handle[Array | None]:
        return Routine(self._run(plan))

    def wake(self) -> Handle[None]:
        self.let_go()
        return Routine(self._guard.wake())

    def route(self, plan: Plan) -> Array:
        joints = np.concatenate([step.trajectory.joints[::2] for step in plan.steps if isinstance(step, ArmPath)])
        frames = self._arm_model.chain.flange(joints)
        gap = plan.payload.grasp.width if plan.payload else _TYPICAL_GAP
        return frames[:, :3, 3] + frames[:, :3, 2] * self._arm_model.fingers.depth_at(gap)

    def _load_at(self, payload: Payload, joints: Sequence[Array] | Array) -> Array:
        flange_poses = np.array([self._arm_model.chain.pose(each) for each in joints])
        return carried(payload.load.pose, payload.grasp.flange, flange_poses)

    def held(self) -> HeightMap | None:
        payload = self._gripped
        return payload.load.moved(self._load_at(payload, [self._guard.joints()])[0]) if payload else None

    def stowed(self) -> bool:
        return bool(np.abs(self._guard.joints() - self._arm_model.chain.parked).max() < _PARKED_TOLERANCE)

    def body(self) -> Array:
        """Until the hand has been woken, its fingers may be anywhere."""
        joints = self._guard.joints()[None]
        gaps = (
            [self._guard.gap()]
            if self._latch.enabled
            else np.linspace(0, _UNKNOWN_OPENING * self._arm_model.fingers.widest, _UNKNOWN_GAPS)
        )
        return np.concatenate([self._arm_model.spheres(joints, gap)[0] for gap in gaps])

    def underway(self) -> SweptVolume | None:
        if not (running := self._running):
            return None
        plan, steps, began = running
        now = self._clock.now()
        spheres = self._arm_model.spheres
        trail = self._guard.joints()[None]
        if isinstance(steps[0], ArmPath):
            trail = np.vstack([trail, steps[0].trajectory.at(now - began - _PICTURE_DELAYS)])
        gaps = {self._guard.gap(), 0.0, *(step.gap for step in plan.steps if isinstance(step, ArmPath))}
        own = [spheres(trail, gap).reshape(-1, 4) for gap in gaps]
        ahead = [np.empty((0, 4))]
        if payload := plan.payload:
            own.append(payload.load.spheres(np.array([payload.load.pose, payload.end, *self._load_at(payload, trail)])))
            ahead += [payload.load.spheres(payload.carried)] * any(isinstance(step, Squeeze) for step in steps)
        for step in steps:
            if isinstance(step, ArmPath):
                times = np.arange(
                    now - began if step is steps[0] else 0, step.trajectory.duration + _SAMPLE_TIME, _SAMPLE_TIME
                )
                ahead.append(self._arm_model.moving(spheres(step.trajectory.at(times), step.gap)).reshape(-1, 4))
        return SweptVolume(np.concatenate(own), np.concatenate(ahead))

    def let_go(self) -> None:
        self._gripped = None

    def _run(self, plan: Plan) -> Generator[None, None, Array | None]:
        try:
            yield from self._steps(plan, plan.steps)
        finally:
            self._running = None
        return plan.payload.end if plan.payload else None

    def _follow(self, plan: Plan, arm_path: ArmPath, later: Sequence[Step]) -> Steps:
        """Follows one path. After a pause, the arm resumes it from wherever it came to rest."""
        began = self._clock.now()
        while not (yield from self._guard.follow(arm_path.trajectory, arm_path.gap, plan.obstacles)):
            self._running, paused_at = None, self._clock.now()
            while self._latch.paused or self._clock.now() < paused_at + _COMING_TO_REST:
                yield
            speed = self._workspace.settings.hand_speed
            rest = remainder(self._arm_model, arm_path.trajectory, self._guard.joints(), paused_at - began, speed)
            arm_path, began = replace(arm_path, trajectory=rest), self._clock.now()
            self._running = plan, [arm_path, *later], began

    def _steps(self, plan: Plan, steps: Sequence[Step]) -> Steps:
        for index, step in enumerate(steps):
            while self._latch.holding or self._latch.paused:
                self._running = None
                yield
            self._running = plan, steps[index:], self._clock.now()
            if isinstance(step, ArmPath):
                yield from self._follow(plan, step, steps[index + 1 :])
            elif isinstance(step, Squeeze):
                assert plan.payload
                yield from self._guard.grip(0.0)
                if self._guard.gap() < plan.payload.grasp.least:
                    kind = Failure if self._gripped else Slipped
                    yield from self._steps(plan, step.retreat)
                    raise kind(step.failure)
                self._gripped = plan.payload
            else:
                self.let_go()
                yield from self._guard.grip(step)

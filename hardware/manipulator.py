"""The performer that really moves: it plans for the arm and hand, and runs the steps one after another."""

from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from hardware.arm import Arm, Hand
from hardware.arrays import Array
from hardware.clock import Clock
from hardware.collision import Workspace
from hardware.grasping import carried
from hardware.guard import Guard, Steps
from hardware.handles import Handle, Routine
from hardware.latch import Latch
from hardware.performer import Failure, Slipped, Task, Underway
from hardware.planning import Plan, Planner, Squeeze, Step, Sweep
from hardware.relief import Relief

_TRAIL = np.array([0.1, 0.2, 0.3, 0.4])  # seconds by which a picture may be older than the joints


class Manipulator:
    def __init__(self, arm: Arm, hand: Hand, latch: Latch, clock: Clock, workspace: Workspace) -> None:
        self._guard = Guard(arm, hand, latch, clock, workspace)
        self._latch, self._clock, self._workspace, self._anatomy = latch, clock, workspace, workspace.anatomy
        self._gripped: Plan | None = None
        self._running: tuple[Plan, Sequence[Step], float] | None = None  # the steps left, and when the first began

    @property
    def reach(self) -> float:
        return self._anatomy.reach

    @property
    def sweeping(self) -> bool:
        return bool((running := self._running) and isinstance(running[1][0], Sweep))

    def plan(self, task: Task) -> Plan:
        self._latch.check()
        joints, gripped = self._guard.joints(), self._gripped
        holding = replace(gripped.grasp, flange=self._anatomy.chain.pose(joints)) if gripped else None
        return Planner(task, joints, self._guard.gap(), holding, self._workspace).plan()

    def start(self, plan: Plan) -> Handle[Array]:
        return Routine(self._run(plan))

    def wake(self) -> Handle[None]:
        self.let_go()
        return Routine(self._guard.wake())

    def route(self, plan: Plan) -> Array:
        joints = np.concatenate([step.trajectory.joints[::2] for step in plan.steps if isinstance(step, Sweep)])
        frames = self._anatomy.chain.flange(joints)
        return frames[:, :3, 3] + frames[:, :3, 2] * self._anatomy.fingers.depth_at(plan.grasp.width)

    def _load_at(self, plan: Plan, joints: Sequence[Array] | Array) -> Array:
        return carried(plan.load.pose, plan.grasp.flange, np.array([self._anatomy.chain.pose(each) for each in joints]))

    def held(self) -> Relief | None:
        plan = self._gripped
        return plan.load.moved(self._load_at(plan, [self._guard.joints()])[0]) if plan else None

    def stowed(self) -> bool:
        return bool(np.abs(self._guard.joints() - self._anatomy.chain.parked).max() < 0.05)

    def body(self) -> Array:
        return self._anatomy.spheres(self._guard.joints()[None], self._guard.gap())[0]

    def underway(self) -> Underway | None:
        if not (running := self._running):
            return None
        (plan, steps, began), now, spheres = running, self._clock.now(), self._anatomy.spheres
        trail = self._guard.joints()[None]
        if isinstance(steps[0], Sweep):
            trail = np.vstack([trail, steps[0].trajectory.at(now - began - _TRAIL)])
        own = [spheres(trail, gap).reshape(-1, 4) for gap in (self._guard.gap(), plan.grasp.opening, 0.0)]
        own.append(plan.load.spheres(np.array([plan.load.pose, plan.end, *self._load_at(plan, trail)])))
        ahead = [plan.load.spheres(plan.carried)] if any(isinstance(s, Squeeze) for s in steps) else [np.empty((0, 4))]
        for step in steps:
            if isinstance(step, Sweep):
                times = np.arange(now - began if step is steps[0] else 0, step.trajectory.duration + 0.2, 0.2)
                ahead.append(self._anatomy.moving(spheres(step.trajectory.at(times), step.gap)).reshape(-1, 4))
        return Underway(np.concatenate(own), np.concatenate(ahead))

    def let_go(self) -> None:
        self._gripped = None

    def _run(self, plan: Plan) -> Generator[None, None, Array]:
        try:
            yield from self._steps(plan, plan.steps)
        finally:
            self._running = None
        return plan.end

    def _steps(self, plan: Plan, steps: Sequence[Step]) -> Steps:
        for index, step in enumerate(steps):
            while self._latch.holding:
                yield
            self._running = plan, steps[index:], self._clock.now()
            if isinstance(step, Sweep):
                yield from self._guard.follow(step.trajectory, step.gap, plan.obstacles)
            elif isinstance(step, Squeeze):
                yield from self._guard.grip(0.0)
                if self._guard.gap() < 0.4 * plan.grasp.width:
                    kind = Failure if self._gripped else Slipped
                    yield from self._steps(plan, step.retreat)
                    raise kind(step.failure)
                self._gripped = plan
            else:
                self.let_go()
                yield from self._guard.grip(step)

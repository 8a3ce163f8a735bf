"""The performer that really moves: it plans for the arm and hand, and runs the steps one after another."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import NoReturn

import numpy as np

from hardware import barrett, collision, pa10
from hardware.arm import Arm, Hand, Trajectory
from hardware.arrays import Array
from hardware.clock import Clock
from hardware.grasping import carried
from hardware.guard import JOINT_TOLERANCE, GuardedArm, GuardedHand, Latch
from hardware.handles import Handle, Routine
from hardware.performer import Failure, Slipped, Task
from hardware.planning import Plan, Planner, Squeeze, Step
from hardware.relief import Relief
from hardware.settings import ArmSettings

_FINGER_TIME = 4.0


class Manipulator:
    def __init__(self, arm: Arm, hand: Hand, latch: Latch, clock: Clock, settings: ArmSettings) -> None:
        self._arm, self._hand = GuardedArm(arm, latch, settings.hand_speed), GuardedHand(hand, latch)
        self._latch, self._clock, self._settings = latch, clock, settings
        self._gripped: Plan | None = None

    def plan(self, task: Task) -> Plan:
        joints, gripped = self._arm.joints(), self._gripped
        holding = replace(gripped.grasp, flange=pa10.downward_pose(joints)) if gripped else None
        return Planner(task, joints, self._hand.gap(), holding, self._settings).plan()

    def start(self, plan: Plan) -> Handle[Array]:
        return Routine(self._run(plan))

    def route(self, plan: Plan) -> Array:
        frames = pa10.flange(np.concatenate([step.joints[::2] for step in plan.steps if isinstance(step, Trajectory)]))
        return frames[:, :3, 3] + frames[:, :3, 2] * barrett.depth_at(plan.grasp.width)

    def held(self) -> Relief | None:
        if not (plan := self._gripped):
            return None
        here = pa10.downward_pose(self._arm.joints())
        return plan.load.moved(carried(plan.load.pose, plan.grasp.flange, here[None])[0])

    def stowed(self) -> bool:
        return bool(np.abs(self._arm.joints() - pa10.PARKED).max() < 0.05)

    def body(self) -> Array:
        return collision.body(self._arm.joints()[None], self._hand.gap())[0]

    def let_go(self) -> None:
        self._gripped = None

    def _run(self, plan: Plan) -> Generator[None, None, Array]:
        yield from self._steps(plan, plan.steps)
        return plan.end

    def _steps(self, plan: Plan, steps: Sequence[Step]) -> Generator[None, None, None]:
        for step in steps:
            while self._latch.holding:
                yield
            if isinstance(step, Trajectory):
                yield from self._await(self._arm.follow(step), 1.1 * step.duration + 0.5)
                if not np.abs(self._arm.joints() - step.joints[-1]).max() <= JOINT_TOLERANCE:
                    self._halt("something held the arm back")
            elif isinstance(step, Squeeze):
                yield from self._await(self._hand.move(0.0), _FINGER_TIME)
                if self._hand.gap() < 0.4 * plan.grasp.width:
                    kind = Failure if self._gripped else Slipped
                    yield from self._steps(plan, step.retreat)
                    raise kind(step.failure)
                self._gripped = plan
            else:
                self.let_go()
                yield from self._await(self._hand.move(step), _FINGER_TIME)

    def _await(self, motion: Handle[None], seconds: float) -> Generator[None, None, None]:
        deadline = self._clock.now() + seconds
        try:
            while not motion.done():
                if self._clock.now() > deadline:
                    self._halt("a motion did not end in time")
                yield
        finally:
            motion.cancel()
        if self._latch.reason:
            self._halt(self._latch.reason)

    def _halt(self, reason: str) -> NoReturn:
        self._latch.trip(reason)
        raise Failure("I could not finish moving {it}.")

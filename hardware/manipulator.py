"""The performer that really moves: it plans for the arm and hand, and runs the steps one after another."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from hardware import collision, pa10
from hardware.arm import Arm, Hand, Trajectory
from hardware.arrays import Array
from hardware.clock import Clock
from hardware.grasping import carried
from hardware.guard import JOINT_TOLERANCE, GuardedArm, GuardedHand, Latch
from hardware.handles import Handle, Routine
from hardware.performer import Failure, Task
from hardware.planning import Fingers, Plan, Planner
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

    def held(self) -> Relief | None:
        if not (plan := self._gripped):
            return None
        here = pa10.downward_pose(self._arm.joints())
        return plan.load.moved(carried(plan.load.pose, plan.grasp.flange, here[None])[0])

    def body(self) -> Array:
        return collision.body(self._arm.joints()[None], self._hand.gap())[0]

    def let_go(self) -> None:
        self._gripped = None

    def _run(self, plan: Plan) -> Generator[None, None, Array]:
        for step in plan.steps:
            if isinstance(step, Trajectory):
                yield from self._await(self._arm.follow(step), 1.1 * step.duration + 0.5)
                if not np.abs(self._arm.joints() - step.joints[-1]).max() <= JOINT_TOLERANCE:
                    raise Failure("Something held my arm back while I was moving {it}.")
            elif isinstance(step, Fingers):
                # Squeezing again shows a lost load, since the fingers then meet nothing.
                yield from self._await(self._hand.move(0.0), _FINGER_TIME)
                if self._hand.gap() < 0.4 * plan.grasp.width:
                    self.let_go()
                    raise Failure("I could not get hold of {it}." if step is Fingers.GRIP else "I dropped {it}.")
                if step is Fingers.GRIP:
                    self._gripped = plan
            else:
                self.let_go()
                yield from self._await(self._hand.move(step), _FINGER_TIME)
        return plan.end

    def _await(self, motion: Handle[None], seconds: float) -> Generator[None, None, None]:
        deadline = self._clock.now() + seconds
        try:
            while not motion.done():
                if self._clock.now() > deadline:
                    raise Failure("My arm did not finish its motion in time.")
                yield
        finally:
            motion.cancel()
        if self._latch.reason:
            raise Failure("I was halted.")

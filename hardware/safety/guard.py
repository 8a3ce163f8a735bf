"""Checks and supervises every motion of the arm and the hand, simulated or real.

It decides what may be sent, how long it may take, and when it is done. Each method is a generator that takes one step
for each tick.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import NoReturn

import numpy as np

from hardware.body.collision import Workspace
from hardware.body.height_map import HeightMap
from hardware.body.time_scaling import overspeed
from hardware.devices.arm import JOINT_TOLERANCE, Arm, Hand, Trajectory
from hardware.runtime.clock import Clock
from hardware.runtime.errors import Failure, Fault
from hardware.runtime.jobs import Handle
from hardware.safety.stop_latch import StopLatch

_FINGER_TIME = 5.0  # seconds allowed for opening or closing
_WAKING_TIME = 20.0  # seconds
_OVERRUN = 1.1  # times its planned duration that a trajectory may take
_GRACE = 0.5  # seconds on top of that
Steps = Generator[None, None, None]


class Guard:
    def __init__(self, arm: Arm, hand: Hand, latch: StopLatch, clock: Clock, workspace: Workspace) -> None:
        self._arm = arm
        self._hand = hand
        self._latch = latch
        self._clock = clock
        self._workspace = workspace
        self.joints = arm.joints
        self.gap = hand.gap

    def follow(self, trajectory: Trajectory, gap: float, obstacles: Sequence[HeightMap]) -> Generator[None, None, bool]:
        """Checks the trajectory and runs it. Returns False if a pause has cut it short."""
        arm_model = self._workspace.arm_model
        hand_speed = self._workspace.settings.hand_speed

        def at(index: int) -> bool:
            return bool(np.abs(trajectory.joints[index] - self.joints()).max() <= JOINT_TOLERANCE)

        def start() -> Handle[None]:
            if not at(0):
                raise Failure("My arm is not where my plan begins.")
            return self._arm.follow(trajectory)

        # Written so that a NaN fails each test.
        if not (arm_model.chain.allows(trajectory.joints) and overspeed(arm_model, trajectory, hand_speed) <= 1):
            raise Failure("That motion would break my arm's limits.")
        if hindrance := self._workspace.hindrance(trajectory.joints, gap, obstacles):
            raise Failure(f"That motion would run into {hindrance}.")
        allowed = _OVERRUN * trajectory.duration + _GRACE
        with closing(self._supervise(start, allowed, lambda: at(-1))) as motion:
            for _ in motion:
                if self._latch.paused:
                    return False
                yield
        return True

    def grip(self, gap: float) -> Steps:
        yield from self._supervise(lambda: self._hand.move(gap), _FINGER_TIME)

    def wake(self) -> Steps:
        yield from self._supervise(self._hand.wake, _WAKING_TIME)

    def _supervise(
        self, start: Callable[[], Handle[None]], seconds: float, arrived: Callable[[], bool] = lambda: True
    ) -> Steps:
        deadline = self._clock.now() + seconds
        motion = None
        try:
            motion = self._latch.admit(start)
            while True:
                over = motion.done()
                if self._latch.reason:
                    self._halt(self._latch.reason)
                if over:
                    motion.result()
                if arrived() and over:  # `arrived` comes first, since it also notices stale joints
                    return
                if self._clock.now() > deadline:
                    self._halt("something held the arm back" if over else "a motion did not end in time")
                yield
        except Fault as fault:
            self._halt(fault.reason)
        finally:
            if motion:
                motion.cancel()

    def _halt(self, reason: str) -> NoReturn:
        self._latch.fail(reason)
        raise Failure("I could not finish moving {it}.")

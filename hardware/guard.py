"""The stop latch and the last checks before an actuator. Every motion goes through here."""

import threading
from collections.abc import Callable

import numpy as np

from hardware import pa10
from hardware.arm import Arm, Hand, Trajectory
from hardware.handles import Handle
from hardware.performer import Failure
from hardware.timing import overspeed

JOINT_TOLERANCE = 0.01


class Latch:
    """Once tripped, from any thread, it cancels the running motions and starts no other until it is reset."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._motions: list[Handle[None]] = []
        self._reset_wanted = False
        self.reason: str | None = None
        self.holding = False  # a pause: the stretch of motion under way ends, and the next one waits

    @property
    def busy(self) -> bool:
        return not all(motion.done() for motion in self._motions)

    def trip(self, reason: str) -> None:
        with self._lock:
            self.reason, self._reset_wanted = self.reason or reason, False
            for motion in self._motions:
                motion.cancel()

    def request_reset(self) -> None:
        with self._lock:
            self._reset_wanted = self.reason is not None

    def release(self) -> bool:
        """Grant a reset that was asked for. Call it only once the stopped work is dropped, so that none resumes."""
        with self._lock:
            if self._reset_wanted:
                self.reason, self._reset_wanted = None, False
            return self.reason is None

    def admit(self, start: Callable[[], Handle[None]]) -> Handle[None]:
        with self._lock:
            if self.reason:
                raise Failure("I am halted, and need a reset.")
            self._motions = [*(motion for motion in self._motions if not motion.done()), start()]
            return self._motions[-1]


class GuardedArm:
    def __init__(self, arm: Arm, latch: Latch, hand_speed: float) -> None:
        self._arm, self._latch, self._hand_speed = arm, latch, hand_speed
        self.joints = arm.joints

    def follow(self, trajectory: Trajectory) -> Handle[None]:
        # Written so that a NaN fails each test.
        if not np.abs(trajectory.joints[0] - self._arm.joints()).max() <= JOINT_TOLERANCE:
            raise Failure("My arm is not where my plan begins.")
        if not ((np.abs(trajectory.joints) <= pa10.LIMITS).all() and overspeed(trajectory, self._hand_speed) <= 1):
            raise Failure("That motion would break my arm's limits.")
        return self._latch.admit(lambda: self._arm.follow(trajectory))


class GuardedHand:
    def __init__(self, hand: Hand, latch: Latch) -> None:
        self._hand, self._latch = hand, latch
        self.gap = hand.gap

    def move(self, gap: float) -> Handle[None]:
        return self._latch.admit(lambda: self._hand.move(gap))

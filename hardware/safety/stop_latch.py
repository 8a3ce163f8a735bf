"""The stop latch. Every motion of every actuator starts through it."""

import threading
from collections import deque
from collections.abc import Callable

from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle

NOT_ENABLED = "My motors are off. The operator must enable them first."
_MOST_FAULTS = 10


class StopLatch:
    """Once tripped, from any thread, it cancels the running motions and starts no other until it is reset."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._motions: list[Handle[None]] = []
        self._reset_wanted = False
        self.reason: str | None = None
        self.faults: deque[str] = deque(maxlen=_MOST_FAULTS)  # that the person has not been told of yet
        self.enabled = True
        self.paused = False  # the person is objecting: the arm comes to rest at once, and can go on from there
        self.holding = False  # the current motion runs to its end, and the next one waits

    @property
    def busy(self) -> bool:
        return not all(motion.done() for motion in self._motions)

    def trip(self, reason: str) -> None:
        with self._lock:
            self.reason, self._reset_wanted = self.reason or reason, False
            for motion in self._motions:
                motion.cancel()

    def fail(self, reason: str) -> None:
        """Trips the latch for a fault, and queues the reason so that the person is told."""
        with self._lock:
            if reason != self.reason:
                self.faults.append(reason)
            self.trip(reason)

    def request_reset(self) -> None:
        with self._lock:
            self._reset_wanted = self.reason is not None

    def release(self) -> bool:
        """Grant a reset that was asked for. Call it only once the stopped work is dropped, so that none resumes."""
        with self._lock:
            if self._reset_wanted:
                self.reason = None
                self._reset_wanted = False
            return self.reason is None

    def check(self) -> None:
        if self.reason:
            raise Failure("I am halted, and need a reset.")
        if not self.enabled:
            raise Failure(NOT_ENABLED)

    def admit(self, start: Callable[[], Handle[None]]) -> Handle[None]:
        """Starts a motion, and keeps it so that a stop can cancel it. Raises Failure if motion is not allowed."""
        with self._lock:
            self.check()
            self._motions = [*(motion for motion in self._motions if not motion.done()), start()]
            return self._motions[-1]

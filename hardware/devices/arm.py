"""What an arm and a hand can do, whether real or simulated."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hardware.runtime.arrays import Array
from hardware.runtime.jobs import Handle

JOINT_TOLERANCE = 0.01  # radians from its target at which a joint has arrived


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Joint angles (n, joints) at strictly increasing times (n,), the first of which is 0."""

    times: Array
    joints: Array

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def at(self, times: Array) -> Array:
        return np.column_stack([np.interp(times, self.times, angles) for angles in self.joints.T])


class Arm(Protocol):
    def joints(self) -> Array:
        """The measured angles. Raises Fault if they are stale."""

    def follow(self, trajectory: Trajectory) -> Handle[None]:
        """Cancelling the handle, from any thread, holds the arm where it is. Its result raises Fault."""


class Hand(Protocol):
    def gap(self) -> float:
        """The measured distance between the fingertips."""

    def wake(self) -> Handle[None]:
        """Makes the hand ready after it is powered, which opens it."""

    def move(self, gap: float) -> Handle[None]:
        """Each finger goes on until it reaches the gap or presses on something. Cancelling keeps any grip."""

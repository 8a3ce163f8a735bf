"""What an arm and a hand can do, whether real or simulated."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hardware.arrays import Array
from hardware.handles import Handle


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Joint angles (n, 7) at strictly increasing times (n,), the first of which is 0."""

    times: Array
    joints: Array

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def at(self, times: Array) -> Array:
        return np.column_stack([np.interp(times, self.times, angles) for angles in self.joints.T])


class Arm(Protocol):
    def joints(self) -> Array:
        """The measured angles."""

    def follow(self, trajectory: Trajectory) -> Handle[None]:
        """Cancelling the handle, from any thread, holds the arm where it is."""


class Hand(Protocol):
    def gap(self) -> float:
        """The measured distance between the fingertips."""

    def move(self, gap: float) -> Handle[None]:
        """Each finger goes on until it reaches the gap or presses on something. Cancelling keeps any grip."""

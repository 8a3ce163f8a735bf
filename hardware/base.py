"""The mobile base and its laser. Their frame is the room's: the robot starts at its origin, at the table."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hardware.arrays import Array, turning
from hardware.handles import Handle

RADIUS = 0.22


@dataclass(frozen=True, eq=False)
class Scan:
    """Angle 0 is straight ahead, and a range of infinity is no echo."""

    angles: Array
    ranges: Array

    def points(self, pose: Array | None = None) -> Array:
        """The echoes (n, 2) around the laser, or in the room if its pose is given."""
        echo = np.isfinite(self.ranges)
        points = self.ranges[echo, None] * turning(self.angles[echo])[..., 0]
        return points if pose is None else points @ turning(pose[2]).T + pose[:2]


class Laser(Protocol):
    def scan(self) -> Scan | None:
        """The latest scan, at once. None if there is no fresh one."""


class Base(Protocol):
    def pose(self) -> Array:
        """x, y and heading."""

    def roll(self, speed: float, turn: float) -> Handle[None]:
        """Holds for a quarter of a second, so that the base stops by itself if nothing more is sent."""

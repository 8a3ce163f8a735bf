"""The head, which shows what the robot is speaking about."""

from typing import Protocol

import numpy as np

from hardware.runtime.arrays import Array, Point
from hardware.runtime.jobs import Handle


class Head(Protocol):
    def look_at(self, point: Array) -> Handle[None]:
        """A new aim replaces the last."""


def aim(neck: Point, point: Array | Point) -> Array:
    """The pan (positive to the left) and tilt (positive downward) that face a point."""
    x, y, z = np.subtract(point, neck)
    return np.array([np.arctan2(y, x), np.arctan2(-z, np.hypot(x, y))])

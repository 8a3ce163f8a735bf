"""A hand's shape. Its frame is the flange's: z leaves the palm, and the fingers close along x."""

from typing import Annotated, Protocol

import numpy as np
from pydantic import Field

from hardware.arrays import Array
from hardware.checked import Checked

Length = Annotated[float, Field(ge=0.002, le=0.5)]


class Fingers(Protocol):
    @property
    def widest(self) -> float:
        """The greatest gap that it opens to."""

    @property
    def room(self) -> float:
        """How far a thing can reach in past the fingertips."""

    def depth_at(self, gap: float) -> float:
        """How far from the flange the fingertips are."""

    def spheres(self, gap: float) -> Array:
        """Spheres (n, 4) that cover the hand, as x, y, z and radius."""


class ParallelFingers(Checked):
    """`palm` is a box along x, y and z. Each finger is `thickness` square."""

    widest: Length
    length: Length
    thickness: Length
    palm: tuple[Length, Length, Length]

    @property
    def room(self) -> float:
        return self.length - self.palm[2] - 0.75 * self.thickness / 2

    def depth_at(self, gap: float) -> float:
        return self.length - 0.75 * self.thickness / 2

    def spheres(self, gap: float) -> Array:
        span, width, depth = self.palm
        radius, tip = 0.55 * max(width, depth), 0.6 * self.thickness
        palm = [[x, 0, depth / 2, radius] for x in np.linspace(-1, 1, 7) * max(0.0, span / 2 - 0.7 * radius)]
        heights = np.linspace(depth, self.depth_at(gap), 5)
        return np.array(palm + [[side * (gap + self.thickness) / 2, 0, z, tip] for side in (-1, 1) for z in heights])

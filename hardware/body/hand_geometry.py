"""A hand's shape. Its frame is the flange's: z leaves the palm, and the fingers close along x."""

from typing import Annotated, Protocol

import numpy as np
from pydantic import Field

from hardware.runtime.arrays import Array
from hardware.runtime.config_model import Checked

_CELL = 0.036
Length = Annotated[float, Field(ge=0.002, le=0.5)]


class Fingers(Protocol):
    @property
    def widest(self) -> float:
        """The greatest gap that it opens to."""

    @property
    def room(self) -> float:
        """How far a thing can reach in past the fingertips."""

    @property
    def breadth(self) -> float:
        """Of a fingertip, along y."""

    @property
    def offsets(self) -> tuple[float, float]:
        """For the side at +x, and that at -x: its two fingers are at this y and its negative. Zero is one finger."""

    def depth_at(self, gap: float) -> float:
        """How far from the flange the fingertips are."""

    def spheres(self, gap: float) -> Array:
        """Spheres (n, 4) that cover the hand, as x, y, z and radius."""


class ParallelFingers(Checked):
    """The tips are `tips` from the flange. Each finger is `length` long, from the face of the box `palm`."""

    widest: Length
    tips: Length
    length: Length
    thickness: Length
    palm: tuple[Length, Length, Length]

    @property
    def room(self) -> float:
        return self.length - 0.75 * self.thickness / 2

    @property
    def breadth(self) -> float:
        return self.thickness

    @property
    def offsets(self) -> tuple[float, float]:
        return 0.0, 0.0

    def depth_at(self, gap: float) -> float:
        return self.tips - 0.75 * self.thickness / 2

    def spheres(self, gap: float) -> Array:
        """A finger thickens towards the palm."""
        counts = np.ceil(np.divide(self.palm, _CELL)).astype(int)
        cell = self.palm / counts
        centres = (np.indices(tuple(counts)).reshape(3, -1).T + 0.5) * cell - np.multiply(self.palm, [0.5, 0.5, 1])
        centres[:, 2] += (face := self.tips - self.length)
        fingers = [
            [side * (gap / 2 + 0.85 * radius), 0, z, radius]
            for side in (-1, 1)
            for z, radius in np.linspace([face, 0.85 * self.thickness], [self.depth_at(gap), 0.6 * self.thickness], 5)
        ]
        return np.vstack([np.column_stack([centres, np.full(len(centres), 0.45 * np.linalg.norm(cell))]), fingers])

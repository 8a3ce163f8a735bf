"""A hand's shape. Its frame is the flange's: z leaves the palm, and the fingers close along x."""

from typing import Annotated, Protocol

import numpy as np
from pydantic import Field

from hardware.runtime.arrays import Array
from hardware.runtime.config_model import Checked

_CELL = 0.036  # metres: the palm is cut into cells of at most this size, with a sphere for each
_PALM_RADIUS = 0.45  # of a palm sphere, as a share of its cell's diagonal
_FINGER_SPHERES = 5
_ROOT_RADIUS = 0.85  # of a finger's first sphere, as a share of the finger's thickness
_TIP_RADIUS = 0.6  # the same for its last sphere
_FINGER_OFFSET = 0.85  # radii from a finger's inner face to the centre of its sphere
_PAD_LENGTH = 0.75  # of the part of a fingertip that grips, as a share of the finger's thickness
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
        """The width of a fingertip, along y."""

    @property
    def offsets(self) -> tuple[float, float]:
        """Where the fingers are along y, on the +x side and on the -x side.

        A side has two fingers, at plus and minus its offset, or one finger if the offset is zero.
        """

    def depth_at(self, gap: float) -> float:
        """How far from the flange the fingertips are."""

    def spheres(self, gap: float) -> Array:
        """Spheres (n, 4) that cover the hand, as x, y, z and radius."""


class ParallelFingers(Checked):
    """A parallel gripper. `tips` is the distance from the flange to the fingertips.

    `palm` is the size of the box that carries the fingers, and `length` is how far they stand out from it.
    """

    widest: Length
    tips: Length
    length: Length
    thickness: Length
    palm: tuple[Length, Length, Length]

    @property
    def room(self) -> float:
        return self.length - _PAD_LENGTH * self.thickness / 2

    @property
    def breadth(self) -> float:
        return self.thickness

    @property
    def offsets(self) -> tuple[float, float]:
        return 0.0, 0.0

    def depth_at(self, gap: float) -> float:
        return self.tips - _PAD_LENGTH * self.thickness / 2

    def spheres(self, gap: float) -> Array:
        """Spheres (n, 4) that cover the hand. A finger thickens towards the palm."""
        counts = np.ceil(np.divide(self.palm, _CELL)).astype(int)
        cell = self.palm / counts
        centres = (np.indices(tuple(counts)).reshape(3, -1).T + 0.5) * cell - np.multiply(self.palm, [0.5, 0.5, 1])
        face = self.tips - self.length
        centres[:, 2] += face
        root = [face, _ROOT_RADIUS * self.thickness]
        tip = [self.depth_at(gap), _TIP_RADIUS * self.thickness]
        fingers = [
            [side * (gap / 2 + _FINGER_OFFSET * radius), 0, z, radius]
            for side in (-1, 1)
            for z, radius in np.linspace(root, tip, _FINGER_SPHERES)
        ]
        palm = np.column_stack([centres, np.full(len(centres), _PALM_RADIUS * np.linalg.norm(cell))])
        return np.vstack([palm, fingers])

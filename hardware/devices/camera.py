"""Colour and depth pictures, with the geometry to place their pixels on the table."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from hardware.runtime.arrays import Array, Point

GLIMPSE = 4  # a glimpse is a quick depth picture of every fourth row and column
PATIENCE = 1.0  # seconds to wait for a picture
NO_PICTURE = "the camera shows nothing"


@dataclass(frozen=True, eq=False)
class Lens:
    """A pinhole camera. In its own frame x is right, y is down and z is ahead."""

    width: int
    height: int
    focal: float
    principal: tuple[float, float]
    world_from_camera: Array

    @classmethod
    def of(cls, matrix: Array, width: int, height: int, pose: Array) -> "Lens":
        """From the 3x3 intrinsic matrix. Pixels are taken to be square."""
        focal = float(matrix[0, 0] + matrix[1, 1]) / 2
        return cls(width, height, focal, (float(matrix[0, 2]), float(matrix[1, 2])), pose)

    @classmethod
    def aimed(cls, eye: Point, target: Point, width: int, height: int, focal: float) -> "Lens":
        ahead = np.subtract(target, eye)
        right = np.cross(ahead, [0, 0, 1])
        axes = np.column_stack([right, np.cross(ahead, right), ahead])
        pose = np.vstack([np.column_stack([axes / np.linalg.norm(axes, axis=0), eye]), [0, 0, 0, 1]])
        return cls(width, height, focal, ((width - 1) / 2, (height - 1) / 2), pose)

    @property
    def eye(self) -> Array:
        return self.world_from_camera[:3, 3]

    @cached_property
    def rays(self) -> Array:
        """For each pixel (height, width, 3), the step in the world that adds one metre of depth."""
        right, down, ahead = self.world_from_camera[:3, :3].T.astype(np.float32)
        across = (np.arange(self.width, dtype=np.float32)[:, None] - self.principal[0]) / self.focal * right
        along = (np.arange(self.height, dtype=np.float32)[:, None] - self.principal[1]) / self.focal * down
        return across + (along + ahead)[:, None]

    def project(self, points: Array) -> tuple[Array, Array]:
        """Each point's pixel (column, row) and its depth."""
        local = (points - self.eye) @ self.world_from_camera[:3, :3]
        return np.rint(local[:, :2] / local[:, 2:] * self.focal + self.principal).astype(int), local[:, 2]

    def coarse(self) -> "Lens":
        """The lens of a glimpse, whose size is rounded up."""
        width = -(-self.width // GLIMPSE)
        height = -(-self.height // GLIMPSE)
        (x, y) = self.principal
        return Lens(width, height, self.focal / GLIMPSE, (x / GLIMPSE, y / GLIMPSE), self.world_from_camera)

    def cropped(self, left: int, top: int, right: int, bottom: int) -> "Lens":
        principal = (self.principal[0] - left, self.principal[1] - top)
        return replace(self, width=right - left, height=bottom - top, principal=principal)


@dataclass(frozen=True, eq=False)
class Extent:
    """A table top that was found in a picture. Its edges (n, 3) are lines, and the walls (m, 4) around it are planes.

    Each is a unit normal that points away from the table, and an offset.
    """

    edges: Array
    walls: Array = field(default_factory=lambda: np.empty((0, 4)))

    def outside(self, points: Array) -> Array:
        """How far each point lies beyond the edge, negative within."""
        farthest = np.full(len(points), -np.inf, np.float32)
        x, y = np.ascontiguousarray(points[:, :2].T)
        for a, b, offset in self.edges.tolist():
            np.maximum(farthest, a * x + b * y + offset, out=farthest)
        return farthest

    def holds(self, points: Array, overhang: float) -> Array:
        return (self.outside(points) < overhang) & (points @ self.walls[:, :3].T + self.walls[:, 3] < 0).all(1)


@dataclass(frozen=True, eq=False)
class Frame:
    """`colour` is 8-bit sRGB. `depth` is in metres along the optical axis, and 0 where unknown.

    A frame has an `extent` if its pose comes from the table in the picture, and not from a calibration.
    """

    colour: Array
    depth: Array
    lens: Lens
    extent: Extent | None = None

    @cached_property
    def points(self) -> Array:
        """Where each pixel is in the world."""
        return self.lens.rays * self.depth[..., None] + self.lens.eye.astype(np.float32)

    def measured(self, step: int) -> Array:
        """The points (n, 3) that have a depth, in each `step`-th row and column."""
        depth = self.depth[::step, ::step]
        return self.lens.rays[::step, ::step][depth > 0] * depth[depth > 0, None] + self.lens.eye.astype(np.float32)


class Camera(Protocol):
    def capture(self) -> Sequence[Frame]:
        """Slow. Pictures of this moment that together show the table. Raises Fault."""

    def glimpse(self) -> Array:
        """The depth of this moment, at each GLIMPSE-th row and column. Raises Fault."""

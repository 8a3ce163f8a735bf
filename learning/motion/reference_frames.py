"""The frames of reference that a verb's motion can belong to."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from hardware.runtime.arrays import Array, turning

TURN_RADIUS = 0.05  # metres; a turn counts as the distance that a point this far from the axis travels


@dataclass(frozen=True, eq=False)
class Axes:
    """Converts poses (..., 4) of x, y, z and turn. Inside the frame all four are in metres."""

    origin: Array
    matrix: Array

    def inward(self, poses: Array) -> Array:
        return (poses - self.origin) @ self.matrix

    def outward(self, poses: Array) -> Array:
        return poses @ np.linalg.inv(self.matrix) + self.origin


class Reference(StrEnum):
    START = "at the start"
    TABLE = "at the table's centre"
    LANDMARK = "at the landmark, mirrored"
    LANDMARK_FACING = "at the landmark, facing the start"
    START_FACING = "at the start, facing the landmark"

    @property
    def has_landmark(self) -> bool:
        return self not in (Reference.START, Reference.TABLE)

    def axes(self, start: Array, anchor: Array) -> Axes:
        """`anchor` is the landmark's centre, or the table's where there is no landmark. Heights are from the start."""
        matrix = np.diag([1, 1, 1, TURN_RADIUS])
        offset = start[:2] - anchor[:2]
        if self is Reference.LANDMARK:
            matrix[:2, :2] = np.diag(np.where(offset < 0, -1, 1))
        elif self.has_landmark:
            matrix[:2, :2] = turning(np.arctan2(offset[1], offset[0]) + np.pi * (self is Reference.START_FACING))
        origin = start if self in (Reference.START, Reference.START_FACING) else anchor
        return Axes(np.array([*origin[:2], start[2], 0]), matrix)

    def starts(self, centres: Array, anchors: Array) -> Array:
        """Where motions from the centres begin, each in its own frame: `axes` for many at once."""
        offsets = (centres - anchors)[..., :2]
        if self is Reference.LANDMARK_FACING:
            offsets = np.linalg.norm(offsets, axis=-1, keepdims=True) * [1, 0]
        flat = (
            np.abs(offsets)
            if self is Reference.LANDMARK
            else offsets * (self not in (Reference.START, Reference.START_FACING))
        )
        return np.concatenate([flat, np.zeros_like(flat)], -1)

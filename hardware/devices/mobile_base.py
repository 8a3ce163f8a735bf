"""The mobile base and its laser. Their frame is the room's: the robot starts at its origin, at the table."""

from dataclasses import dataclass
from typing import Annotated, Protocol

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from hardware.runtime.arrays import Array, turning
from hardware.runtime.errors import explain
from hardware.runtime.jobs import Handle

RADIUS = 0.22  # metres, of the base
HOLD = 0.25  # seconds for which a velocity command lasts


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
        """x, y and heading. Raises Fault if it is stale."""

    def roll(self, speed: float, turn: float) -> Handle[None]:
        """Drives at these velocities for HOLD seconds, so that the base stops by itself if nothing more is sent."""


class _LaserScan(BaseModel):
    angle_min: FiniteFloat
    angle_increment: FiniteFloat
    range_min: float = 0.0
    range_max: float = float("inf")
    ranges: Annotated[list[float | None], Field(min_length=1, max_length=100_000)]


def parse_scan(content: bytes, source: str) -> Scan:
    """From JSON with the fields of a ROS LaserScan."""
    try:
        message = _LaserScan.model_validate_json(content)
    except ValidationError as error:
        raise explain(error, source) from None
    ranges = np.array(message.ranges, float)
    angles = (message.angle_min + message.angle_increment * np.arange(len(ranges)) + np.pi) % (2 * np.pi) - np.pi
    echo = (ranges > max(message.range_min, 0)) & (ranges <= message.range_max)
    order = angles.argsort()
    return Scan(angles[order], np.where(echo, ranges, np.inf)[order])

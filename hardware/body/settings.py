"""Settings of the devices. Their defaults and meanings are in config.yaml."""

from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from hardware.body.hand_geometry import Length, ParallelFingers
from hardware.runtime.arrays import Array, Point
from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem
from hardware.runtime.plugins import Plugin

Channel = Annotated[int, Field(ge=0, le=255)]
Range = tuple[float, float]
Positive = Annotated[float, Field(gt=0, le=100)]
_BEYOND_ANY_ARM = 5.0  # metres. A wall or a person may well be just out of reach, so nearer places are accepted


def _check_unit(distance: float) -> None:
    if not distance <= _BEYOND_ANY_ARM:
        raise ValueError(
            f"it is {distance:.0f} m from the arm, wholly out of reach, and guards nothing; "
            "give it in metres, not millimetres or centimetres"
        )


class Ranges(Checked):
    x: Range
    y: Range

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if any(low >= high for _, (low, high) in self):
            raise ValueError("give each range as [lowest, highest]")
        return self


class Zone(Ranges):
    z: Range = (-10, 10)

    @property
    def corners(self) -> Array:
        return np.transpose([self.x, self.y, self.z])

    @model_validator(mode="after")
    def _in_metres(self) -> Self:
        _check_unit(float(np.linalg.norm(np.zeros(3).clip(*self.corners))))
        return self


class PersonZone(Checked):
    at: tuple[float, float]
    radius: Annotated[float, Field(ge=0.1, le=2)]

    @field_validator("at")
    @classmethod
    def _in_metres(cls, at: tuple[float, float]) -> tuple[float, float]:
        _check_unit(float(np.hypot(*at)))
        return at

    @model_validator(mode="after")
    def _in_front(self) -> Self:
        if not abs(self.at[1]) < self.at[0]:
            raise ValueError("x points at the person, so they must be within 45 degrees of it")
        return self


class Table(Ranges):
    @property
    def centre(self) -> Array:
        return np.array([np.mean(self.x), np.mean(self.y), 0.0])

    def within(self, other: "Table") -> "Table":
        """The part of this table that lies inside the other."""
        x, y = ((max(a[0], b[0]), min(a[1], b[1])) for a, b in ((self.x, other.x), (self.y, other.y)))
        if x[0] >= x[1] or y[0] >= y[1]:
            raise Problem("table: it lies outside the table that was calibrated; run `heedful calibrate` again")
        return Table(x=x, y=y)

    def holds(self, points: Array, margin: float = 0.0) -> Array:
        """For each point, whether it is over the table and at least `margin` from the edge."""
        low, high = np.transpose([self.x, self.y])
        return ((points[..., :2] >= low + margin) & (points[..., :2] <= high - margin)).all(-1)


class ArmModelSettings(Checked):
    """With no `urdf`, it is a PA-10 of these `lengths` and `names`."""

    urdf: str | None = None
    flange: str | None = None
    lengths: Annotated[tuple[Annotated[float, Field(ge=0.05, le=1)], ...], Field(min_length=4, max_length=4)] = ()
    names: Annotated[tuple[str, ...], Field(min_length=7, max_length=7)] = ()
    turn: float = 0.0
    parked: tuple[float, ...]
    locked: tuple[int, ...] = ()
    accelerations: tuple[Positive, ...]
    fingers: Literal["barrett"] | ParallelFingers

    @model_validator(mode="after")
    def _described(self) -> Self:
        if not (self.flange if self.urdf else self.lengths and self.names):
            raise ValueError("give a urdf, and the flange link that carries the hand")
        return self


class HandSettings(Checked):
    driver: Literal["barrett", "ros"]
    port: str
    baud: Annotated[int, Field(ge=600, le=38400)]
    effort: Positive
    scale: Positive


class CameraSettings(Checked):
    driver: Literal["realsense", "ros", "frames"] | Plugin
    serial: Annotated[str, Field(coerce_numbers_to_str=True)] | None
    frames: tuple[Path, ...]
    ball_radius: Length
    ball_colour: tuple[Channel, Channel, Channel]


class HeadSettings(Checked):
    at: Point
    joints: tuple[str, str]


class ArmSettings(Checked):
    model: str
    driver: Literal["ros"] | Plugin
    hand_speed: Annotated[float, Field(ge=0.01, le=0.25)]
    clearance: Annotated[float, Field(ge=0.002, le=0.05)]


class SoundSettings(Checked):
    microphone: str | None
    speaker: str | None
    voice: str
    echo_tail: Annotated[float, Field(ge=0.05, le=5)]


class BaseSettings(Checked):
    present: bool
    laser: bool
    speed: Annotated[float, Field(ge=0.05, le=0.5)]
    patience: Annotated[float, Field(ge=1, le=3600)]
    exit: tuple[Annotated[float, Field(ge=-100, le=100)], Annotated[float, Field(ge=-100, le=100)]]

    @property
    def mobile(self) -> bool:
        """Whether the base may drive. It needs the laser to see obstacles."""
        return self.present and self.laser

"""Settings of the devices. Their defaults and meanings are in config.yaml."""

from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from hardware.arrays import Array


class Checked(BaseModel):
    """Something that a user wrote: unknown keys and non-finite numbers are errors."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Table(Checked):
    x: tuple[float, float]
    y: tuple[float, float]

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.x[0] >= self.x[1] or self.y[0] >= self.y[1]:
            raise ValueError("give each range as [lowest, highest]")
        return self

    @property
    def centre(self) -> Array:
        return np.array([np.mean(self.x), np.mean(self.y), 0.0])

    def holds(self, points: Array, margin: float = 0.0) -> Array:
        """For each point, whether it is over the table and at least `margin` from the edge."""
        low, high = np.transpose([self.x, self.y])
        return ((points[..., :2] >= low + margin) & (points[..., :2] <= high - margin)).all(-1)


class ArmSettings(Checked):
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
        """It never drives blind."""
        return self.present and self.laser

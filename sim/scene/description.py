"""What stands on the simulated table, as a user describes it."""

import math
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from hardware.body.settings import Channel, Table
from hardware.body.urdf import located
from hardware.runtime.arrays import Array
from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem
from sim.scene.scans import Scan, read_scan

MOST_OBJECTS = 100
SHORTEST = 0.005  # metres
LONGEST = 0.6  # metres
_SPOT_SPACING = 0.02  # metres, as are the four below
_AMPLE_ROOM = 0.18  # more room than this makes a spot no better
_EDGE_MARGIN = 0.08
_LEAST_ROOM = 0.1
_HEIGHT_OVERLAP = 0.011  # allowed between stacked objects, whose heights are rounded
_CENTRE_WEIGHT = 0.01  # makes the more central of two equal spots win
_INSIDE = 0.25  # share of their summed widths: two objects whose centres are nearer are inside each other
Shape = Literal["box", "ball", "can", "cup", "bottle", "bowl", "duck", "teddy"]
Length = Annotated[float, Field(ge=SHORTEST, le=LONGEST)]


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _located(value: Any) -> Any:
    return str(located(value)) if isinstance(value, str) else value


class Prop(Checked):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Annotated[str, Field(min_length=1, max_length=100)]
    shape: Annotated[Shape | None, BeforeValidator(_lower)] = None
    mesh: Annotated[Path | None, BeforeValidator(_located)] = None
    up: Literal["y", "z"] | None = None  # the mesh's own axis that points up; z if left out
    colour: tuple[Channel, Channel, Channel] | None = None  # a mesh with none shows its own
    size: tuple[Length, Length, Length] | None = None  # a mesh with none keeps its own
    at: tuple[float, float]
    yaw: float = 0.0
    above: Annotated[float, Field(ge=0, le=0.6)] = 0.0  # the height of its underside, for one that stands on another

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.shape is None) == (self.mesh is None):
            raise ValueError("give either a shape or a mesh")
        if self.shape and not (self.colour and self.size):
            raise ValueError("a shape needs a colour and a size")
        return self

    @property
    def scan(self) -> Scan | None:
        """Raises Problem."""
        return read_scan(self.mesh, coloured=self.colour is None, y_up=self.up == "y") if self.mesh else None

    @property
    def extent(self) -> Array:
        """The size of its bounding box. Raises Problem."""
        if not (scan := self.scan) or self.size:
            return np.array(self.size)
        if not SHORTEST <= (length := scan.size.max()) <= LONGEST:
            raise Problem(
                f"mesh {self.mesh}: it is {length:.3g} m long, and a thing is {SHORTEST} to {LONGEST} m. "
                "If it is in millimetres or another unit, export it in metres, or give a `size`"
            )
        return scan.size

    @property
    def mean_colour(self) -> Array:
        return np.array(self.colour) if self.colour or not (scan := self.scan) else scan.mean_colour


class Scene(Checked):
    objects: Annotated[tuple[Prop, ...], Field(max_length=MOST_OBJECTS)]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        for name, count in Counter(prop.id for prop in self.objects).items():
            if count > 1:
                raise ValueError(f"{count} objects have the id {name!r}; give each its own")
        return self

    def beside(self, folder: Path) -> "Scene":
        """The scene with its mesh paths taken as relative to `folder`."""
        placed = (
            prop.model_copy(update={"mesh": prop.mesh and (folder / prop.mesh).absolute()}) for prop in self.objects
        )
        return Scene(objects=tuple(placed))

    def free_spot(self, table: Table) -> tuple[float, float]:
        """A place with room around it, as near the table's centre as can be."""
        grid = np.mgrid[table.x[0] : table.x[1] : _SPOT_SPACING, table.y[0] : table.y[1] : _SPOT_SPACING]
        spots = grid.reshape(2, -1).T
        taken = np.reshape([prop.at for prop in self.objects], (-1, 2))
        to_nearest = np.linalg.norm(spots[:, None] - taken, axis=-1).min(1, initial=_AMPLE_ROOM)
        room = to_nearest * table.holds(spots, _EDGE_MARGIN)
        if room.max() < _LEAST_ROOM:
            raise Problem("The table is full. Remove something first.")
        score = room - _CENTRE_WEIGHT * np.linalg.norm(spots - table.centre[:2], axis=1)
        x, y = spots[score.argmax()].round(3).tolist()
        return x, y

    def check_on(self, table: Table) -> None:
        for prop in self.objects:
            if not table.holds(np.array(prop.at)):
                raise Problem(f"object {prop.id!r} at {list(prop.at)} is off the table: x is {table.x}, y is {table.y}")
        for (one, size), (other, other_size) in combinations([(prop, prop.extent) for prop in self.objects], 2):
            level = (
                one.above < other.above + other_size[2] - _HEIGHT_OVERLAP
                and other.above < one.above + size[2] - _HEIGHT_OVERLAP
            )
            if level and math.dist(one.at, other.at) < _INSIDE * (min(size[:2]) + min(other_size[:2])):
                raise Problem(f"objects {one.id!r} and {other.id!r} stand inside each other; move one of them")

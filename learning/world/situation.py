"""The scene and the context that a command is understood in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array
from perception.vision.description import Description
from perception.vision.features import COLOUR, FEATURES, SAME_COLOUR, colour_gap, dimensions
from perception.vision.objects import Thing

_CHANGED = 0.008  # metres that a thing must move for the scene to differ
_OTHER_SIZE = 0.4  # in the logarithm of width or height
_MOVED = 0.015  # metres that a thing must move to count as put down


@dataclass(frozen=True)
class Action:
    """Things are named by the tracker's ids."""

    verb: str
    thing: int
    landmark: int | None = None
    side: tuple[int, int] | None = None  # the direction from the landmark in which the thing should end


@dataclass(frozen=True, eq=False)
class Situation:
    """`table` is its centre. `recent` is the thing that the robot moved last, `put_down` the last that anyone did."""

    things: tuple[Thing, ...]
    table: Array
    held: int | None = None
    recent: int | None = None
    put_down: int | None = None
    frames: Sequence[Frame] = ()
    descriptions: Mapping[int, Description] = field(default_factory=dict)  # by id; a thing with none counts as plain

    @cached_property
    def ids(self) -> list[int]:
        return [thing.id for thing in self.things]

    @cached_property
    def features(self) -> Array:
        return np.array([thing.features for thing in self.things]).reshape(-1, len(FEATURES))

    @cached_property
    def centres(self) -> Array:
        return np.reshape([thing.centre for thing in self.things], (-1, 3))

    @cached_property
    def gaps(self) -> Array:
        """Roughly how far apart the sides of each pair are. A thing is infinitely far from itself."""
        radii = np.array([thing.height_map.rectangle[2].mean() / 2 for thing in self.things])
        apart = np.linalg.norm(self.centres[:, None, :2] - self.centres[:, :2], axis=-1)
        return np.where(np.eye(len(radii)), np.inf, apart - radii - radii[:, None])

    @cached_property
    def rests_on(self) -> Array:
        """Whether the thing of each row stands on or in that of each column."""
        near = np.argwhere(self.gaps < 0).tolist()
        resting = np.zeros(self.gaps.shape, bool)
        for upper, lower in near:
            resting[upper, lower] = self.things[lower].height_map.bears(self.things[upper].height_map)
        return resting

    def thing(self, identity: int) -> Thing:
        return self.things[self.ids.index(identity)]

    def uncovered(self) -> "Situation":
        """Without the things that are stacked."""
        stacked = self.rests_on.any(0) | self.rests_on.any(1)
        return replace(
            self,
            things=tuple(thing for thing, piled in zip(self.things, np.atleast_1d(stacked), strict=True) if not piled),
        )

    def differs_from(self, other: "Situation") -> bool:
        return self.ids != other.ids or bool(
            np.linalg.norm(self.centres - other.centres, axis=1).max(initial=0) > _CHANGED
        )

    def pile_on(self, identity: int) -> list[int]:
        """What rests on a thing, directly or not, from the top down."""
        above = [self.ids[index] for index in np.flatnonzero(self.rests_on[:, self.ids.index(identity)])]
        return list(dict.fromkeys(thing for upper in above for thing in (*self.pile_on(upper), upper)))

    def _has_one_like(self, thing: Thing) -> bool:
        """In its place, and of its size and colour."""
        in_place = np.linalg.norm(self.centres - thing.centre, axis=1) <= _MOVED
        resized = np.abs(dimensions(self.features) - dimensions(thing.features)).max(1) > _OTHER_SIZE
        recoloured = colour_gap(self.features[:, COLOUR], thing.features[COLOUR]) > SAME_COLOUR
        return bool((in_place & ~resized & ~recoloured).any())

    def after(self, before: "Situation") -> "Situation":
        """With `put_down` set, if one thing alone is new or has moved since `before`."""
        moved = [thing.id for thing in self.things if not before._has_one_like(thing)]
        if not moved and before.put_down in self.ids:
            return replace(self, put_down=before.put_down)
        return replace(self, put_down=moved[0] if len(moved) == 1 else None)

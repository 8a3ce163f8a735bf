"""The scene and the context that a command is understood in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hardware.arrays import Array
from perception.appearance import FEATURES
from perception.tracking import Thing


@dataclass(frozen=True)
class Action:
    """Things are named by the tracker's ids."""

    verb: str
    thing: int
    landmark: int | None = None


@dataclass(frozen=True, eq=False)
class Situation:
    """`table` is the table's centre. `recent` is the thing that was moved last."""

    things: tuple[Thing, ...]
    table: Array
    held: int | None = None
    recent: int | None = None

    @cached_property
    def ids(self) -> list[int]:
        return [thing.id for thing in self.things]

    @cached_property
    def features(self) -> Array:
        return np.array([thing.features for thing in self.things]).reshape(-1, len(FEATURES))

    def thing(self, identity: int) -> Thing:
        return self.things[self.ids.index(identity)]

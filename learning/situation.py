"""The scene and the context that a command is understood in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hardware.arrays import Array
from hardware.camera import Frame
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
    """`table` is its centre. `recent` is the thing that the robot moved last, `put_down` the last that anyone did."""

    things: tuple[Thing, ...]
    table: Array
    held: int | None = None
    recent: int | None = None
    put_down: int | None = None
    frames: Sequence[Frame] = ()

    @cached_property
    def ids(self) -> list[int]:
        return [thing.id for thing in self.things]

    @cached_property
    def features(self) -> Array:
        return np.array([thing.features for thing in self.things]).reshape(-1, len(FEATURES))

    def thing(self, identity: int) -> Thing:
        return self.things[self.ids.index(identity)]

    def uncovered(self) -> "Situation":
        """Without the things that are stacked."""
        stacked = {t.id for a in self.things for b in self.things if a.relief.bears(b.relief) for t in (a, b)}
        return replace(self, things=tuple(thing for thing in self.things if thing.id not in stacked))

    def after(self, before: "Situation") -> "Situation":
        """With `put_down` set, if one thing alone is new or has moved since `before`."""
        places = np.reshape([thing.centre for thing in before.things], (-1, 3))
        moved = [t.id for t in self.things if np.linalg.norm(places - t.centre, axis=1).min(initial=1) > 0.015]
        if not moved and before.put_down in self.ids:
            return replace(self, put_down=before.put_down)
        return replace(self, put_down=moved[0] if len(moved) == 1 else None)

"""The simulated person's hand: it shows motions to the robot, and does what the robot asks."""

from typing import Annotated

import numpy as np
from pydantic import Field

from hardware.runtime.arrays import Array, Point
from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem
from sim.people import gestures
from sim.people.speaker import Person
from sim.physics.world import World
from sim.scene.description import Prop
from sim.scene.random_scenes import pick

_SPEED = 0.2  # m/s
_HIGHEST = 0.6  # metres
_STACKED = 0.04  # metres between two centres, seen from above, within which one object is on the other
_TRIES = 30  # gestures, of which the clearest is shown
_ENOUGH_CLEARANCE = 0.14  # metres
_EDGE_MARGIN = 0.07  # metres


class Showing(Checked):
    """A motion that a user scripts: the places that the object's centre passes through."""

    object: str
    path: Annotated[tuple[Point, ...], Field(min_length=1, max_length=5000)]


class Partner:
    def __init__(self, world: World, rng: np.random.Generator) -> None:
        self._world = world
        self._rng = rng
        self._person = Person(rng)
        self._next: Showing | None = None

    def prepare(self, showing: Showing) -> None:
        """Show this when the robot next watches."""
        self._world.body(showing.object)
        if not self._world.table.holds(np.array(showing.path)).all() or not all(
            0 <= z < _HIGHEST for *_, z in showing.path
        ):
            raise Problem("show: the path must stay over the table, and under 0.6 m")
        self._next = showing

    def _props(self) -> list[Prop]:
        """The things that stand on the table with nothing on them, where they are now."""
        centres = [self._world.pose(body)[0] for body in self._world.bodies]
        return [
            body.prop.model_copy(update={"at": tuple(centre[:2])})
            for body, centre in zip(self._world.bodies, centres, strict=True)
            if sum(np.linalg.norm(other[:2] - centre[:2]) < _STACKED for other in centres) == 1
        ]

    def perform(self, text: str, verb: str | None) -> bool:
        """The robot said `text` and is watching. False if the person has no idea what to do."""
        showing, self._next, props = self._next, None, self._props()
        if showing:
            self._carry(showing.object, gestures.paced(np.array(showing.path), _SPEED))
        elif verb in gestures.FIGURES and props:
            mover = pick(self._rng, props)
            self._carry(mover.id, gestures.paced(gestures.figure(verb, mover, self._rng), _SPEED))
        elif intent := self._person.understand(text, props):
            tries = (gestures.gesture(intent.verb, intent.thing, intent.landmark, self._rng) for _ in range(_TRIES))
            others = [prop for prop in props if prop not in (intent.thing, intent.landmark)]
            self._carry(intent.thing.id, max(tries, key=lambda path: self._clearance(path, others)))
        else:
            return False
        return True

    def _clearance(self, path: Array, others: list[Prop]) -> float:
        """A path's score: its distance from the other objects, plus 1 if it ends well inside the table."""
        gaps = [np.linalg.norm(path[:, :2] - prop.at, axis=1).min() for prop in others]
        return float(min([_ENOUGH_CLEARANCE, *gaps]) + self._world.table.holds(path[-1], _EDGE_MARGIN))

    def _carry(self, name: str, path: Array) -> None:
        self._world.carry(self._world.body(name), path[:, :3], gestures.RATE)

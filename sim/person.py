"""A simulated person who gives commands. They know the true scene, and nothing of the robot's models."""

from dataclasses import dataclass, replace

import numpy as np

from sim.gestures import SUPPORTS, VERBS, WITH_LANDMARK
from sim.samples import Sample, pick

_SAYINGS = {
    "place-on": ("put {} on {}", "place {} on top of {}", "set {} down on {}"),
    "jump-over": ("jump {} over {}", "lift {} over {}"),
    "move-closer": ("move {} closer to {}", "put {} beside {}"),
    "move-away": ("move {} away from {}", "take {} further from {}"),
    "raise": ("pick up {}", "lift {}"),
    "put-down": ("put {} down", "lower {}"),
    "rotate": ("turn {} around", "rotate {}"),
}


@dataclass(frozen=True)
class Intent:
    verb: str
    thing: Sample
    landmark: Sample | None


class Person:
    """`terse` is the chance that they leave out a colour that was needed."""

    def __init__(self, rng: np.random.Generator, terse: float = 0.5) -> None:
        self._rng, self._terse = rng, terse

    def intend(self, things: list[Sample]) -> Intent:
        while True:
            verb = pick(self._rng, [verb for verb in VERBS if verb != "put-down"])
            thing, landmark = (things[index] for index in self._rng.permutation(len(things))[:2])
            if verb != "place-on" or (landmark.noun in SUPPORTS and thing.noun not in ("bowl", "ball")):
                return Intent(verb, thing, landmark if verb in WITH_LANDMARK else None)

    def name(self, thing: Sample) -> str:
        return f"the {thing.colour} {thing.noun}"

    def command(self, intent: Intent) -> str:
        named = [thing for thing in (intent.thing, intent.landmark) if thing]
        phrases = [f"the {thing.noun}" if self._rng.random() < self._terse else self.name(thing) for thing in named]
        return pick(self._rng, _SAYINGS[intent.verb]).format(*phrases)

    def slip(self, intent: Intent, things: list[Sample]) -> Intent:
        """The intent with another thing in it, as a slip of the tongue, the hand or the recogniser would have it."""
        return replace(intent, thing=pick(self._rng, [t for t in things if t not in (intent.thing, intent.landmark)]))

"""A simulated person. They see the true scene, and their meanings for words are independent of the robot's."""

import colorsys
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.people.gestures import SUPPORTS, VERBS, WITH_LANDMARK
from sim.scene.description import Prop
from sim.scene.random_scenes import COLOURS, SHAPES, SIZES, pick

VOICE = "en_US-john-medium"
_TEMPLATES = {
    "place-on": ("put {0} on {1}", "place {0} on top of {1}", "set {0} down on {1}", "on {1}, put {0}"),
    "jump-over": ("jump {0} over {1}", "lift {0} over {1}"),
    "move-closer": ("move {0} closer to {1}", "put {0} beside {1}"),
    "move-away": ("move {0} away from {1}", "take {0} further from {1}"),
    "raise": ("pick up {0}", "lift {0}"),
    "put-down": ("put {0} down", "lower {0}"),
    "rotate": ("turn {0} around", "rotate {0}"),
}
_PATHS = {"on": "place-on", "in": "place-on", "over": "jump-over", "next to": "move-closer", "away from": "move-away"}
_COMMAND = re.compile(rf"(?:put|move) the (.+) ({'|'.join(_PATHS)}) the ([^.]+)")
_SYNONYMS = {"box": "block", "cup": "mug", "can": "tin", "teddy": "bear"}
_SYNONYM_CHANCE = 0.3
_VALUE_WEIGHT = 0.6  # of brightness, against hue and saturation
_SAME_THING_CHANCE = 0.3
_COLOUR_WEIGHT = 40
_WRONG_SHAPE_COST = 25.0


@dataclass(frozen=True)
class Intent:
    verb: str
    thing: Prop
    landmark: Prop | None


class Person:
    """`terse` is the chance that they leave a colour out, and `careless` that they misspeak or do the wrong thing."""

    def __init__(self, rng: np.random.Generator, terse: float = 0.5, careless: float = 0.02) -> None:
        self._rng = rng
        self._terse = terse
        self._careless = careless
        self._colours = {name: np.mean(limits, 1) + rng.normal(0, [4, 0.04, 0.04]) for name, limits in COLOURS.items()}
        self._nouns: dict[str, str] = {
            shape: _SYNONYMS.get(shape, shape) if rng.random() < _SYNONYM_CHANCE else shape for shape in SHAPES
        }
        self._size_sensitivity = rng.uniform(4, 12)  # how sharply they tell sizes apart

    def _colour_distance(self, prop: Prop, colour: str) -> float:
        """The squared distance, in the HSV cone, from the prop's colour to what this person means by the word."""

        def cone(hue: float, saturation: float, value: float) -> list[float]:
            return [saturation * value * np.cos(hue), saturation * value * np.sin(hue), _VALUE_WEIGHT * value]

        hue, *rest = colorsys.rgb_to_hsv(*(prop.mean_colour / 255).tolist())
        degrees, *own = self._colours[colour]
        return float(np.square(np.subtract(cone(2 * np.pi * hue, *rest), cone(np.radians(degrees), *own))).sum())

    def name(self, prop: Prop, colour: bool = True) -> str:
        shade = [min(COLOURS, key=lambda word: self._colour_distance(prop, word))] if colour else []
        return " ".join(["the", *shade, self._nouns.get(prop.shape or "", "thing")])

    def intend(self, props: Sequence[Prop], recent: Prop | None = None) -> Intent:
        """They tend to go on with the thing that was moved last."""
        while True:
            verb = pick(self._rng, [verb for verb in VERBS if verb != "put-down"])
            thing = recent if recent and self._rng.random() < _SAME_THING_CHANCE else pick(self._rng, props)
            landmark = pick(self._rng, [prop for prop in props if prop != thing])
            if verb != "place-on" or (landmark.shape in SUPPORTS and thing.shape not in ("bowl", "ball")):
                return Intent(verb, thing, landmark if verb in WITH_LANDMARK else None)

    def command(self, intent: Intent) -> str:
        phrases = [
            self.name(prop, self._rng.random() >= self._terse) for prop in (intent.thing, intent.landmark) if prop
        ]
        if self._rng.random() < self._careless:
            words = phrases[0].split()
            index = int(self._rng.integers(1, len(words)))
            words[index] = pick(self._rng, list(COLOURS) if words[index] in COLOURS else SHAPES)
            phrases[0] = " ".join(words)
        return pick(self._rng, _TEMPLATES[intent.verb]).format(*phrases)

    def slip(self, intent: Intent, props: Sequence[Prop]) -> Intent:
        """The same intent, but for a wrong object."""
        others = [prop for prop in props if prop not in (intent.thing, intent.landmark)]
        return replace(intent, thing=pick(self._rng, others)) if others else intent

    def _word_score(self, word: str, prop: Prop) -> float:
        """How well a word fits a prop, as a logit."""
        if word in COLOURS:
            return -_COLOUR_WEIGHT * self._colour_distance(prop, word)
        if word in SIZES:
            direction = np.log(SIZES[word]) / np.linalg.norm(np.log(SIZES[word]))
            return float(self._size_sensitivity * direction @ np.log([max(prop.extent[:2]), prop.extent[2]]))
        return -_WRONG_SHAPE_COST * (word in SHAPES and word != prop.shape)

    def _find(self, phrase: str, props: Sequence[Prop]) -> Prop:
        scores = [sum(self._word_score(word, prop) for word in phrase.split()) for prop in props]
        return props[int(np.argmax(scores + self._rng.gumbel(size=len(props))))]

    def understand(self, text: str, props: Sequence[Prop]) -> Intent | None:
        """What they would do when the robot says this."""
        if len(props) < 2 or not (match := _COMMAND.search(text)):
            return None
        thing = self._find(match[1], props)
        intent = Intent(_PATHS[match[2]], thing, self._find(match[3], [prop for prop in props if prop != thing]))
        return self.slip(intent, props) if self._rng.random() < self._careless else intent

"""Words learned from a few views. The views themselves are kept, so that better features can be taken from them."""

from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy.special import expit

from hardware.arrays import Array
from learning.gaussian import Gaussian
from learning.stored import Lesson, Numbers, Stored
from perception.appearance import COLOUR, SHAPE, dimensions
from perception.segmentation import Cloud
from perception.things import Thing, measured

MOST_VIEWS = 20
# How much one and the same thing varies with pose and light, in each aspect.
_SPREADS = {
    "colour": np.array([7.0, 6, 6]),
    "shape": np.array([0.04, 0.08, 0.1, 0.035, 0.05, 0.14, 0.06, 0.11]),
    "size": np.array([0.09, 0.09]),
}
_OTHER_COLOUR = 0.1  # that a noun is said of a thing of the same shape in a colour that was never shown
_SHARED = 3.0  # views that vary by no more than this many times the usual have the aspect in common


def _aspect(features: Array, name: str) -> Array:
    return dimensions(features) if name == "size" else features[:, COLOUR if name == "colour" else SHAPE]


class View(Stored):
    points: Numbers
    colour: Numbers
    base: float

    @classmethod
    def of(cls, thing: Thing) -> "View":
        return cls(
            points=thing.relief.columns.round(4), colour=np.median(thing.cloud.colours, 0), base=thing.relief.base
        )

    def features(self) -> Array:
        return measured(Cloud(self.points, self.colour[None]), self.base).features


class TaughtWord(Lesson):
    """An adjective means whatever its views have in common, unless it is known to be a colour."""

    kind = "word"
    noun: bool
    colour: bool = False
    proper: bool = False
    views: Annotated[tuple[View, ...], Field(min_length=1, max_length=MOST_VIEWS)]

    def summary(self) -> dict[str, Any]:
        return {"part": "noun" if self.noun else "adjective", "about": list(self.aspects), "views": len(self.views)}

    @cached_property
    def aspects(self) -> dict[str, Gaussian]:
        features = np.array([view.features() for view in self.views])
        variation = {name: float((_aspect(features, name).var(0) / s**2).mean()) for name, s in _SPREADS.items()}
        shared = [
            name for name, value in variation.items() if self.noun or value <= max(_SHARED, min(variation.values()))
        ]
        return {
            name: Gaussian.fit(_aspect(features, name), _SPREADS[name])
            for name in (["colour"] if self.colour else shared)
        }

    def applies(self, features: Array) -> Array:
        """For each thing, the probability that the word is true of it."""
        fit = np.ones(len(features))
        for name, looks in self.aspects.items():
            size = len(looks.mean)
            alike = expit((size + 5 * np.sqrt(2 * size) - looks.distance(_aspect(features, name))) / 2)
            fit *= np.maximum(alike, _OTHER_COLOUR if self.noun and name == "colour" else 0)
        return fit


class Synonym(Lesson):
    kind = "synonym"
    means: str

    def summary(self) -> dict[str, Any]:
        return {"means": self.means}

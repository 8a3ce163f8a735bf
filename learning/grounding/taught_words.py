"""Words learned from a few views."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy.special import expit

from hardware.runtime.arrays import Array
from learning.grounding.picture_names import PictureNames
from learning.grounding.views import View
from learning.store.schema import Lesson
from learning.world.gaussian import Gaussian
from perception.vision.description import Description
from perception.vision.features import COLOUR, SHAPE, dimensions

MOST_VIEWS = 20
# How much one and the same thing varies with pose and light, in each aspect.
_SPREADS = {
    "colour": np.array([7.0, 6, 6]),
    "shape": np.array([0.04, 0.08, 0.1, 0.035, 0.05, 0.14, 0.06, 0.11]),
    "size": np.array([0.09, 0.09]),
}
_OTHER_COLOUR = 0.1  # the probability that a noun applies to the same shape in a colour never shown
_SHARED = 3.0  # views share an aspect if its variance is at most this many times the usual
_TOLERANCE_SIGMAS = 5  # standard deviations of chi-squared above its mean, where the fit falls to a half


def _aspect(features: Array, name: str) -> Array:
    return dimensions(features) if name == "size" else features[:, COLOUR if name == "colour" else SHAPE]


class TaughtWord(Lesson):
    """An adjective means whatever its views have in common, unless it is known to be a colour."""

    kind = "word"
    noun: bool
    colour: bool = False
    proper: bool = False
    views: Annotated[tuple[View, ...], Field(min_length=1, max_length=MOST_VIEWS)]

    def summary(self) -> dict[str, Any]:
        about = [*self.aspects, *["picture"] * any(map(self._by_photo, self.views))]
        return {"part": "noun" if self.noun else "adjective", "about": about, "views": len(self.views)}

    def _by_photo(self, view: View) -> bool:
        return self.noun and view.photo is not None and not view.photo.plain

    @cached_property
    def aspects(self) -> dict[str, Gaussian]:
        """A Gaussian for each aspect that the word is about, from the views that are not judged by their photos."""
        features = np.array([view.features for view in self.views if not self._by_photo(view)])
        if not len(features):
            return {}
        variation = {name: float((_aspect(features, name).var(0) / s**2).mean()) for name, s in _SPREADS.items()}
        shared = [
            name for name, value in variation.items() if self.noun or value <= max(_SHARED, min(variation.values()))
        ]
        return {
            name: Gaussian.fit(_aspect(features, name), _SPREADS[name])
            for name in (["colour"] if self.colour else shared)
        }

    def applies(self, features: Array, descriptions: Sequence[Description | None], naming: PictureNames) -> Array:
        """For each thing, the probability that the word is true of it. A plain thing is never a printed or grained one."""
        fit = self._by_gaussians(features) if self.aspects else np.zeros(len(features))
        photographed = [view for view in self.views if self._by_photo(view)]
        for index, description in enumerate(descriptions):
            if description and not description.plain:
                if self.noun and all(view.photo for view in self.views):
                    fit[index] = 0
                likenesses = (view.likeness(features[index], description, naming) for view in photographed)
                fit[index] = max([fit[index], *likenesses])
        return fit

    def _by_gaussians(self, features: Array) -> Array:
        fit = np.ones(len(features))
        for name, looks in self.aspects.items():
            size = len(looks.mean)
            alike = expit((size + _TOLERANCE_SIGMAS * np.sqrt(2 * size) - looks.distance(_aspect(features, name))) / 2)
            fit *= np.maximum(alike, _OTHER_COLOUR if self.noun and name == "colour" else 0)
        return fit


class Synonym(Lesson):
    kind = "synonym"
    means: str

    def summary(self) -> dict[str, Any]:
        return {"means": self.means}

"""Which words are true of the things in view, by all three sources: Gaussians, pictures, and what the user showed."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import expit

from hardware.runtime.arrays import Array
from learning.grounding.appearance_words import Applicability, Kind
from learning.grounding.picture_names import head_of
from learning.grounding.vocabulary import Language
from learning.world.situation import Situation
from perception.vision.colours import COLOUR_NAMES

ABSENT = 0.0025  # the odds that a clear phrase names something that is not in view
_KNOWN_SHAPE = 0.9  # a plain thing that is this surely a starter noun needs no picture model
_FULL_COLOUR = 0.5  # a thing is called by a colour that covers this share of it
_DULL = 0.7  # the weight of white and grey when a thing's main colour is chosen
_TRACE = 0.01  # added to each colour's share, so that no fit is zero
_COLOUR_POWER = 2.4  # how fast a colour word fails as its share falls


class WordEvidence(Applicability):
    """A `plain` thing has one even colour, and is judged by the paper's Gaussians.

    A `pictured` thing is judged by the picture model. A plain thing of an unknown shape is both.
    """

    def __init__(self, language: Language, situation: Situation) -> None:
        super().__init__(language.knowledge.lexicon, situation.features)
        self._language = language
        self._features = situation.features
        self._descriptions = [situation.descriptions.get(identity) for identity in situation.ids]
        self._taught = {word.name: word for word in language.knowledge.lexicon.taught}
        self.plain = np.array([not each or each.plain for each in self._descriptions], bool)
        described = np.array([each is not None for each in self._descriptions], bool)
        self.pictured = described & ~(self.plain & (self.known_shape > _KNOWN_SHAPE))
        self.unusual[~self.plain] = 0  # the usual size of a banana is not known
        self.true = cache(self._true_of)  # type: ignore[method-assign]
        self.named = cache(self._named)
        self.name = cache(self._name)

    def prepare(self) -> None:
        """Computes the embeddings in advance.

        It starts from the last thing, so that another thread, starting from the first, shares the work.
        """
        for index in np.flatnonzero(self.pictured)[::-1]:
            self._embedding(index)
        if self.pictured.any():
            self._language.naming.prepare()

    def _embedding(self, index: int) -> Array:
        description = self._descriptions[index]
        assert description
        return description.embedding

    def _colour(self, name: str, colours_named: int = 1) -> Array:
        """Each of two colours that are named together need cover only half as much."""
        column = COLOUR_NAMES.index(name)
        shares = np.array([each.colours[column] if each else 0.0 for each in self._descriptions])
        return ((shares * colours_named + _TRACE) / _FULL_COLOUR).clip(max=1) ** _COLOUR_POWER

    def _shown(self, name: str) -> Array:
        """The word's fit to each thing, judged by the views that the user taught."""
        if name not in self._taught:
            return np.zeros(self.count)
        return self._taught[name].applies(self._features, self._descriptions, self._language.naming)

    def _true_of(self, name: str) -> Array:
        """For a starter or taught word. It leaves to `named` what the picture model makes of a noun."""
        untaught = super().true(name) if name in self.words else np.zeros(self.count)
        untaught = np.where(self.plain, untaught, self._colour(name) if name in COLOUR_NAMES else 0)
        return np.maximum(untaught, self._shown(name))

    def of_colours(self, names: Sequence[str]) -> Array:
        """The fit of several colour words together. Only a thing that is not plain can have more than one."""
        fit = np.ones(self.count)
        for name in names:
            shared = self._colour(name, len(names)) if name in COLOUR_NAMES else 0
            fit *= np.maximum(self.true(name), shared * ~self.plain)
        return fit

    def _named(self, text: str, noun: str) -> Array:
        """The picture model's fit of a phrase to each thing. A thing that the user showed under that name wins."""
        fit = np.zeros(self.count)
        if self.pictured.any():
            embeddings = np.array([self._embedding(index) for index in np.flatnonzero(self.pictured).tolist()])
            fit[self.pictured] = expit(self._language.naming.log_odds(text, noun, embeddings) + np.log(ABSENT))
        return fit * (1 - self._shown(noun).max(initial=0))

    def _name(self, index: int) -> str | None:
        """What the picture model calls a thing, if it is sure."""
        return self._language.naming.name(self._embedding(index)) if self.pictured[index] else None

    def main_colours(self, index: int) -> dict[str, float]:
        """How much each colour stands out. People pass over the white and grey between a packet's print."""
        description = self._descriptions[index]
        shares = zip(COLOUR_NAMES, description.colours.tolist(), strict=True) if description else ()
        return {name: share * (_DULL if name in ("grey", "white") else 1) for name, share in shares}

    def of_words(self, names: Sequence[str]) -> Array:
        """The fit of a phrase that the robot chose. Its noun may be one that only the picture model knows."""
        noun = next((name for name in names if self.kinds.get(name, Kind.NOUN) is Kind.NOUN), None)
        among = np.ones(self.count)
        if noun:
            among = self.true(noun) if noun in self.kinds else np.zeros(self.count)
            if noun in self.words or noun not in self.kinds:
                among = np.maximum(among, self.named(noun, head_of(noun)))
        adjectives = [{name: 1.0} for name in names if name != noun]
        return self.of_all(adjectives, [0.0] * len(adjectives), among)

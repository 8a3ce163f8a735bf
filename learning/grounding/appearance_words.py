"""What nouns and adjectives look like, learned from examples."""

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto

import numpy as np
from scipy.special import expit, softmax

from hardware.runtime.arrays import Array
from learning.grounding.taught_words import TaughtWord
from learning.store.schema import Numbers, Stored
from learning.world.gaussian import Gaussian
from perception.vision.features import COLOUR, SHAPE, dimensions


class Kind(StrEnum):
    """In the order in which English says them."""

    SIZE = auto()
    QUALITY = auto()  # a taught adjective that is no colour
    COLOUR = auto()
    NOUN = auto()


_FEATURES = {Kind.COLOUR: COLOUR, Kind.NOUN: SHAPE}
# The least standard deviation of each feature.
_FLOORS = {Kind.COLOUR: np.full(3, 2.5), Kind.NOUN: np.full(8, 0.025), Kind.SIZE: np.full(2, 0.05)}
_UNNAMED = 0.02  # the odds that a thing is none of the known words of a kind


class Word(Stored):
    """A size word is learned over how far width and height are from `usual`, the log dimensions of a thing's noun."""

    name: str
    kind: Kind
    looks: Gaussian
    usual: Numbers


class Lexicon(Stored):
    words: tuple[Word, ...]
    anything: dict[Kind, Gaussian]
    taught: tuple[TaughtWord, ...] = ()

    def kinds(self) -> dict[str, Kind]:
        """Taught words first, since the robot prefers its user's."""
        taught = {w.name: Kind.NOUN if w.noun else Kind.COLOUR if w.colour else Kind.QUALITY for w in self.taught}
        return taught | {word.name: word.kind for word in self.words}

    @classmethod
    def learn(cls, examples: Mapping[tuple[str, Kind], Array]) -> "Lexicon":
        """`examples` are the features (n, 12) of things that each word was said of."""
        everything = np.concatenate(list(examples.values()))
        anything = {kind: Gaussian.fit(everything[:, used], 4 * _FLOORS[kind]) for kind, used in _FEATURES.items()}
        lexicon = cls(words=(), anything=anything)
        for name, kind in sorted(examples, key=lambda entry: entry[1] is Kind.SIZE):
            seen = examples[name, kind]
            samples = Applicability(lexicon, seen).unusual if kind is Kind.SIZE else seen[:, _FEATURES[kind]]
            word = Word(
                name=name, kind=kind, looks=Gaussian.fit(samples, _FLOORS[kind]), usual=dimensions(seen).mean(0)
            )
            lexicon = cls(words=(*lexicon.words, word), anything=anything)
        return lexicon


class Applicability:
    """How probably each starter word is true of each thing. Words of one kind are rivals, beside "none of these"."""

    def __init__(self, lexicon: Lexicon, features: Array) -> None:
        self.words = {word.name: word for word in lexicon.words}
        self.kinds = lexicon.kinds()
        self.count = len(features)
        self._true: dict[str, Array] = {}
        for kind, used in _FEATURES.items():
            rivals = [word for word in lexicon.words if word.kind is kind]
            unnamed = lexicon.anything[kind].log_density(features[:, used]) + np.log(_UNNAMED)
            scores = np.array([*(word.looks.log_density(features[:, used]) for word in rivals), unnamed])
            self._true |= dict(zip((word.name for word in rivals), softmax(scores, axis=0), strict=False))
        nouns = [word for word in lexicon.words if word.kind is Kind.NOUN]
        weights = np.array([self._true[noun.name] for noun in nouns]) + 1e-9
        self.known_shape = weights.sum(0)
        self._dimensions = dimensions(features)
        self.unusual = self._dimensions - (weights / weights.sum(0)).T @ np.array([noun.usual for noun in nouns])

    def true(self, name: str) -> Array:
        """For each thing, the probability that the word is true of it. Not for size words."""
        return self._true[name]

    def of(self, name: str, among: Array) -> Array:
        """`among` says how well each thing fits the rest of the phrase: the big box is the biggest of the boxes."""
        if self.kinds[name] is not Kind.SIZE:
            return self.true(name)
        word = self.words[name]
        size = np.linalg.norm(word.looks.mean)
        direction = word.looks.mean / size
        slope = size / (direction @ word.looks.covariance @ direction)
        degree = self._dimensions @ direction
        beats = expit(slope * (degree[:, None] - degree))
        rivals = among * (1 - np.eye(self.count))
        foremost = (1 - rivals * (1 - beats)).prod(1)
        # With no rival to compare it to, a thing fits unless it is unusually far the other way, such as tiny for "big".
        passable = expit(slope * (self.unusual @ direction + size / 2))
        return foremost * (1 - (1 - passable) * (1 - rivals * beats).prod(1))

    def of_all(self, meanings: Sequence[Mapping[str, float]], anyhow: Sequence[float | Array], among: Array) -> Array:
        """The fit of a whole phrase to each thing.

        For each word, `meanings` has the known words that it may stand for, and `anyhow` the chance that it is true of
        a thing in some unknown sense.
        """
        fit = among
        for options, rest in sorted(zip(meanings, anyhow, strict=True), key=lambda pair: self._is_size(pair[0])):
            likeliest = np.max([np.zeros(self.count), *(p * self.of(name, fit) for name, p in options.items())], axis=0)
            fit = fit * (likeliest + rest)
        return fit

    def _is_size(self, options: Mapping[str, float]) -> bool:
        return any(self.kinds[name] is Kind.SIZE for name in options)

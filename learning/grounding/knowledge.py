"""All that the robot knows about commands at the table."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from hardware.runtime.arrays import Array
from learning.grounding.appearance_words import Lexicon
from learning.grounding.confidence import Confidence
from learning.motion.verb import Verb
from learning.store.schema import Stored
from perception.vision.features import CREST, dimensions


def relation_features(things: Array, landmarks: Array) -> Array:
    """What matters of a pair: whether the landmark has a wide top, and which of the two is wider."""
    wider = dimensions(landmarks)[..., 0] - dimensions(things)[..., 0]
    return np.stack(np.broadcast_arrays(landmarks[..., CREST], wider), -1)


class Weights(Stored):
    """The five weights of equation 3, and equation 2's constant for the thing that was moved last."""

    speech: float = 1.0
    vision: float = 1.0
    motion: float = 1.0
    relation: float = 1.0
    context: float = 1.0
    recency: float = 1.0

    @property
    def vector(self) -> Array:
        return np.array([getattr(self, term) for term in TERMS])

    def applied(self, terms: Sequence[float]) -> Array:
        """The five terms, which add up to the score. Recency is a part of the context."""
        weighted = self.vector * terms
        return np.append(weighted[:-2], weighted[-2:].sum())


TERMS = tuple(Weights.model_fields)
FIVE_TERMS = TERMS[:-1]


class Knowledge(Stored):
    """`bigrams` count which phrase follows which, and which kind of word."""

    lexicon: Lexicon
    verbs: tuple[Verb, ...]
    weights: Weights
    confidence: Confidence
    bigrams: dict[str, float] = {}
    synonyms: dict[str, str] = {}

    @classmethod
    def starter(cls) -> "Knowledge":
        return cls.model_validate_json((files("learning.grounding") / "starter.json").read_bytes())

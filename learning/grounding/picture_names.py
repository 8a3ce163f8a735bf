"""Names untaught things with a picture-and-text model, and scores how well a phrase fits them."""

import sys
import threading
import zlib
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track
from scipy.special import logsumexp, softmax

from hardware.runtime.arrays import Array
from hardware.runtime.model_cache import built, loading
from learning.language.wordnet import WordNet
from perception.vision.colours import COLOUR_NAMES
from perception.vision.description import Descriptions
from perception.vision.siglip import Siglip

_SCALE = 112.7  # SigLIP's own factor from a cosine to a logit
_KINSHIP_TEMPERATURE = 1.45
_NAMING_TEMPERATURE = 0.75  # near synonyms share their probability, so the first choice is likelier than it seems
_SURE_NAME = 0.6  # the probability above which the robot uses a name

# A logistic regression from the model's logits to the log odds against "none of these". docs/measurements.md has the fit.
_BASE = -1.4
_PER_LOGIT = 1.08  # of the phrase for the thing
_PER_RIVAL_LOGIT = -0.44  # of all the everyday names together, which also explain the picture
_PER_LOG_WORDS = 1.2  # longer phrases get lower logits
_HAS_COLOUR = 1.2  # and so do those with a colour
_PER_KINSHIP = 1.2  # of the log share of those names that are of the phrase's kind
_KIND_IS_KNOWN = -0.5  # added when the noun covers any everyday name
_LEAST_KINSHIP = 0.02
_MISMATCH_LOG_ODDS = 2.5  # the cap when the model is sure of another name, so that the robot asks before it acts
_NOUN_SENSES = 3  # WordNet senses that are considered


@cache
def everyday_names() -> tuple[str, ...]:
    lines = (files("learning.grounding") / "everyday_things.txt").read_text("utf-8").splitlines()
    return tuple(name.strip() for line in lines if not line.startswith("#") for name in line.split(","))


def head_of(name: str) -> str:
    """The head noun of a name: "can" for both "soup can" and "can of beans"."""
    return name.partition(" of ")[0].split()[-1]


class PictureNames:
    """Safe for any thread, except `descriptions`, which is for one thread at a time. Models are loaded at first use."""

    def __init__(self, model: Siglip, wordnet: WordNet) -> None:
        self.model = model
        self.descriptions = Descriptions(model)
        self._wordnet = wordnet
        self._lock = threading.Lock()
        self._embeddings: Array | None = None
        self._kin = lru_cache(1024)(self._kin_of)

    def prepare(self) -> None:
        """Loads all that the first phrase would wait for."""
        self.model.prepare()
        self._names()
        self._kin("thing")

    def _names(self) -> Array:
        def embed(folder: Path) -> None:
            names = track(everyday_names(), "Learning the names of things", console=Console(file=sys.stderr))
            np.save(folder / "names.npy", [self.model.embed_phrase(name) for name in names])

        with self._lock:
            if self._embeddings is None:
                version = zlib.crc32(",".join(everyday_names()).encode())
                folder = built(f"{self.model.cache_name}-names-{version:x}", embed)
                with loading(folder):
                    self._embeddings = np.load(folder / "names.npy")
            return self._embeddings

    def _phrase(self, text: str) -> Array:
        names = everyday_names()
        return self._names()[names.index(text)] if text in names else self.model.embed_phrase(text)

    def _kin_of(self, noun: str) -> Array:
        """Which of the everyday names the noun covers: "fruit" covers "pear", and "can" covers "soup can"."""
        senses = set(self._wordnet.senses(noun, "noun")[:_NOUN_SENSES])
        kin = [noun in name.split() or bool(senses & self._wordnet.kinds_of(name)) for name in everyday_names()]
        return np.array(kin)

    def log_odds(self, text: str, noun: str, embeddings: Array) -> Array:
        """For each thing, the log odds that the phrase means it and not something out of view.

        `noun` is the phrase's head.
        """
        rivals = _SCALE * embeddings @ self._names().T
        odds = _BASE + _PER_LOGIT * _SCALE * embeddings @ self._phrase(text) + _PER_RIVAL_LOGIT * logsumexp(rivals, 1)
        words = text.split()
        colours = [word for word in words[:-1] if word in COLOUR_NAMES]
        odds += _PER_LOG_WORDS * np.log(len(words) - len(colours)) + _HAS_COLOUR * bool(colours)
        if (kin := self._kin(noun)).any():
            kinship = softmax(rivals / _KINSHIP_TEMPERATURE, axis=1) @ kin
            odds += _KIND_IS_KNOWN + _PER_KINSHIP * np.log(kinship + _LEAST_KINSHIP)
            called_otherwise = (softmax(rivals / _NAMING_TEMPERATURE, axis=1) * ~kin).max(1) > _SURE_NAME
            odds = np.where(called_otherwise, np.minimum(odds, _MISMATCH_LOG_ODDS), odds)
        return odds

    def name(self, embedding: Array) -> str | None:
        """A name that it is sure of, or else the head that its likely names share, such as "can"."""
        chances = softmax(_SCALE * self._names() @ embedding / _NAMING_TEMPERATURE)
        by_head = defaultdict[str, float](float)
        for name, chance in zip(everyday_names(), chances.tolist(), strict=True):
            by_head[head_of(name)] += chance
        options = [
            (chances.max(), everyday_names()[chances.argmax()]),
            max((chance, head) for head, chance in by_head.items()),
        ]
        return next((name for chance, name in options if chance > _SURE_NAME), None)

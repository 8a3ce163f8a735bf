"""Opens a home's mind, and the models that it hears with."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import numpy as np

from app.config.load import Config
from app.config.options import Setup
from learning.grounding.knowledge import Knowledge
from learning.grounding.picture_names import PictureNames
from learning.grounding.vocabulary import Language
from learning.language.wordnet import WordNet
from learning.mind import Mind
from learning.store.database import Memory
from perception.speech.backends import open_recogniser
from perception.speech.pipeline import Hearing
from perception.vision.siglip import open_siglip

if TYPE_CHECKING:
    from learning.concepts.classifier import Topics


@contextmanager
def open_mind(setup: Setup, hearing: Hearing | None = None) -> Iterator[Mind]:
    config = setup.config
    with closing(Memory(setup.home.memory)) as memory:
        yield Mind(memory, config, np.random.default_rng([setup.seed, 2]), (hearing or hearing_for(config)).encoder)


def language_of(config: Config, knowledge: Knowledge) -> Language:
    """For work that needs no home."""
    wordnet = WordNet(config.dialogue.wordnet)
    return Language(knowledge, wordnet, PictureNames(open_siglip(config.vision.model), wordnet))


def open_topics(config: Config) -> "Topics":
    from learning.concepts.classifier import Topics  # gensim is slow to import

    return Topics(config.concepts, WordNet(config.dialogue.wordnet))


def hearing_for(config: Config) -> Hearing:
    return Hearing(config.speech, lambda: open_recogniser(config.speech))

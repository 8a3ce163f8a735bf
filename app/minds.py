"""Opens a home's memory, and the mind on top of it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np

from app.options import Setup
from learning.memory import Memory
from learning.mind import Mind


@contextmanager
def open_mind(setup: Setup) -> Iterator[Mind]:
    config = setup.config
    with closing(Memory(setup.home.memory)) as memory:
        yield Mind(memory, config.dialogue, config.learning, config.table, np.random.default_rng([setup.seed, 2]))

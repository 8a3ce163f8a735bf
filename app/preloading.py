"""Loads the models in other threads, while the main one is still importing."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from app.config import Config
from hardware.voice import Voice
from perception.recogniser import open_recogniser

T = TypeVar("T")


class Preloaded:
    """It holds the garbage collector back too, until the robot is ready and enables it."""

    def __init__(self, config: Config) -> None:
        gc.disable()
        self._pool = ThreadPoolExecutor(1, "loader")
        self.voice = self._loader(partial(Voice, config.sound.voice), config.sound.speaker is not None)
        self.recogniser = self._loader(partial(open_recogniser, config.speech), config.sound.microphone is not None)
        self._pool.shutdown(wait=False)

    def _loader(self, load: Callable[[], T], wanted: bool) -> Callable[[], T]:
        return self._pool.submit(load).result if wanted else load

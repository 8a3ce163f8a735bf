"""Loads the models in other threads, while the main one is still importing."""

import gc
import importlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from app.config.load import Config
from hardware.drivers.sound.piper import open_voice
from perception.speech.backends import open_recogniser

T = TypeVar("T")
# Open3D's import walks through sys.modules, and fails if another thread imports anything meanwhile. The other
# libraries are used by several threads. So all are imported before the first thread starts.
_IMPORTED_FIRST = ("hardware.runtime.open3d_import", "onnxruntime", "sentencepiece", "huggingface_hub.file_download")


class Preloaded:
    """It holds the garbage collector back too, until the robot is ready and enables it."""

    def __init__(self, config: Config) -> None:
        gc.disable()
        for name in _IMPORTED_FIRST:
            importlib.import_module(name)
        self._pool = ThreadPoolExecutor(1, "loader")
        self.voice = self._loader(partial(open_voice, config.sound.voice), config.sound.speaker is not None)
        self.recogniser = self._loader(partial(open_recogniser, config.speech), config.sound.microphone is not None)
        self._pool.shutdown(wait=False)

    def _loader(self, load: Callable[[], T], wanted: bool) -> Callable[[], T]:
        return self._pool.submit(load).result if wanted else load

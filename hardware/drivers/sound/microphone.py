"""The microphone."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np
import soxr

from hardware.devices.audio import SPEECH_RATE, Audio, Sound
from hardware.drivers.sound.card import Stream
from hardware.drivers.sound.loudspeaker import Loudspeaker
from hardware.runtime.errors import Problem

log = logging.getLogger(__name__)
_BACKLOG = 1000  # blocks
_FAILED_AFTER = 1.0  # seconds with no block from the device
_REOPEN_AFTER = 3.0  # the same
_FULL_SCALE = 32768  # of a 16-bit sample
_WATCH_INTERVAL = 0.5  # seconds


class Microphone:
    """Captures into a bounded queue, and reopens the device by name if its sound stops coming."""

    def __init__(self, name: str, loudspeaker: Loudspeaker | None) -> None:
        self._name = name
        self._loudspeaker = loudspeaker
        self._blocks: deque[Sound] = deque(maxlen=_BACKLOG)
        self._closing = threading.Event()
        self.pressed = False  # push-to-talk
        self.dropped = 0
        self.on_sound: Callable[[], None] = lambda: None
        self._stream: Stream | None = None
        self._last_block = time.monotonic() + _REOPEN_AFTER  # a device may be slow to start
        self._open()
        self._watchdog = threading.Thread(target=self._watch, name="microphone", daemon=True)
        self._watchdog.start()

    @property
    def working(self) -> bool:
        return time.monotonic() - self._last_block < _FAILED_AFTER

    def read(self) -> list[Sound]:
        return [self._blocks.popleft() for _ in range(len(self._blocks))]

    def _open(self) -> None:
        self._stream = Stream(self._name, "input", self._receive)
        self._resampler = soxr.ResampleStream(self._stream.rate, SPEECH_RATE, 1)
        self._opened = time.monotonic()
        self._stream.pipe.start_stream()

    def _receive(self, data: bytes, _count: int, _times: object, overflowed: int) -> tuple[None, int]:
        self._last_block = time.monotonic()
        self.dropped += bool(overflowed) or len(self._blocks) == _BACKLOG
        samples = self._resampler.resample_chunk(np.frombuffer(data, np.int16).astype(np.float32) / _FULL_SCALE)
        own = self._loudspeaker.audible() if self._loudspeaker else None
        self._blocks.append(Sound(Audio(samples, SPEECH_RATE), self.pressed, bool(own), ends=False, own=own))
        self.on_sound()
        return None, 0  # paContinue

    def _release(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()

    def _watch(self) -> None:
        while not self._closing.wait(_WATCH_INTERVAL):
            if time.monotonic() > max(self._last_block, self._opened) + _REOPEN_AFTER:
                try:
                    self._release()
                    if self._loudspeaker:
                        self._loudspeaker.rest()
                    self._open()
                except (Problem, OSError) as error:
                    log.debug("%s", error)

    def close(self) -> None:
        self._closing.set()
        self._watchdog.join()
        self._release()

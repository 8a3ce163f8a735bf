"""The loudspeaker."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from functools import lru_cache

import numpy as np

from hardware.devices.audio import SPEECH_RATE, Audio, Synthesiser
from hardware.drivers.sound.card import Stream
from hardware.runtime.errors import Problem
from hardware.runtime.jobs import Handle, Worker, resolve

log = logging.getLogger(__name__)
_CACHED_REPLIES = 16  # replies whose sound is kept
_FULL_SCALE = 30000  # a little under the largest 16-bit sample
_BLOCKS_A_SECOND = 10  # a cancel takes effect between two blocks
_SILENT = 0.005  # a sample under this is silence


def _play(stream: Stream, audio: Audio, cancelled: Callable[[], bool] = bool) -> None:
    """Returns when the sound has been played."""
    samples = (audio.at(stream.rate).samples.clip(-1, 1) * _FULL_SCALE).astype(np.int16)
    stream.pipe.start_stream()
    for block in np.array_split(samples, 1 + len(samples) * _BLOCKS_A_SECOND // stream.rate):
        if not cancelled():
            stream.pipe.write(block.tobytes())
    stream.pipe.stop_stream()


def _trimmed(audio: Audio) -> Audio:
    """The audio without its leading silence."""
    return Audio(audio.samples[int(np.argmax(np.abs(audio.samples) > _SILENT)) :], audio.rate)


def play_through(name: str, audio: Audio) -> None:
    with closing(Stream(name, "output")) as stream:
        _play(stream, audio)


def probe_speaker(name: str) -> None:
    Stream(name, "output").close()


class Loudspeaker:
    """The device is open only around speech, since PortAudio looks for replugged devices only when none is open."""

    def __init__(self, name: str, voice: Synthesiser, echo_tail: float) -> None:
        probe_speaker(name)  # a wrong name fails now, not at the first word
        self._name = name
        self._echo_tail = echo_tail
        self._worker = Worker("speaker")
        self._synthesise = lru_cache(_CACHED_REPLIES)(lambda text: _trimmed(voice.synthesise(text)))
        self._quiet_at = 0.0
        self._saying: Audio | None = None
        self._stream: Stream | None = None

    def audible(self) -> Audio | None:
        """What the robot is saying, if that or its echo may be in the room now."""
        return self._saying if time.monotonic() < self._quiet_at else None

    def rehearse(self, text: str) -> None:
        """Synthesises a text ahead of time, so that saying it starts at once."""
        self._worker.start(lambda: self._synthesise(text))

    def prepare(self) -> None:
        self._worker.start(self._open)

    def rest(self) -> None:
        """Closes the device until it is next needed."""
        self._worker.start(self._release)

    def say(self, text: str) -> Handle[None]:
        speech: Future[None] = Future()
        self._worker.start(lambda: self._say(text, speech))
        return speech

    def _open(self) -> Stream:
        self._stream = self._stream or Stream(self._name, "output")
        return self._stream

    def _release(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()

    def _say(self, text: str, speech: Future[None]) -> None:
        try:
            audio = self._synthesise(text)
            stream = self._open()
            self._saying, self._quiet_at = replace(audio.at(SPEECH_RATE)), float("inf")  # a new object each time
            _play(stream, audio, speech.cancelled)
        except (OSError, Problem) as error:
            log.warning("the loudspeaker failed: %s", error)
        finally:
            self._quiet_at = time.monotonic() + self._echo_tail
            resolve(speech)
            self._release()

    def close(self) -> None:
        self._worker.close()
        self._release()

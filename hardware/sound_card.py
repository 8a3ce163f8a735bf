"""The microphone and the loudspeaker, through PyAudio."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import soxr

from hardware import native
from hardware.audio import SPEECH_RATE, Audio, Sound
from hardware.handles import Handle, Worker, resolve
from hardware.problems import Problem
from hardware.voice import Voice

log = logging.getLogger(__name__)
_BLOCK, _BACKLOG = 0.032, 1000  # seconds a block, and blocks kept
_REMEMBERED = 16  # replies whose sound is kept
_SILENCE, _PATIENCE = 1.0, 3.0  # seconds of no sound before it counts as failed, and before it is reopened


def _portaudio() -> Any:
    try:
        import pyaudio
    except ImportError:
        remedy = "sudo apt-get install portaudio19-dev, then install heedful with its `microphone` extra"
        raise Problem(f"PyAudio is missing: {remedy}") from None
    return pyaudio


class _Stream:
    """A mono stream at the device's own rate. Devices are found by name, since their numbers change."""

    def __init__(self, name: str, way: Literal["input", "output"], callback: Any = None) -> None:
        pyaudio, setting = _portaudio(), "sound.microphone" if way == "input" else "sound.speaker"
        with native.quiet():
            self._host = pyaudio.PyAudio()
            devices = map(self._host.get_device_info_by_index, range(self._host.get_device_count()))
            usable = [device for device in devices if device[f"max{way.title()}Channels"]]
            try:
                device = self._choose(name, way, usable)
                self.rate = int(device["defaultSampleRate"])
                where = {
                    way: True,
                    f"{way}_device_index": device["index"],
                    "frames_per_buffer": int(self.rate * _BLOCK),
                }
                self.pipe = self._host.open(
                    self.rate, 1, pyaudio.paInt16, stream_callback=callback, start=False, **where
                )
            except (OSError, IndexError):
                self._host.terminate()
                names = ", ".join(repr(device["name"]) for device in usable) or "none"
                raise Problem(
                    f"{setting}: cannot open {name!r}. Name another device, or null. Devices: {names}"
                ) from None

    def _choose(self, name: str, way: str, usable: list[dict[str, Any]]) -> dict[str, Any]:
        if name == "default":
            return getattr(self._host, f"get_default_{way}_device_info")()
        return sorted((d for d in usable if name.lower() in d["name"].lower()), key=lambda d: len(d["name"]))[0]

    def close(self) -> None:
        with native.quiet():
            self.pipe.close()
            self._host.terminate()


def _play(stream: _Stream, audio: Audio, cancelled: Callable[[], bool] = bool) -> None:
    """Returns when the sound has been played."""
    samples = (audio.at(stream.rate).samples.clip(-1, 1) * 30000).astype(np.int16)
    stream.pipe.start_stream()
    for block in np.array_split(samples, 1 + len(samples) * 10 // stream.rate):
        if not cancelled():
            stream.pipe.write(block.tobytes())
    stream.pipe.stop_stream()


def _promptly(audio: Audio) -> Audio:
    """Without the silence that it begins with."""
    return Audio(audio.samples[int(np.argmax(np.abs(audio.samples) > 0.005)) :], audio.rate)


def play_through(name: str, audio: Audio) -> None:
    with closing(_Stream(name, "output")) as stream:
        _play(stream, audio)


def probe_speaker(name: str) -> None:
    _Stream(name, "output").close()


class Loudspeaker:
    """The device is open only around speech, since PortAudio looks for replugged devices only when none is open."""

    def __init__(self, name: str, voice: Voice, echo_tail: float) -> None:
        probe_speaker(name)  # a wrong name fails now, not at the first word
        self._name, self._echo_tail, self._worker = name, echo_tail, Worker("speaker")
        self._synthesise = lru_cache(_REMEMBERED)(lambda text: _promptly(voice.synthesise(text)))
        self._quiet_at = 0.0
        self._saying: Audio | None = None
        self._stream: _Stream | None = None

    def audible(self) -> Audio | None:
        """What the robot is saying, if that or its echo may be in the room now."""
        return self._saying if time.monotonic() < self._quiet_at else None

    def rehearse(self, text: str) -> None:
        self._worker.start(lambda: self._synthesise(text))

    def prepare(self) -> None:
        self._worker.start(self._open)

    def rest(self) -> None:
        self._worker.start(self._release)

    def say(self, text: str) -> Handle[None]:
        speech: Future[None] = Future()
        self._worker.start(lambda: self._say(text, speech))
        return speech

    def _open(self) -> _Stream:
        self._stream = self._stream or _Stream(self._name, "output")
        return self._stream

    def _release(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()

    def _say(self, text: str, speech: Future[None]) -> None:
        try:
            audio, stream = self._synthesise(text), self._open()
            self._saying, self._quiet_at = replace(audio.at(SPEECH_RATE)), float("inf")  # a new object for each saying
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


class Microphone:
    """Captures into a bounded queue, and reopens the device by name if its sound stops coming."""

    def __init__(self, name: str, loudspeaker: Loudspeaker | None) -> None:
        self._name, self._loudspeaker = name, loudspeaker
        self._blocks: deque[Sound] = deque(maxlen=_BACKLOG)
        self._closing = threading.Event()
        self.pressed = False  # push-to-talk
        self.dropped = 0
        self.on_sound: Callable[[], None] = lambda: None
        self._stream: _Stream | None = None
        self._last_block = time.monotonic() + _PATIENCE  # a device may be slow to start
        self._open()
        self._watchdog = threading.Thread(target=self._watch, name="microphone", daemon=True)
        self._watchdog.start()

    @property
    def working(self) -> bool:
        return time.monotonic() - self._last_block < _SILENCE

    def read(self) -> list[Sound]:
        return [self._blocks.popleft() for _ in range(len(self._blocks))]

    def _open(self) -> None:
        self._stream = _Stream(self._name, "input", self._receive)
        self._resampler = soxr.ResampleStream(self._stream.rate, SPEECH_RATE, 1)
        self._opened = time.monotonic()
        self._stream.pipe.start_stream()

    def _receive(self, data: bytes, _count: int, _times: object, overflowed: int) -> tuple[None, int]:
        self._last_block = time.monotonic()
        self.dropped += bool(overflowed) or len(self._blocks) == _BACKLOG
        samples = self._resampler.resample_chunk(np.frombuffer(data, np.int16).astype(np.float32) / 32768)
        own = self._loudspeaker.audible() if self._loudspeaker else None
        self._blocks.append(Sound(Audio(samples, SPEECH_RATE), self.pressed, bool(own), ends=False, own=own))
        self.on_sound()
        return None, 0  # paContinue

    def _release(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()

    def _watch(self) -> None:
        while not self._closing.wait(0.5):
            if time.monotonic() > max(self._last_block, self._opened) + _PATIENCE:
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

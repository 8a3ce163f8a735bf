"""The stored spoken examples, and the phrasebook that is learned from them."""

import threading
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Base64Bytes

from hardware.devices.audio import Audio, as_flac, from_flac
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem
from learning.language.config_commands import Commands, Order
from learning.phrasebook.associations import Book
from learning.phrasebook.decoder import Decoder
from learning.phrasebook.features import FRAME, Sounds
from learning.phrasebook.projection import Projection
from learning.phrasebook.recogniser import SIGNALS, recognise
from learning.phrasebook.training import FITS, Silent, learn_name, learn_order, unlearn
from learning.store.schema import Lesson
from perception.speech.recogniser import FRAME_SAMPLES, Encoder
from perception.speech.utterance import Utterance

LONGEST_PHRASE = 15.0  # seconds
_WAKE_WORD = 0.9  # seconds
_SHORTEST_PHRASE = 0.2  # seconds
_FEWEST_FRAMES = 4
_SILENT_PEAK = 1e-3  # amplitude
_PRE_EMPHASIS = 0.9  # weakens a hum, and strengthens an "s"
_WAKE_TOLERANCE = 0.05  # how much worse than other names the wake word may fit
_WAKE_ONSET = 3  # the wake word must start within this many frames of speech


class Example(Lesson):
    """One spoken example.

    `flac` is the original. `frames` cache its encoding, and are valid only for the same `encoder`.
    """

    kind = "phrase"
    meaning: str
    wrong: bool = False
    flac: Base64Bytes
    encoder: str
    frames: Base64Bytes

    def summary(self) -> dict[str, Any]:
        return {"meaning": f"not {self.meaning}" if self.wrong else self.meaning}


def meaning_in(text: str, commands: Commands) -> Order | str:
    """A name such as BALL, or an order such as MOVE(BALL,BOX). Raises Problem."""
    if (symbol := text.strip().upper()) in (*commands.names, *SIGNALS):
        return symbol
    if "(" not in text and symbol not in commands.each():
        raise Problem(f"{text!r} is no name; the config has {', '.join([*commands.names, *SIGNALS])}")
    return commands.parse(text)


def _levels(audio: Audio, count: int) -> Array:
    blocks = np.pad(audio.samples, (0, FRAME_SAMPLES))[: count * FRAME_SAMPLES].reshape(count, -1)
    emphasised = blocks[:, 1:] - _PRE_EMPHASIS * blocks[:, :-1]
    return 10 * np.log10(np.square(emphasised).mean(1) + 1e-10)


class Phrasebook:
    """Any thread may use it. It loads no model until there is an example."""

    def __init__(self, encoder: Callable[[], Encoder], commands: Commands) -> None:
        self._encoder = encoder
        self._commands = commands
        self._lock = threading.RLock()
        self._learned: list[str] = []
        self._book = Book()

    @cached_property
    def _projection(self) -> Projection:
        return Projection(self._encoder())

    def _sounds(self, audio: Audio, frames: Array) -> Sounds:
        with self._lock:
            return Sounds.of(self._projection.of(frames), _levels(audio, len(frames)))

    def example(self, name: str, meaning: Order | str, audio: Audio, wrong: bool = False) -> Example:
        """Raises Silent."""
        encoder = self._encoder()
        frames = encoder.encode(audio).frames
        if (
            len(frames) < _FEWEST_FRAMES
            or not np.abs(audio.samples).max() > _SILENT_PEAK
            or not self._sounds(audio, frames).spoken(0, len(frames))
        ):
            raise Silent
        flac = b64encode(as_flac(audio))
        packed = b64encode(frames.astype("<f2").tobytes())
        return Example(name=name, meaning=str(meaning), wrong=wrong, flac=flac, encoder=encoder.name, frames=packed)

    def _take_in(self, example: Example) -> None:
        encoder = self._encoder()
        audio = from_flac(example.flac)
        stored = (
            np.frombuffer(example.frames, "<f2").reshape(len(audio.samples) // FRAME_SAMPLES, -1).astype(np.float32)
        )
        sounds = self._sounds(audio, stored if example.encoder == encoder.name else encoder.encode(audio).frames)
        with suppress(Problem, Silent):  # its command may have left the config
            meaning = meaning_in(example.meaning, self._commands)
            if isinstance(meaning, str):
                self._book = learn_name(self._book, sounds, meaning)
            elif example.wrong:
                self._book = unlearn(self._book, sounds, meaning)
            else:
                self._book = learn_order(self._book, sounds, meaning, self._commands.slots)

    def book(self, examples: Sequence[Example]) -> Book:
        """New examples are added to it. Only forgetting one makes it learn the rest again."""
        with self._lock:
            if [example.name for example in examples[: len(self._learned)]] != self._learned:
                self._book = Book()
                self._learned = []
            for example in examples[len(self._learned) :]:
                self._take_in(example)
                self._learned.append(example.name)
            return self._book

    def match(self, utterance: Utterance, examples: Sequence[Example]) -> tuple[Order | str, float] | None:
        if not (examples and (sounds := self._sounds_of(utterance))):
            return None
        return recognise(self.book(examples), sounds, self._commands, _WAKE_WORD * utterance.called)

    def opens_with_wake_word(self, utterance: Utterance, examples: Sequence[Example]) -> bool:
        if not (
            examples and (names := self.book(examples).called(["WAKE"])) and (sounds := self._sounds_of(utterance))
        ):
            return False
        decoder = Decoder(Book(tuple(names)), sounds)
        later = np.cumsum(sounds.speech) * FRAME > 1.5 * _WAKE_WORD
        spots = (decoder.spot(name, later) for name in names)
        return any(
            fit > FITS - _WAKE_TOLERANCE and sounds.speech[:start].sum() < _WAKE_ONSET for fit, start, _ in spots
        )

    def _sounds_of(self, utterance: Utterance) -> Sounds | None:
        if not (
            utterance.audio and utterance.encoding and _SHORTEST_PHRASE < utterance.audio.duration <= LONGEST_PHRASE
        ):
            return None
        return self._sounds(utterance.audio, utterance.encoding.frames)

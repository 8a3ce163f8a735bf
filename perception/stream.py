"""The microphone's stream: rid of the robot's own voice, cut into utterances, and open to a look at any moment."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hardware.arrays import Array
from hardware.audio import SPEECH_RATE, Audio, Sound
from perception import echo
from perception.endpointing import Endpointer, VoiceDetector
from perception.settings import SpeechSettings

_RECENT, _FITTED, _AGAIN = (int(seconds * SPEECH_RATE) for seconds in (1.6, 3.0, 0.25))


class Stream:
    def __init__(self, settings: SpeechSettings) -> None:
        self.endpointer, self._detector = Endpointer(settings), VoiceDetector()
        self._held: list[Sound] = []  # while the robot speaks: its voice is best taken out of the whole stretch
        self._recent, self._unseen = np.zeros(0, np.float32), 0

    def feed(self, sound: Sound) -> Iterator[Sound]:
        """The utterances that this sound completes."""
        self._unseen += 0 if sound.ends else len(sound.audio.samples)
        if self._held and sound.own is not self._held[0].own:
            ends = np.cumsum([len(block.audio.samples) for block in self._held])
            for block, samples in zip(self._held, np.split(self._cleaned(ends[-1]), ends[:-1]), strict=True):
                yield from self._pass(replace(block, audio=Audio(samples, SPEECH_RATE)))
            self._held = []
        if sound.own:
            self._held.append(sound)
        else:
            yield from self._pass(sound)

    def _pass(self, sound: Sound) -> Iterator[Sound]:
        if not sound.ends:
            self._recent = np.concatenate([self._recent, sound.audio.samples])[-_RECENT:]
        for utterance in self.endpointer.feed(sound):
            if utterance.echo == sound.echo:  # it has ended by itself, and is not cut in two by the robot's voice
                self._recent = self._recent[:0]
            yield utterance

    def _cleaned(self, length: int) -> Array:
        """The last samples of what is held."""
        if not (self._held and (own := self._held[0].own)):
            return np.zeros(0, np.float32)
        heard = np.concatenate([block.audio.samples for block in self._held])
        start = max(0, len(heard) - length)
        return echo.without(own.samples[start:], heard[start:])

    def latest(self) -> Audio | None:
        """The last moments, at most four times a second, and only if somebody has spoken in the newest of them."""
        if self._unseen < _AGAIN:
            return None
        samples, unseen, self._unseen = (
            np.concatenate([self._recent, self._cleaned(_FITTED)])[-_RECENT:],
            self._unseen,
            0,
        )
        return Audio(samples, SPEECH_RATE) if self._detector.hears(samples, unseen + _AGAIN) else None

"""The microphone's stream: removes the robot's echo, cuts utterances, and keeps the latest sound for a quick check."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hardware.devices.audio import SPEECH_RATE, Audio, Sound
from hardware.runtime.arrays import Array
from perception.speech.echo_removal import without
from perception.speech.endpointer import Endpointer, VoiceDetector
from perception.speech.settings import SpeechSettings

_RECENT = int(1.6 * SPEECH_RATE)  # samples that `latest` returns
_ECHO_HISTORY = int(1.5 * SPEECH_RATE)  # earlier samples that the echo filter is also fitted to
_CHECK_INTERVAL = int(0.25 * SPEECH_RATE)  # new samples needed before `latest` answers again
_LOOKAHEAD = int(0.06 * SPEECH_RATE)  # samples held back for the echo filter


class Stream:
    def __init__(self, settings: SpeechSettings) -> None:
        self.endpointer = Endpointer(settings)
        self._detector = VoiceDetector()
        self._held: list[Sound] = []  # while the robot speaks: its voice is best taken out of the whole stretch
        self._recent = np.zeros(0, np.float32)
        self._unseen = 0
        self._released = 0  # how many of the held blocks have been passed on
        self._echo = self._overlapping = False

    def feed(self, sound: Sound, unbroken: bool = False) -> Iterator[Sound]:
        """The utterances that this sound completes. What is heard while the robot speaks is marked as `echo`, unless
        the person was speaking first, or the stream is to be `unbroken`. It is then cleaned as it comes."""
        self._unseen += 0 if sound.ends else len(sound.audio.samples)
        if self._held and sound.own is not self._held[0].own:
            yield from self._release(echo=not self._overlapping)
            self._held = []
            self._released = 0
        if not sound.own:
            yield from self._pass(sound)
            return
        self._held.append(sound)
        self._overlapping = unbroken or (self.endpointer.speaking and not self._echo)
        if self._overlapping:
            yield from self._release(echo=False, keep=_LOOKAHEAD)

    def _release(self, echo: bool, keep: int = 0) -> Iterator[Sound]:
        """Passes on the held blocks with the echo removed.

        The last `keep` samples stay held, because fitting the echo needs the sound that follows it.
        """
        blocks = self._held[self._released :]
        ends = np.cumsum([0, *(len(block.audio.samples) for block in blocks)])
        if ends[-1] > 2 * keep:
            cleaned = self._cleaned(ends[-1])
            for block, start, end in zip(blocks, ends, ends[1:][ends[1:] <= ends[-1] - keep], strict=False):
                self._released += 1
                yield from self._pass(replace(block, audio=Audio(cleaned[start:end], SPEECH_RATE), echo=echo))

    def _pass(self, sound: Sound) -> Iterator[Sound]:
        self._echo = sound.echo
        if not sound.ends:
            self._recent = np.concatenate([self._recent, sound.audio.samples])[-_RECENT:]
        for utterance in self.endpointer.feed(sound):
            if utterance.echo == sound.echo:  # it has ended by itself, and is not cut in two by the robot's voice
                self._recent = self._recent[:0]
            yield utterance

    def _cleaned(self, length: int) -> Array:
        """The last `length` samples of the held sound, with the echo removed."""
        if not (length and (own := self._held[0].own)):
            return np.zeros(0, np.float32)
        heard = np.concatenate([block.audio.samples for block in self._held])
        start = max(0, len(heard) - length - _ECHO_HISTORY)
        return without(own.samples[start:], heard[start:])[-length:]

    def latest(self) -> Audio | None:
        """The last moments, at most four times a second, and only if somebody has spoken in the newest of them."""
        if self._unseen < _CHECK_INTERVAL:
            return None
        held = min(_RECENT, sum(len(block.audio.samples) for block in self._held[self._released :]))
        samples = np.concatenate([self._recent, self._cleaned(held)])[-_RECENT:]
        unseen = self._unseen
        self._unseen = 0
        return Audio(samples, SPEECH_RATE) if self._detector.hears(samples, unseen + _CHECK_INTERVAL) else None

"""The one path from sound or typed text to scored hypotheses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from hardware.devices.audio import Audio, Sound
from hardware.runtime.errors import Problem
from perception.speech.endpointer import PAUSED, PAUSING, POST_ROLL
from perception.speech.recogniser import Encoder, Hypothesis, Recogniser
from perception.speech.settings import SpeechSettings
from perception.speech.stream import Stream
from perception.speech.utterance import Utterance

_LONGEST_HINTED = 15.0  # voiced seconds. A hint is short commands, and makes Whisper read long talk as one of them
_FEWEST_LETTERS = 6.0  # for each voiced second; ordinary speech has about 13
_WORDLESS = 2.0  # voiced seconds that may be a hum, a laugh or a drawn-out word


def _is_complete(hypotheses: Sequence[Hypothesis], speech: Sound) -> bool:
    """Whether the decoder came to an end by itself, with enough words for the time that somebody spoke."""
    best = hypotheses[0] if hypotheses else Hypothesis("")
    return not best.capped and sum(map(str.isalnum, best.text)) >= _FEWEST_LETTERS * (speech.voiced - _WORDLESS)


class Hearing:
    """The recogniser is loaded when it is first needed, or by `prepare`. Any thread may read whether an utterance is
    open (`speaking`), the number of its latest stretch of speech (`segment`), and whether that has `paused`."""

    def __init__(self, settings: SpeechSettings, load: Callable[[], Recogniser]) -> None:
        self._settings = settings
        self._load = load
        self.speaking = False
        self.segment = 0
        self._drafted = 0
        self.paused = False
        self._ready: tuple[object, Utterance | None] | None = None

    @cached_property
    def recogniser(self) -> Recogniser:
        return self._load()

    @cached_property
    def _stream(self) -> Stream:
        return Stream(self._settings)

    def prepare(self) -> None:
        _ = self.recogniser, self._stream

    def listen(self, inputs: Sequence[Sound | Utterance], hint: str, unbroken: bool = False) -> list[Utterance]:
        """Slow. The utterances that the inputs complete, in order. Each is recognised during the pause that ends it."""
        heard = []
        endpointer = None
        for item in inputs:
            if isinstance(item, Utterance):
                heard.append(item)
                continue
            for speech in self._stream.feed(item, unbroken):
                if utterance := self._recognise_cached(speech, hint):
                    heard.append(replace(utterance, waited=0.0 if item.ends else self._settings.end_silence))
                self._ready = None
            endpointer = self._stream.endpointer
        if endpointer:
            self.speaking = endpointer.speaking
            self.segment = endpointer.segment
            self.paused = endpointer.silent > 0 and endpointer.faint >= PAUSED
            if endpointer.silent >= POST_ROLL and (so_far := endpointer.so_far()):
                self._recognise_cached(so_far, hint)
        return heard

    def _recognise_cached(self, speech: Sound, hint: str) -> Utterance | None:
        key = self._stream.endpointer.segment, len(speech.audio.samples), speech.cut, hint
        if not self._ready or self._ready[0] != key:
            self._ready = key, self._recognise(speech, hint)
        return self._ready[1]

    def draft(self, hint: str) -> Utterance | None:
        """Slow.

        A quick, rough transcript, made once at the start of each pause. None if the robot spoke during the utterance.
        """
        endpointer = self._stream.endpointer
        due = endpointer.faint >= PAUSING and self.segment != self._drafted
        if not (speech := endpointer.so_far() if due else None) or speech.own:
            return None
        self._drafted = self.segment
        heard = self._recognise(speech, hint, quickly=True)
        return heard and replace(heard, segment=self.segment)

    def latest(self) -> Utterance | None:
        """Slow. The words of the last moments, though the person may not have finished."""
        audio = self._stream.latest()
        return self._recognise(Sound(audio), "") if audio else None

    def whole(self, audio: Audio, hint: str) -> Utterance | None:
        """A recording as one utterance, pauses and all. A long one has its parts joined."""
        parts = list(self._stream.feed(Sound(audio)))
        if parts and audio.duration <= self._settings.longest_utterance:
            return self._recognise(Sound(audio, voiced=sum(part.voiced for part in parts)), hint)
        heard = [self._recognise(part, hint) for part in parts]
        text = " ".join(each.text for each in heard if each)
        complete = all(each and each.complete for each in heard)
        return Utterance((Hypothesis(text),), spoken=True, complete=complete) if text else None

    def _recognise(self, speech: Sound, hint: str, quickly: bool = False) -> Utterance | None:
        hint = "" if speech.cut or speech.voiced > _LONGEST_HINTED else hint
        hypotheses, encoding = self.recogniser.recognise(speech.audio, hint, quickly)
        if hint and not quickly and speech.voiced > _WORDLESS and not _is_complete(hypotheses, speech):
            unhinted = self.recogniser.recognise(speech.audio, "")
            if _is_complete(unhinted[0], speech):
                hypotheses, encoding = unhinted
        if not hypotheses:
            return None
        heard = Utterance(tuple(hypotheses), True, speech.addressed, speech.echo, speech.audio, encoding)
        complete = _is_complete(hypotheses, speech)
        return replace(heard, overlapped=speech.own is not None, complete=complete, cut=speech.cut)

    def encoder(self) -> Encoder:
        if not isinstance(self.recogniser, Encoder):
            raise Problem("Learning phrases needs Whisper's encoder. Set speech.recogniser to whisper.")
        return self.recogniser

"""The one path from sound or typed text to scored hypotheses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from hardware.audio import Audio, Sound
from hardware.problems import Problem
from perception.recogniser import Encoder, Encoding, Hypothesis, Recogniser
from perception.settings import SpeechSettings
from perception.stream import Stream

LONGEST_TEXT = 2000


@dataclass(frozen=True, repr=False)  # so that no log or traceback can quote it
class Utterance:
    hypotheses: tuple[Hypothesis, ...]
    spoken: bool
    addressed: bool = False
    echo: bool = False
    audio: Audio | None = None
    encoding: Encoding | None = None
    called: bool = False  # its sound begins with a wake word, which its text has lost

    @classmethod
    def typed(cls, text: str, addressed: bool) -> "Utterance":
        return cls((Hypothesis(text),), spoken=False, addressed=addressed)

    @property
    def text(self) -> str:
        return self.hypotheses[0].text


class Hearing:
    """The recogniser is loaded when it is first needed, or by `prepare`."""

    def __init__(self, settings: SpeechSettings, load: Callable[[], Recogniser]) -> None:
        self._settings, self._load = settings, load

    @cached_property
    def recogniser(self) -> Recogniser:
        return self._load()

    @cached_property
    def _stream(self) -> Stream:
        return Stream(self._settings)

    def prepare(self) -> None:
        _ = self.recogniser, self._stream

    def listen(self, inputs: Sequence[Sound | Utterance], hint: str) -> list[Utterance]:
        """Slow. The utterances that the inputs complete, in order."""
        heard = []
        for item in inputs:
            if isinstance(item, Utterance):
                heard.append(item)
                continue
            heard += filter(None, (self._recognise(speech, hint) for speech in self._stream.feed(item)))
        return heard

    def latest(self) -> Utterance | None:
        """Slow. The words of the last moments, though the person may not have finished."""
        audio = self._stream.latest()
        return self._recognise(Sound(audio), "") if audio else None

    def whole(self, audio: Audio, hint: str) -> Utterance | None:
        """A recording as one utterance, pauses and all. A long one has its parts joined."""
        parts = list(self._stream.feed(Sound(audio)))
        if parts and audio.duration <= self._settings.longest_utterance:
            return self._recognise(Sound(audio), hint)
        texts = [heard.text for part in parts if (heard := self._recognise(part, hint))]
        return Utterance((Hypothesis(" ".join(texts)),), spoken=True) if texts else None

    def _recognise(self, speech: Sound, hint: str) -> Utterance | None:
        hypotheses, encoding = self.recogniser.recognise(speech.audio, hint)
        return (
            Utterance(tuple(hypotheses), True, speech.addressed, speech.echo, speech.audio, encoding)
            if hypotheses
            else None
        )

    def encoder(self) -> Encoder:
        if not isinstance(self.recogniser, Encoder):
            raise Problem("Learning phrases needs Whisper's encoder. Set speech.recogniser to whisper.")
        return self.recogniser

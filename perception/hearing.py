"""The one path from sound or typed text to scored hypotheses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from hardware.audio import Audio, Sound
from perception.endpointing import Endpointer
from perception.recogniser import Hypothesis, Recogniser
from perception.settings import SpeechSettings

LONGEST_TEXT = 2000


@dataclass(frozen=True, repr=False)  # so that no log or traceback can quote it
class Utterance:
    hypotheses: tuple[Hypothesis, ...]
    spoken: bool
    addressed: bool = False
    echo: bool = False
    audio: Audio | None = None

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
    def _endpointer(self) -> Endpointer:
        return Endpointer(self._settings)

    def prepare(self) -> None:
        _ = self.recogniser, self._endpointer

    def listen(self, inputs: Sequence[Sound | Utterance], hint: str) -> list[Utterance]:
        """Slow. The utterances that the inputs complete, in order."""
        heard = []
        for item in inputs:
            if isinstance(item, Utterance):
                heard.append(item)
                continue
            for speech in self._endpointer.feed(item):
                if hypotheses := self.recogniser.recognise(speech.audio, hint):
                    heard.append(Utterance(tuple(hypotheses), True, speech.addressed, speech.echo, speech.audio))
        return heard

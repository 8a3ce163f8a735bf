"""What a person said or typed, as scored hypotheses."""

from dataclasses import dataclass

from hardware.devices.audio import Audio
from perception.speech.recogniser import Encoding, Hypothesis

LONGEST_TEXT = 2000  # characters


@dataclass(frozen=True, repr=False)  # so that no log or traceback can quote it
class Utterance:
    hypotheses: tuple[Hypothesis, ...]
    spoken: bool
    addressed: bool = False
    echo: bool = False
    audio: Audio | None = None
    encoding: Encoding | None = None
    called: bool = False  # it began with the wake word, which was removed from its text
    doubtful: bool = False  # it may be a remark about robots, so nothing is done unasked
    overlapped: bool = False  # the robot spoke during it, and some of that may be left in it
    waited: float = 0.0  # seconds of the pause that ended it
    segment: int = 0  # of a draft: the stretch of speech that it ends with
    complete: bool = True  # False if the sound probably holds words that the text lacks
    cut: bool = False  # it is the first, the last or any other piece of speech that ran past the length limit

    @classmethod
    def typed(cls, text: str, addressed: bool) -> "Utterance":
        return cls((Hypothesis(text),), spoken=False, addressed=addressed)

    @property
    def text(self) -> str:
        return self.hypotheses[0].text

"""What a speech recogniser gives."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from hardware.devices.audio import Audio
from hardware.runtime.arrays import Array

FRAME_SAMPLES = 640  # for each encoder frame: 40 ms


@dataclass(frozen=True)
class Hypothesis:
    """`score` is a log probability, less that of the best hypothesis for the same sound."""

    text: str
    score: float = 0.0
    capped: bool = False  # the decoder reached its limit of tokens before the text ended


class Encoding(Hashable, Protocol):
    """One pass of a neural encoder over an utterance, which every classifier shares."""

    @property
    def frames(self) -> Array:
        """A vector for each FRAME_SAMPLES of the sound."""

    def opening(self, words: Sequence[str]) -> list[float]:
        """The log probability that the speech begins with each of these short words. It costs nothing more."""

    def chance_of(self, word: str, after: str) -> float | None:
        """The probability, with no hint, that the word follows the text. None for a word too rare to be spelled unaided."""

    def score(self, texts: Sequence[str], called: bool) -> list[float]:
        """The log probability of each text given the sound. With `called`, a wake word comes before the text."""


@runtime_checkable
class Encoder(Protocol):
    name: str

    def encode(self, speech: Audio) -> Encoding: ...


class Recogniser(Protocol):
    def recognise(
        self, speech: Audio, hint: str, quickly: bool = False
    ) -> tuple[Sequence[Hypothesis], Encoding | None]:
        """Best first, and none for no words. `hint` is text like that which is expected.

        `quickly` allows a rougher reading, which may start a reply but never an action.
        """


def ranked(scored: Sequence[tuple[str, float]]) -> list[Hypothesis]:
    ordered = sorted(scored, key=lambda pair: -pair[1])
    if not ordered or not any(map(str.isalnum, ordered[0][0])):
        return []
    return [Hypothesis(text.strip(), score - ordered[0][1]) for text, score in ordered]

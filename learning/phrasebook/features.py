"""Speech as the frames that phrase models score."""

from dataclasses import dataclass

import numpy as np

from hardware.runtime.arrays import Array, unit
from learning.phrasebook.hmm import dwell

FRAME = 0.04  # seconds
_UNEXPLAINED = 0.3  # what a frame of speech scores when no model takes it
_EDGE = 4  # frames taken as samples of silence: the first, the last and the quietest
_NOISE_QUANTILE = 0.1
_SPEECH_RANGE = 30  # dB under the peak, below which nothing is speech
_ABOVE_NOISE = 6  # dB
_SURELY_SPEECH = 12  # dB under the peak, above which everything is speech
_MOST_SPEECH_FILLER = 0.55  # the most that a frame of speech scores as filler
_LEAST_QUIET_FILLER = 0.7  # the least that a quiet frame scores as filler
_SHORTEST_WORD = 4  # frames


@dataclass(frozen=True, eq=False)
class Sounds:
    """`frames` are unit vectors, `speech` marks the loud ones, and `filler` is what each scores between models."""

    frames: Array
    speech: Array
    filler: Array

    @classmethod
    def of(cls, features: Array, levels: Array) -> "Sounds":
        """`levels` are in decibels."""
        frames = unit(features)
        floor = np.quantile(levels, _NOISE_QUANTILE)
        speech = levels > max(levels.max() - _SPEECH_RANGE, min(floor + _ABOVE_NOISE, levels.max() - _SURELY_SPEECH))
        quiet = np.flatnonzero(~speech)
        silence = frames[np.r_[quiet[:_EDGE], quiet[-_EDGE:], quiet[levels[quiet].argsort()[:_EDGE]]]]
        filler = np.maximum((frames @ silence.T).max(1, initial=0), _UNEXPLAINED)
        return cls(
            frames,
            speech,
            np.where(speech, np.minimum(filler, _MOST_SPEECH_FILLER), np.maximum(filler, _LEAST_QUIET_FILLER)),
        )

    def paused(self, rows: Array) -> Array:
        """After any number of filler frames, or none."""
        return np.maximum(rows, dwell(rows, self.filler))

    def opening(self, slack: float = 0.0) -> Array:
        """The row before the first model. The first `slack` seconds of speech, such as a wake word, may go unexplained."""
        free = np.cumsum(self.speech) * FRAME <= slack
        return np.append(0, np.cumsum(np.where(free, np.maximum(self.filler, _LEAST_QUIET_FILLER), self.filler)))

    def spoken(self, start: int, end: int) -> slice | None:
        """The frames from the first loud one to the last, if they are enough to be a word."""
        loud = start + np.flatnonzero(self.speech[start:end])
        return slice(int(loud[0]), int(loud[-1]) + 1) if len(loud) >= _SHORTEST_WORD else None

"""Speech as the frames that phrase models score."""

from dataclasses import dataclass

import numpy as np

from hardware.runtime.arrays import Array, unit
from learning.phrasebook.hmm import dwell

FRAME = 0.04
_UNEXPLAINED = 0.3  # what a frame of speech scores when no model takes it
_EDGE = 4


@dataclass(frozen=True, eq=False)
class Sounds:
    """`frames` are unit vectors, `speech` marks the loud ones, and `filler` is what each scores between models."""

    frames: Array
    speech: Array
    filler: Array

    @classmethod
    def of(cls, features: Array, levels: Array) -> "Sounds":
        """`levels` are in decibels."""
        frames, floor = unit(features), np.quantile(levels, 0.1)
        speech = levels > max(levels.max() - 30, min(floor + 6, levels.max() - 12))
        quiet = np.flatnonzero(~speech)
        silence = frames[np.r_[quiet[:_EDGE], quiet[-_EDGE:], quiet[levels[quiet].argsort()[:_EDGE]]]]
        filler = np.maximum((frames @ silence.T).max(1, initial=0), _UNEXPLAINED)
        return cls(frames, speech, np.where(speech, np.minimum(filler, 0.55), np.maximum(filler, 0.7)))

    def paused(self, rows: Array) -> Array:
        """After any number of filler frames, or none."""
        return np.maximum(rows, dwell(rows, self.filler))

    def opening(self, slack: float = 0.0) -> Array:
        """The row before the first model. The first `slack` seconds of speech, such as a wake word, may go unexplained."""
        free = np.cumsum(self.speech) * FRAME <= slack
        return np.append(0, np.cumsum(np.where(free, np.maximum(self.filler, 0.7), self.filler)))

    def spoken(self, start: int, end: int) -> slice | None:
        """The frames from the first loud one to the last, if they are enough to be a word."""
        loud = start + np.flatnonzero(self.speech[start:end])
        return slice(int(loud[0]), int(loud[-1]) + 1) if len(loud) >= 4 else None

"""Left-to-right HMMs over unit vectors. A state's log-likelihood is a frame's cosine to its mean, on a common scale.

A chain of models is scored one state at a time for all frames at once, which needs no loop over time. Throughout, a
row of scores holds at index t the best score with the first t frames used up.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hardware.runtime.arrays import Array, unit

NEVER = -1e6  # the score of an impossible path
_SKIP = 0.12  # what it costs to pass a state by


def dwell(entry: Array, gains: Array) -> Array:
    """Stay in one state for one frame or more."""
    totals = np.concatenate([np.zeros((*gains.shape[:-1], 1)), np.cumsum(gains, -1)], -1)
    best = np.maximum.accumulate(entry - totals, -1)
    return np.concatenate([np.full((*best.shape[:-1], 1), NEVER), best[..., :-1] + totals[..., 1:]], -1)


def _sweep(entry: Array, gains: Array) -> list[Array]:
    """The rows on entering, and after each state. `gains` is (states, ..., frames)."""
    rows = [entry]
    for state in gains:
        rows.append(dwell(np.maximum(rows[-1], rows[-2] - _SKIP) if len(rows) > 1 else entry, state))
    return rows


def through(entry: Array, gains: Sequence[Array]) -> Array:
    """Rows (models, ..., frames + 1) after each of several models, all from the rows `entry`."""
    lengths = [len(each) for each in gains]
    padded = np.zeros((max(lengths), len(gains), *(1,) * (entry.ndim - 1), entry.shape[-1] - 1))
    for index, each in enumerate(gains):
        padded[: len(each), index] = each.reshape(len(each), *padded.shape[2:])
    rows = _sweep(entry[None], padded)
    return np.array([rows[length][index] for index, length in enumerate(lengths)])


def best_path(entry: Array, gains: Array, end: int) -> Array:
    """The state of each frame before `end`, or -1 before the model is entered."""
    rows = _sweep(entry, gains)
    states = np.full(end, -1)
    state = len(gains) - 1
    frame = end - 1
    while state >= 0 and frame >= 0:
        states[frame] = state
        options = [rows[state + 1][frame], rows[state][frame], rows[state - 1][frame] - _SKIP if state else NEVER]
        state = state - int(np.argmax(options))
        frame = frame - 1
    return states


@dataclass(frozen=True, eq=False)
class Model:
    """`sums` are of the frames that each state was trained on."""

    sums: Array
    means: Array

    @classmethod
    def of(cls, sums: Array) -> "Model":
        return cls(sums, unit(sums))

    def retrained(self, frames: Array, states: Array) -> "Model":
        """One step of Viterbi training with one more example."""
        added = np.zeros_like(self.sums)
        np.add.at(added, states[states >= 0], frames[: len(states)][states >= 0])
        return Model.of(self.sums + unit(added))

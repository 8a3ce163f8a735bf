"""A verb's motion: a left-to-right HMM over position, velocity and acceleration, in the verb's own frame."""

from enum import StrEnum, auto
from functools import cached_property

import numpy as np

from hardware.runtime.arrays import Array
from learning.motion.reference_frames import Reference
from learning.store.schema import Numbers, Stored
from learning.world.gaussian import Gaussian

STEPS = 48  # samples in a path
STATES = 16  # of the HMM
_VELOCITY = np.gradient(np.eye(STEPS), axis=0)
_ACCELERATION = np.pad(np.diff(np.eye(STEPS), 2, axis=0), ((1, 1), (0, 0)), "edge")
WINDOWS = np.stack([np.eye(STEPS), _VELOCITY, _ACCELERATION])
_MOST_STAY = 0.95  # caps a state's self-transition probability, and so its duration


def observations(path: Array) -> Array:
    """A path (STEPS, 4) with its first and second differences: (STEPS, 12)."""
    return np.concatenate(WINDOWS @ path, axis=-1)


class Ending(StrEnum):
    HELD = auto()
    ON_LANDMARK = auto()
    ON_TABLE = auto()
    IN_PLACE = auto()


class Motion(Stored):
    """`goal` is its end, in its frame. `approach` is 1 if it always nears the landmark, -1 if it always leaves."""

    reference: Reference
    stays: Numbers
    means: Numbers
    variances: Numbers
    goal: Gaussian
    ending: Ending
    approach: int

    @cached_property
    def _system(self) -> tuple[Array, Array, Array]:
        """For each coordinate, the log-likelihood of a path y is -(y'Ay - 2b'y + c) / 2."""
        durations = 1 / (1 - self.stays[:-1].clip(max=_MOST_STAY))
        # The last state has no exit probability, so it gets an equal share of the steps.
        ends = np.cumsum(durations) * STEPS * (1 - 1 / STATES) / durations.sum()
        states = np.searchsorted(ends, np.arange(STEPS) + 0.5)
        means, weights = (values[states].reshape(STEPS, 3, 4) for values in (self.means, 1 / self.variances))
        curvature = np.einsum("wts,twd,wtu->dsu", WINDOWS, weights, WINDOWS, optimize=True)
        return curvature, np.einsum("wts,twd->ds", WINDOWS, weights * means), (weights * means**2).sum((0, 1))

    @cached_property
    def _solution(self) -> Array:
        """The likeliest path is linear in its two ends: (4, STEPS, 3) weights of the start, the end and 1."""
        curvature, pull, _ = self._system
        sides = np.stack([-curvature[:, 1:-1, 0], -curvature[:, 1:-1, -1], pull[:, 1:-1]], -1)
        ends = np.tile(np.eye(3)[:2], (4, 1, 1))
        return np.concatenate([ends[:, :1], np.linalg.solve(curvature[:, 1:-1, 1:-1], sides), ends[:, 1:]], 1)

    def path(self, start: Array, end: Array) -> Array:
        """The likeliest path (STEPS, 4) between two poses in the verb's frame."""
        return np.einsum("dsk,kd->sd", self._solution, [start, end, np.ones(4)])

    @cached_property
    def _cost_form(self) -> Array:
        curvature, pull, constant = self._system
        form = self._solution.mT @ curvature @ self._solution
        form[:, 2] -= 2 * np.einsum("ds,dsk->dk", pull, self._solution)
        form[:, 2, 2] += constant
        return form

    def ease(self, starts: Array) -> Array:
        """The log-likelihood, for each step and up to a constant, of the likeliest path from each start (..., 4)."""
        ends = np.stack(np.broadcast_arrays(starts, self.goal.mean, 1.0), -1)
        return -np.einsum("...dk,dkl,...dl->...", ends, self._cost_form, ends) / (2 * STEPS)

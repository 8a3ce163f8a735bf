"""Fits a motion to demonstrations, choosing its frame and each demonstration's landmark by likelihood."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hardware.runtime.arrays import Array
from learning.motion.reference_frames import TURN_RADIUS, Reference
from learning.motion.trajectory_hmm import STATES, STEPS, Ending, Motion, observations
from learning.store.schema import Numbers, Stored
from learning.world.gaussian import Gaussian

_FLOOR = np.repeat([0.006, 0.0012, 0.0008], 4) ** 2  # the least variances of position, velocity and acceleration
_LANDMARK_COST = 1.0 * STEPS  # for each demonstration: a free choice of landmark always fits a little better
_LANDMARK_ROUNDS = 4  # of choosing landmarks and averaging the paths
_GOAL_SPREAD = 0.004  # metres: the least standard deviation of the end
_ON_LANDMARK = 0.03  # metres between the centres, seen from above
_APPROACH = 0.02  # metres nearer or further that count as approaching or leaving
_LIFTED = 0.04  # metres of rise at which the thing ends held
_IN_PLACE = 0.025  # metres of travel under which the thing ends where it began
_EM_ITERATIONS = 6
logging.getLogger("hmmlearn").setLevel(logging.ERROR)


class Demonstration(Stored):
    """The moved object's poses (n, 4), and the centres of all that stood still."""

    path: Numbers
    others: dict[str, Numbers]

    def framed(self, reference: Reference, table: Array) -> dict[str | None, Array]:
        """The path in the frame, at even steps along its length, for each landmark that it may have had."""
        along = np.append(0, np.cumsum(np.linalg.norm(np.diff(self.path * [1, 1, 1, TURN_RADIUS], axis=0), axis=1)))
        even = np.column_stack([np.interp(np.linspace(0, along[-1], STEPS), along, values) for values in self.path.T])
        anchors: Mapping[Any, Array] = self.others if reference.has_landmark else {None: table}
        return {name: reference.axes(self.path[0], anchor).inward(even) for name, anchor in anchors.items()}


def hmm_of(stays: Array, means: Array, variances: Array) -> Any:
    from hmmlearn.hmm import GaussianHMM

    # The priors keep a state that is hardly visited from collapsing.
    chain = np.eye(STATES) + np.eye(STATES, k=1)
    hmm = GaussianHMM(STATES, "diag", n_iter=_EM_ITERATIONS, params="tmc", init_params="", transmat_prior=1 + chain)
    hmm.means_prior = means
    hmm.means_weight = 0.5
    hmm.covars_prior = _FLOOR
    hmm.covars_weight = 2
    hmm.startprob_ = np.eye(STATES)[0]
    hmm.transmat_ = np.diag(stays) + np.diag(1 - stays[:-1], 1)
    hmm.n_features = means.shape[1]
    hmm.means_ = means
    hmm.covars_ = variances
    return hmm


def _landmarks(options: list[dict[str | None, Array]]) -> list[str | None]:
    """The landmark of each demonstration that makes them all most alike. Each choice for the first seeds a search."""
    best: tuple[float, list[str | None]] = (np.inf, [])
    for seed in options[0].values():
        mean = seed
        variance = np.tile(np.linspace(0.2, 0.02, STEPS)[:, None] ** 2, 4)
        for _ in range(_LANDMARK_ROUNDS):
            chosen = [min(paths, key=lambda n: (np.square(paths[n] - mean) / variance).sum()) for paths in options]
            stack = np.array([paths[name] for paths, name in zip(options, chosen, strict=True)])
            mean = stack.mean(0)
            variance = stack.var(0) + _FLOOR[:4]
        best = min(best, (np.log(variance).sum(), chosen), key=lambda pair: pair[0])
    return best[1]


def _train(paths: Array) -> tuple[float, Array, Array, Array]:
    seen = np.array([observations(path) for path in paths])
    by_state = seen.reshape(len(seen), STATES, -1, 12)
    stays = np.append(np.full(STATES - 1, 1 - STATES / STEPS), 1)
    hmm = hmm_of(stays, by_state.mean((0, 2)), by_state.var((0, 2)) + _FLOOR)
    samples = seen.reshape(-1, 12)
    lengths = [STEPS] * len(seen)
    hmm.fit(samples, lengths)
    learned = np.diag(hmm.transmat_), hmm.means_, np.diagonal(hmm.covars_, axis1=1, axis2=2) + _FLOOR
    return hmm_of(*learned).score(samples, lengths), *learned


def _goal(paths: Array) -> Gaussian:
    return Gaussian.fit(paths[:, -1], np.full(4, _GOAL_SPREAD))


def _outcome(demonstrations: Sequence[Demonstration], landmarks: list[str | None]) -> tuple[Ending, int]:
    ends = np.array([shown.path[[0, -1], :3] for shown in demonstrations])
    travel = ends[:, 1] - ends[:, 0]
    approach = 0
    if landmarks[0] is not None:
        marks = np.array([shown.others[str(name)] for shown, name in zip(demonstrations, landmarks, strict=True)])
        before, after = np.linalg.norm(ends[..., :2] - marks[:, None, :2], axis=-1).T
        if np.median(after) < _ON_LANDMARK:
            return Ending.ON_LANDMARK, 1
        approach = int((before - after > _APPROACH).all()) - int((after - before > _APPROACH).all())
    if np.median(travel[:, 2]) > _LIFTED:
        return Ending.HELD, approach
    return Ending.IN_PLACE if np.median(np.linalg.norm(travel, axis=1)) < _IN_PLACE else Ending.ON_TABLE, approach


def learn_motion(demonstrations: Sequence[Demonstration], table: Array) -> tuple[Motion, list[str | None]]:
    """The motion, and the landmark of each demonstration. `table` is the table's centre."""
    fits = []
    for reference in Reference:
        options = [shown.framed(reference, table) for shown in demonstrations]
        if all(options):
            landmarks = _landmarks(options)
            paths = np.array([paths[name] for paths, name in zip(options, landmarks, strict=True)])
            score, *model = _train(paths)
            # The start is given when a motion is performed, so favour the frame that best predicts the end.
            score += STEPS * _goal(paths).log_density(paths[:, -1]).sum()
            # After one demonstration the table's frame ties with the start's, which is the commoner.
            score -= _LANDMARK_COST * len(paths) * reference.has_landmark + (reference is Reference.TABLE)
            fits.append((score, reference, model, paths, landmarks))
    _, reference, (stays, means, variances), paths, landmarks = max(fits, key=lambda fit: fit[0])
    ending, approach = _outcome(demonstrations, landmarks)
    goal = _goal(paths)
    motion = Motion(
        reference=reference, stays=stays, means=means, variances=variances, goal=goal, ending=ending, approach=approach
    )
    return motion, landmarks

"""Stores each command as an episode, and fits the weights of equation 3, the confidence and the word order to them."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from pydantic import model_validator
from scipy.special import expit, softmax

from hardware.runtime.arrays import Array
from learning.grounding.confidence import Confidence
from learning.grounding.knowledge import TERMS, Knowledge, Weights
from learning.store.schema import Lesson, Numbers

RIVALS = 8  # candidates stored for each command
_REGULARISATION = 12.0  # how strongly the log weights are drawn to where they began
_STEPS = 25  # of gradient descent
_LEARNING_RATE = 0.5
_EXCLUDED = -1e9  # a score that never wins
_MOST_MARGIN = 30


class Episode(Lesson):
    """The terms of a command's best candidates, with which one was meant or which were not. It holds no words."""

    kind = "episode"
    active: bool
    terms: Numbers
    actions: tuple[bool, ...]  # False for "none of these"
    meant: int | None
    wrong: tuple[int, ...] = ()
    orders: tuple[tuple[str, ...], ...] = ()
    unasked: bool = False
    real: bool = False  # whether it happened on a real robot

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.terms.shape != (len(self.actions), len(TERMS)) or not (self.meant or 0) < len(self.actions) <= RIVALS:
            raise ValueError("its candidates do not match its terms")
        return self

    @property
    def answered(self) -> bool:
        """Whether the person said how the robot's own guess went."""
        return not self.active and (not self.unasked or self.meant is None)

    def summary(self) -> dict[str, Any]:
        return {"phase": "active" if self.active else "passive", "first_guess_right": self.meant == 0}


def _stacked(episodes: Sequence[Episode]) -> tuple[Array, Array]:
    """The terms (n, RIVALS, terms), padded with zeros, and a score offset that keeps the padding from winning."""
    terms = np.zeros((len(episodes), RIVALS, len(TERMS)))
    offset = np.full((len(episodes), RIVALS), _EXCLUDED)
    for row, episode in enumerate(episodes):
        terms[row, : len(episode.terms)] = episode.terms
        offset[row, : len(episode.terms)] = 0
    return terms, offset


def minimise_errors(start: Weights, episodes: Sequence[Episode]) -> Weights:
    """Minimum classification error: descend on a sigmoid of how far the rivals lead what was meant."""
    known = [episode for episode in episodes if episode.meant is not None]
    if not known:
        return start
    terms, offset = _stacked(known)
    rows = np.arange(len(known))
    meant = np.array([episode.meant for episode in known])
    offset[rows, meant] = _EXCLUDED
    change = np.zeros(len(TERMS))  # in logarithms, so that no weight turns negative
    for _ in range(_STEPS):
        weights = start.vector * np.exp(change)
        shares = softmax(terms @ weights + offset, axis=1)
        lead = np.einsum("nk,nkt->nt", shares, terms) - terms[rows, meant]
        loss = expit(lead @ weights)
        slope = (loss * (1 - loss)) @ lead * weights + _REGULARISATION * change
        change -= _LEARNING_RATE * slope / (_REGULARISATION + len(known) / 10)
    return Weights(**dict(zip(TERMS, (start.vector * np.exp(change)).tolist(), strict=True)))


def samples(weights: Weights, episodes: Sequence[Episode]) -> tuple[Array, Array]:
    """The margin of each best guess under these weights, and whether it was right, where that is known."""
    terms, offset = _stacked(episodes)
    found = []
    for episode, scores in zip(episodes, (terms @ weights.vector + offset).tolist(), strict=True):
        guess = max((i for i, real in enumerate(episode.actions) if real), key=scores.__getitem__)
        if episode.meant is not None or guess in episode.wrong:
            found.append((scores.pop(guess) - max(scores), guess == episode.meant))
    margins, right = np.reshape(found, (-1, 2)).T
    return margins.clip(-_MOST_MARGIN, _MOST_MARGIN), right


def confidence_validated(knowledge: Knowledge, episodes: Sequence[Episode], threshold: float) -> bool:
    """Whether the answered guesses that were this sure have been right that often, by Laplace's rule of succession."""
    margins, right = samples(knowledge.weights, [episode for episode in episodes if episode.answered])
    sure = right[np.array([knowledge.confidence.of(margin) >= threshold for margin in margins], bool)]
    return bool((sure.sum() + 1) / (len(sure) + 2) >= threshold)


def bigrams(orders: Sequence[Sequence[str]]) -> Counter[str]:
    return Counter(" ".join(pair) for order in orders for pair in pairwise(["^", *order, "$"]))


def tuned(starter: Knowledge, episodes: Sequence[Episode]) -> dict[str, Weights | Confidence | dict[str, float]]:
    """The weights, confidence and bigrams after these episodes.

    The active phase's result is the passive phase's prior.
    """
    # An unasked viewpoint is the robot's own guess, and so no evidence of the user's habit.
    counts = bigrams([order for e in episodes for order in e.orders if not (e.unasked and order[:1] == ("view",))])
    # Silence after a motion means assent only from a user who is known to object. Otherwise the robot would grow
    # bolder on nothing but its own guesses.
    if not any(episode.unasked and episode.meant is None for episode in episodes):
        episodes = [episode for episode in episodes if not episode.unasked]
    weights = minimise_errors(starter.weights, episodes)
    confidence = starter.confidence
    for active in (True, False):
        confidence = confidence.updated(*samples(weights, [e for e in episodes if e.active is active]))
    return {"weights": weights, "confidence": confidence, "bigrams": dict(counts + Counter(starter.bigrams))}

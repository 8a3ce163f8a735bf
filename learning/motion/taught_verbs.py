"""Verbs learned by demonstration, and recognising which verb a motion is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from hardware.runtime.arrays import Array
from learning.motion.fit import Demonstration, hmm_of, learn_motion
from learning.motion.trajectory_hmm import Motion, observations
from learning.motion.verb import Verb
from learning.store.schema import Lesson
from perception.vision.demonstrations import Tracks

MOST_DEMONSTRATIONS = 50
_LEAST_TRAVEL = 0.03  # metres
_JITTER = 0.004  # metres
_FEWEST_POINTS = 5
_GOAL_WEIGHT = 4  # of a motion's end against its path, in recognition


class Unusable(Exception):
    """A demonstration that nothing can be learned from, and what to do about it."""


def demonstration_in(tracks: Tracks) -> tuple[str, Demonstration]:
    """The thing that moved most, and its motion among the others."""
    travel = {name: float(np.linalg.norm(np.ptp(track[:, 1:], axis=0))) for name, track in tracks.items()}
    if max(travel.values(), default=0) < _LEAST_TRAVEL:
        raise Unusable("Nothing moved. Show me again, and move the object at least a hand's width.")
    mover = max(travel, key=lambda name: travel[name])
    path = [tracks[mover][0, 1:]]
    for point in tracks[mover][:, 1:]:  # a resting thing's jitter would count as length
        if np.linalg.norm(point - path[-1]) > _JITTER:
            path.append(point)
    if len(path) < _FEWEST_POINTS:
        raise Unusable("That was too short for me to follow. Show me again, more slowly.")
    others = {name: np.median(track[:, 1:], axis=0) for name, track in tracks.items() if name != mover}
    return mover, Demonstration(path=np.pad(path, ((0, 0), (0, 1))), others=others)


class TaughtVerb(Lesson):
    kind = "verb"
    demonstrations: Annotated[tuple[Demonstration, ...], Field(min_length=1, max_length=MOST_DEMONSTRATIONS)]
    motion: Motion

    @classmethod
    def learn(cls, name: str, demonstrations: Sequence[Demonstration], table: Array) -> "TaughtVerb":
        kept = tuple(demonstrations[-MOST_DEMONSTRATIONS:])
        return cls(name=name, demonstrations=kept, motion=learn_motion(kept, table)[0])

    def summary(self) -> dict[str, Any]:
        return {"frame": self.motion.reference.value, "demonstrations": len(self.demonstrations)}


@dataclass(frozen=True)
class Recognised:
    verb: str
    landmark: str | None


class MotionRecogniser:
    def __init__(self, verbs: Iterable[Verb], table: Array) -> None:
        self._table = table
        self._models = [(verb, hmm_of(verb.motion.stays, verb.motion.means, verb.motion.variances)) for verb in verbs]

    def recognise(self, shown: Demonstration) -> Recognised:
        """The verb and landmark under which the motion is likeliest."""
        framed = {frame: shown.framed(frame, self._table) for frame in {v.motion.reference for v, _ in self._models}}
        scores = {
            Recognised(verb.name, landmark): hmm.score(observations(path))
            + verb.motion.goal.log_density(path[-1]) * _GOAL_WEIGHT
            for verb, hmm in self._models
            for landmark, path in framed[verb.motion.reference].items()
        }
        return max(scores, key=lambda option: scores[option])

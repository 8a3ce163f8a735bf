"""The paper's Bayesian network: user goal, user in range, data reliability and recognition result, over three Gaussians.

The Gaussian nodes are observed leaves, so each enters as a likelihood factor and inference is exact. pgmpy fits the
discrete nodes and multiplies them out once, in `training`, so that judging an answer needs only this table.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np

from hardware.runtime.arrays import Array
from learning.store.schema import Lesson, Numbers
from learning.user_goals.evidence import Evidence, Goal
from learning.world.gaussian import Gaussian

DISCRETE = ("UG", "U", "DR", "ORR")  # user goal, user in range, data reliability, recognition result
SIZES = (3, 2, 2, 3)  # the number of states of each
# Of the leaves: the recogniser's likelihood, the signal-to-noise ratio and the laser scan.
PARENTS = {"Lik": ("UG", "DR", "ORR"), "SNR": ("UG", "DR", "ORR"), "LS": ("UG", "U", "ORR")}
_MOST_SNR = 25  # dB


@dataclass(frozen=True, eq=False)
class Judgement:
    """`goals` is the posterior, in the order of Goal. `present` is the probability that somebody is in range."""

    recognised: Goal
    goals: Array
    present: float


class GoalNetwork(Lesson):
    """Each leaf has a Gaussian for every state of its parents, in row-major order.

    The SNR node has a second dimension: how distant the voice sounds, by the linear `probe` on one `encoder`'s frames.
    """

    kind = "network"
    joint: Numbers
    leaves: dict[str, tuple[Gaussian, ...]]
    encoder: str
    probe: Numbers
    trained_on: int

    @classmethod
    def shipped(cls) -> "GoalNetwork":
        return cls.model_validate_json((files("learning.user_goals") / "shipped.json").read_bytes())

    def summary(self) -> dict[str, Any]:
        return {"answers": self.trained_on}

    def observed(self, evidence: Evidence) -> dict[str, Array]:
        """A leaf that is left out is marginalised, and so is a dimension that is not a number."""
        fits = evidence.voice is not None and len(evidence.voice) + 1 == len(self.probe)
        distance = np.append(evidence.voice, 1) @ self.probe if fits and evidence.voice is not None else np.nan
        sound = None if evidence.snr is None else np.array([min(evidence.snr, _MOST_SNR), distance])
        values = {"Lik": evidence.likelihood, "SNR": sound, "LS": evidence.laser}
        return {name: value for name, value in values.items() if value is not None}

    def factor(self, leaf: str, value: Array) -> Array:
        """The log density of the value for each state of the leaf's parents, shaped to broadcast over the joint."""
        seen = np.isfinite(value)
        models = (each if seen.all() else each.marginal(seen) for each in self.leaves[leaf])
        shape = [size if name in PARENTS[leaf] else 1 for name, size in zip(DISCRETE, SIZES, strict=True)]
        return np.reshape([model.log_density(value[seen]) for model in models], shape)

    def judge(self, evidence: Evidence) -> Judgement:
        scores = np.log(self.joint) + sum(self.factor(leaf, value) for leaf, value in self.observed(evidence).items())
        scores = scores[..., evidence.recognised]
        posterior = np.exp(scores - scores.max())
        posterior /= posterior.sum()
        return Judgement(evidence.recognised, posterior.sum((1, 2)), float(posterior[:, 1].sum()))

"""The integrated confidence measure: from a margin to the probability of being right (section 4)."""

import numpy as np
from scipy.special import expit

from hardware.runtime.arrays import Array
from learning.store.schema import Numbers, Stored

_PRIOR_VARIANCE = 100
_MOST_NEWTON_STEPS = 100
_CONVERGED = 1e-6  # the step size at which Newton's method stops


class Confidence(Stored):
    """A Gaussian belief about the two weights of equation 6."""

    mean: Numbers
    precision: Numbers

    @classmethod
    def prior(cls) -> "Confidence":
        return cls(mean=np.array([0.0, 1.0]), precision=np.eye(2) / _PRIOR_VARIANCE)

    def of(self, margin: float) -> float:
        """The probability of being right at this margin. It is 0 for NaN, so that the robot does not move."""
        return float(np.nan_to_num(expit(self.mean @ [1, margin])))

    def updated(self, margins: Array, right: Array) -> "Confidence":
        """Bayesian logistic regression with this belief as the prior: the MAP weights, and Laplace's precision."""
        (weights,), (precision,) = self.fit_many(margins[None], right[None], self.mean)
        return Confidence(mean=weights, precision=precision)

    def fit_many(self, margins: Array, right: Array, start: Array) -> tuple[Array, Array]:
        """The same for each row of samples, by Newton's method from `start`."""
        inputs = np.stack([np.ones_like(margins), margins], -1)
        weights = np.tile(start, (len(margins), 1))

        def cost(weights: Array) -> Array:
            offset = weights - self.mean
            logits = weights[:, :1] + weights[:, 1:] * margins
            return (np.logaddexp(0, logits) - right * logits).sum(1) + (offset @ self.precision * offset).sum(1) / 2

        for _ in range(_MOST_NEWTON_STEPS):
            predicted = expit(weights[:, :1] + weights[:, 1:] * margins)
            precision = self.precision + inputs.mT @ (inputs * (predicted * (1 - predicted))[..., None])
            slope = inputs.mT @ (right - predicted)[..., None] - ((weights - self.mean) @ self.precision)[..., None]
            step = np.linalg.solve(precision, slope)[..., 0]
            before = cost(weights)
            while (overshot := cost(weights + step) > before + 1e-10).any():  # as on separable samples
                step[overshot] /= 2
            weights = weights + step
            if np.abs(step).max() < _CONVERGED:
                break
        return weights, precision

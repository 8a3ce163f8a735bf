"""The integrated confidence measure: from a margin to the probability of being right (section 4)."""

import numpy as np
from scipy.special import expit

from hardware.arrays import Array
from learning.stored import Numbers, Stored


class Confidence(Stored):
    """A Gaussian belief about the two weights of equation 6."""

    mean: Numbers
    precision: Numbers

    @classmethod
    def prior(cls) -> "Confidence":
        return cls(mean=np.array([0.0, 1.0]), precision=np.eye(2) / 100)

    def of(self, margin: float) -> float:
        """Zero for a margin that is not a number, so that nothing moves."""
        return float(np.nan_to_num(expit(self.mean @ [1, margin])))

    def updated(self, margins: Array, right: Array) -> "Confidence":
        """Bayesian logistic regression with this belief as the prior: the MAP weights, and Laplace's precision."""
        inputs, weights = np.column_stack([np.ones(len(margins)), margins]), self.mean

        def cost(weights: Array) -> float:
            offset, logits = weights - self.mean, inputs @ weights
            return float((np.logaddexp(0, logits) - right * logits).sum() + offset @ self.precision @ offset / 2)

        for _ in range(100):
            predicted = expit(inputs @ weights)
            precision = self.precision + inputs.T * (predicted * (1 - predicted)) @ inputs
            step = np.linalg.solve(precision, inputs.T @ (right - predicted) - self.precision @ (weights - self.mean))
            while cost(weights + step) > cost(weights) + 1e-12:  # Newton overshoots where the samples are separable
                step = step / 2
            weights = weights + step
            if np.abs(step).max() < 1e-8:
                break
        return Confidence(mean=weights, precision=precision)

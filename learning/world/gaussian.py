"""A Gaussian that can be fitted to very few examples. Its density has heavy tails, to allow for that."""

from functools import cached_property

import numpy as np
from scipy.special import gammaln

from hardware.runtime.arrays import Array
from learning.store.schema import Numbers, Stored

_DEGREES_OF_FREEDOM = 12.0  # of Student's t


class Gaussian(Stored):
    mean: Numbers
    covariance: Numbers

    @classmethod
    def fit(cls, samples: Array, floor: Array) -> "Gaussian":
        """`floor` is the least spread of each feature, added to what the samples show."""
        offsets = samples - samples.mean(0)
        return cls(mean=samples.mean(0), covariance=offsets.T @ offsets / len(samples) + np.diag(np.square(floor)))

    @cached_property
    def whitening(self) -> Array:
        return np.linalg.inv(np.linalg.cholesky(self.covariance)).T

    def marginal(self, kept: Array) -> "Gaussian":
        return Gaussian(mean=self.mean[kept], covariance=self.covariance[np.ix_(kept, kept)])

    def distance(self, samples: Array) -> Array:
        """The squared Mahalanobis distance."""
        return np.square((samples - self.mean) @ self.whitening).sum(-1)

    @cached_property
    def _log_peak(self) -> float:
        size = len(self.mean)
        scale = (
            gammaln((_DEGREES_OF_FREEDOM + size) / 2)
            - gammaln(_DEGREES_OF_FREEDOM / 2)
            - size / 2 * np.log(_DEGREES_OF_FREEDOM * np.pi)
        )
        return float(scale + np.log(np.diag(self.whitening)).sum())

    def log_density(self, samples: Array) -> Array:
        """Student's t, which is what a Gaussian with an uncertain covariance predicts."""
        return self._log_peak - (_DEGREES_OF_FREEDOM + len(self.mean)) / 2 * np.log1p(
            self.distance(samples) / _DEGREES_OF_FREEDOM
        )

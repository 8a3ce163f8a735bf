"""A signal-to-noise ratio with no clean reference (Prodanov and Drygajlo, section 3.4)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hardware.devices.audio import Audio

_WINDOW = 400  # samples
_EM_ITERATIONS = 8
_ENERGY_FLOOR = 1e-5  # as a share of the peak energy


def snr_db(audio: Audio) -> float:
    """EM fits two Gaussians, for noise and speech, to the short-term energy in decibels.

    Equation 1 sums each class's energy, which makes it depend on how much silence was recorded. This takes the means.
    """
    windows = sliding_window_view(np.pad(audio.samples, (0, _WINDOW)), _WINDOW)[: -_WINDOW or None : _WINDOW // 2]
    energy = np.einsum("tn,tn->t", windows, windows) / _WINDOW
    energy = energy + _ENERGY_FLOOR * energy.max() + 1e-12
    level = 10 * np.log10(energy)
    means = np.quantile(level, [0.2, 0.97])
    variances = np.full(2, 9.0)
    shares = np.array([0.8, 0.2])
    for _ in range(_EM_ITERATIONS):
        scores = np.log(shares) - (np.square(level[:, None] - means) / variances + np.log(variances)) / 2
        responsibilities = np.exp(scores - scores.max(1, keepdims=True)) + 1e-9
        responsibilities /= responsibilities.sum(1, keepdims=True)
        counts = responsibilities.sum(0)
        means = level @ responsibilities / counts
        shares = counts / len(level)
        variances = np.full(2, (responsibilities * np.square(level[:, None] - means)).sum() / len(level) + 1)
    noise, speech = energy @ responsibilities / counts
    return float(10 * np.log10(speech / noise))

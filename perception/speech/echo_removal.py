"""Takes the robot's own voice out of what the microphone hears, so that a person can be heard over it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from hardware.devices.audio import SPEECH_RATE
from hardware.runtime.arrays import Array

_HOP = 128  # samples between frames of the short-time Fourier transform
_WINDOW = np.sqrt(np.hanning(4 * _HOP + 1)[:-1] / 2).astype(np.float32)
_LONGEST_DELAY = int(0.6 * SPEECH_RATE)  # samples from playing a sound to hearing it
_MOST_TAPS = 24  # of the echo filter in each band
_FRAMES_A_TAP = 8
_RESIDUAL_ECHO = 0.03  # the share of the echo's power that a long fit leaves
_REVERB_DECAY = 0.85  # the share of the echo's power that remains one frame later


def _spectra(samples: Array) -> Array:
    return fft.rfft(sliding_window_view(np.pad(samples, (3 * _HOP, 4 * _HOP)), 4 * _HOP)[::_HOP] * _WINDOW)


def _samples(spectra: Array, length: int) -> Array:
    quarters = (fft.irfft(spectra) * _WINDOW).reshape(-1, 4, _HOP)
    return np.sum([quarters[3 - k : len(quarters) - k, k] for k in range(4)], axis=0).ravel()[:length]


def _delay(heard: Array, played: Array) -> int:
    """The echo's delay in samples, by cross-correlation.

    The spectrum is half whitened, so that neither pitch nor noise dominates.
    """
    size = fft.next_fast_len(len(heard) + len(played))
    cross = fft.rfft(heard, size) * fft.rfft(played, size).conj()
    return int(
        np.abs(fft.irfft(cross / (np.sqrt(np.abs(cross)) + 1e-9), size)[: min(_LONGEST_DELAY, len(heard))]).argmax()
    )


def without(played: Array, heard: Array) -> Array:
    """`heard` begins as `played` is handed to the loudspeaker. In each band, the echo is fitted by least squares to
    the last few frames that were played, and whatever is no louder than the fit's usual error is silenced."""
    played = played[: len(heard)]
    reference = np.pad(played, (_delay(heard, played), len(heard)))[: len(heard)]
    mixed = _spectra(heard).T
    source = _spectra(reference).T
    taps = int(np.clip(mixed.shape[1] // _FRAMES_A_TAP, 3, _MOST_TAPS))
    past = sliding_window_view(np.pad(source, ((0, 0), (taps - 2, 1))), taps, axis=1)
    gram = past.conj().mT @ past
    ridge = (1e-4 * np.abs(gram[:, :1, :1]) + 1e-7) * np.eye(taps, dtype=np.float32)
    echo = (past @ np.linalg.solve(gram + ridge, past.conj().mT @ mixed[..., None]))[..., 0]
    rest = mixed - echo
    lingering = np.square(np.abs(echo))
    for frame in range(1, lingering.shape[1]):
        np.maximum(lingering[:, frame], _REVERB_DECAY * lingering[:, frame - 1], out=lingering[:, frame])
    power = np.square(np.abs(rest)) + 1e-12
    error = lingering * (_RESIDUAL_ECHO + _REVERB_DECAY ** (2 * taps))
    gain = (1 - error / power).clip(0) * (power.sum(0) > error.sum(0) / 3)
    return _samples((rest * gain).T, len(heard)).astype(np.float32)

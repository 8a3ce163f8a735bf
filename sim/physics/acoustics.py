"""How a voice reaches the microphone across a room."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import fftconvolve

from hardware.devices.audio import SPEECH_RATE
from hardware.runtime.arrays import Array

_CRITICAL_DISTANCE = 1.5  # metres at which the echoes are as loud as the direct sound
_FRAME = 2048  # samples
_FIRST_ECHO = 0.004  # seconds


def level(samples: Array) -> float:
    """The root mean square of the loudest eighth of a second."""
    frames = np.pad(samples, (0, -len(samples) % _FRAME)).reshape(-1, _FRAME)
    return float(np.sqrt(np.square(frames).mean(1).max())) + 1e-9


def across(speech: Array, distance: float, reverberation: float, rng: np.random.Generator) -> Array:
    """The direct sound, which has level 1 at a metre, and a diffuse tail that falls 60 dB in `reverberation` seconds."""
    times = np.arange(int(reverberation * SPEECH_RATE)) / SPEECH_RATE
    response = rng.normal(size=len(times)) * 10 ** (-3 * times / reverberation) * (times > _FIRST_ECHO)
    response /= np.linalg.norm(response) * _CRITICAL_DISTANCE
    response[0] = 1 / distance
    return fftconvolve(speech / level(speech), response)[: len(speech)].astype(np.float32)


def crowd(clips: Sequence[Array], length: int, talkers: int, rng: np.random.Generator) -> Array:
    """Several people talking at once, at level 1."""
    stream = np.concatenate([clip / level(clip) for clip in clips])
    starts = rng.integers(len(stream), size=talkers)
    noise = np.sum([stream.take(np.arange(start, start + length), mode="wrap") for start in starts], axis=0)
    return (noise / level(noise)).astype(np.float32)

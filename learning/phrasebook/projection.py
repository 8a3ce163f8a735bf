"""Projects encoder frames so that a word looks the same whatever its position, its neighbours and the noise.

The projection is a linear discriminant, learned once from synthetic words that are each heard in several contexts.
"""

import re
from importlib.resources import files
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track
from scipy.linalg import eigh

from hardware.devices.audio import SPEECH_RATE, Audio
from hardware.drivers.sound.piper import Voice
from hardware.runtime.arrays import Array
from hardware.runtime.model_cache import built, loading
from perception.speech.recogniser import FRAME_SAMPLES, Encoder

_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
_WORDS = 240  # that are synthesised
_ROUNDS = 4  # contexts for each word
_KEPT = 128  # dimensions
_SHRINKAGE = 0.3  # of the within-word covariance
_SILENCE = 0.03  # the amplitude under which a clip's ends are trimmed
_SNR_RANGE = 8, 45  # dB


def _clip(voice: Voice, word: str) -> Array:
    samples = voice.synthesise(word).at(SPEECH_RATE).samples
    loud = np.flatnonzero(np.abs(samples) > _SILENCE)
    return np.pad(samples[loud[0] : loud[-1]], (0, (loud[0] - loud[-1]) % FRAME_SAMPLES))


def _in_context(clips: list[Array], encoder: Encoder, rng: np.random.Generator) -> list[Array]:
    """The frames of each clip, when all are said in a row in coloured noise."""
    padded = [np.pad(clip * rng.uniform(0.4, 1), (FRAME_SAMPLES * int(rng.integers(3)), 0)) for clip in clips]
    lead = int(rng.integers(4, 14))
    speech = np.pad(np.concatenate(padded), (lead * FRAME_SAMPLES, 5000))
    spectrum = np.fft.rfft(rng.normal(size=len(speech)))
    noise = np.fft.irfft(spectrum / (np.arange(len(spectrum)) + 200) ** rng.random(), len(speech))
    speech += noise / noise.std() * speech.std() * 10 ** (-rng.uniform(*_SNR_RANGE) / 20)
    frames = encoder.encode(Audio(speech.astype(np.float32), SPEECH_RATE)).frames
    ends = lead + np.cumsum([len(part) for part in padded]) // FRAME_SAMPLES
    return [frames[end - len(clip) // FRAME_SAMPLES : end] for clip, end in zip(clips, ends, strict=True)]


def _learn(encoder: Encoder, folder: Path) -> None:
    rng = np.random.default_rng(0)
    voices = [Voice(name) for name in _VOICES]
    words = rng.permutation((files("learning.concepts") / "everyday.txt").read_text("utf-8").split())[:_WORDS]
    clips = [_clip(voices[index % 2], str(word)) for index, word in enumerate(words)]
    rounds = []
    for _ in track(range(_ROUNDS), "Preparing to learn phrases", console=Console(stderr=True)):
        order = rng.permutation(_WORDS).tolist()
        heard = dict[int, Array]()
        while group := order[: rng.integers(1, 7)]:
            heard |= dict(zip(group, _in_context([clips[index] for index in group], encoder, rng), strict=True))
            order = order[len(group) :]
        rounds.append(np.concatenate([heard[index] for index in range(_WORDS)]))
    word = np.mean(rounds, axis=0)
    nuisance = np.cov(np.concatenate(rounds - word).T)
    nuisance += _SHRINKAGE * np.diag(nuisance).mean() * np.eye(len(nuisance))
    _, axes = eigh(np.cov(word.T), nuisance)
    np.savez(folder / "projection", mean=word.mean(0), axes=axes[:, -_KEPT:].astype(np.float32))


class Projection:
    def __init__(self, encoder: Encoder) -> None:
        folder = built(re.sub(r"\W+", "-", f"phrases-1-{encoder.name}"), lambda draft: _learn(encoder, draft))
        with loading(folder), np.load(folder / "projection.npz") as arrays:
            self._mean = arrays["mean"]
            self._axes = arrays["axes"]

    def of(self, frames: Array) -> Array:
        return (frames - self._mean) @ self._axes

"""Simulated answers to a yes-or-no question: synthetic voices in rooms and crowds, and a laser scan of each moment."""

import io
import shutil
import subprocess
from dataclasses import dataclass

import numpy as np
import soundfile

from hardware.body.settings import Table
from hardware.devices.audio import SPEECH_RATE, Audio
from hardware.devices.mobile_base import Scan
from hardware.drivers.sound.piper import Voice
from hardware.runtime.arrays import Array, turning
from sim.physics.acoustics import across, crowd, level
from sim.physics.floor_plan import Room, Walker
from sim.scene.random_scenes import pick

_PIPER = ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")
_ESPEAK = [f"en-us+{variant}" for variant in ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "klatt")]
_OTHER = "maybe|hello|what|wait|seven|window|later|thanks|look|over there|nine|yellow|slowly|note|guess|who|mum|three"
_CHATTER = "we should have come earlier|look at that one over there|where did the others go|it closes at half past five"
_FLAT_BINS = 300  # the low part of a hiss's spectrum, which hardly falls off

# Ranges that values are drawn from.
_RATE_CHANGE = (0.85, 1.18)
_FAR = (1.4, 4)  # metres
_LOG_NEAR = (-3, -0.7)  # 5 to 50 cm, for a microphone that faces the visitor
_PADDING = (5000, 11000)  # samples before and after a word
_REVERBERATION = (0.3, 0.8)  # seconds
_FAR_SNR = (0, 16)  # dB
_NEAR_SNR = (4, 20)  # dB
_QUIET_SNR = (4, 35)  # dB

_QUIET_CHANCE = 0.4  # that a near voice has its ratio from `_QUIET_SNR`
_CHATTER_CHANCE = 0.6  # that the noise is people talking, and not a hiss
_NOISE_LEVEL = 0.3  # when nobody speaks
_PEAK = 0.5
_DISTANT_CHANCE = 0.3  # that another word comes from afar
_BYSTANDER_CHANCE = 0.3  # that somebody stands in front without speaking


@dataclass(frozen=True, eq=False)
class Answer:
    """`goal` is yes, no or undefined. `distant` is None if nobody spoke."""

    audio: Audio
    scan: Scan
    goal: str
    present: bool
    distant: bool | None


class Crowd:
    def __init__(self, table: Table, rng: np.random.Generator) -> None:
        self._table = table
        self._rng = rng
        self._voices = [Voice(name) for name in _PIPER]
        self._clips = {
            kind: [self._speak(text, voice) for text in texts for voice in range(4)]
            for kind, texts in {
                "yes": [f"Yes{mark}" for mark in ".!?,.!"],
                "no": [f"No{mark}" for mark in ".!?,.!"],
                "other": _OTHER.split("|"),
                "chatter": _CHATTER.split("|"),
            }.items()
        }

    def _speak(self, text: str, voice: int) -> Array:
        if voice < len(self._voices) or not shutil.which("espeak-ng"):
            return self._voices[voice % len(self._voices)].synthesise(text).at(SPEECH_RATE).samples
        wave = subprocess.run(
            ["espeak-ng", "--stdout", "-v", pick(self._rng, _ESPEAK), text], capture_output=True, check=True
        )
        return Audio(*soundfile.read(io.BytesIO(wave.stdout), dtype="float32")).at(SPEECH_RATE).samples

    def _noise(self, length: int) -> Array:
        rng = self._rng
        if rng.random() < _CHATTER_CHANCE:
            return crowd(self._clips["chatter"], length, int(rng.integers(5, 12)), rng)
        spectrum = np.fft.rfft(rng.normal(size=length))
        falloff = (np.arange(length // 2 + 1) + _FLAT_BINS) ** rng.random()
        hiss = np.fft.irfft(spectrum / falloff, length)
        return hiss / level(hiss)

    def sound(self, kind: str | None, distant: bool) -> Audio:
        """Someone says yes, no or another word, or nobody speaks. A random change of pitch gives more voices."""
        rng = self._rng
        if not kind:
            return Audio((_NOISE_LEVEL * self._noise(2 * SPEECH_RATE)).astype(np.float32), SPEECH_RATE)
        word = Audio(pick(rng, self._clips[kind]), int(SPEECH_RATE * rng.uniform(*_RATE_CHANGE)))
        clip = word.at(SPEECH_RATE).samples
        distance = rng.uniform(*_FAR) if distant else np.exp(rng.uniform(*_LOG_NEAR))
        padded = np.pad(clip, rng.integers(*_PADDING, 2))
        speech = across(padded, distance, rng.uniform(*_REVERBERATION), rng)
        if distant:
            snr = rng.uniform(*_FAR_SNR)
        else:
            snr = rng.uniform(*_QUIET_SNR) if rng.random() < _QUIET_CHANCE else rng.uniform(*_NEAR_SNR)
        mixed = speech / level(speech) + self._noise(len(speech)) * 10 ** (-snr / 20)
        return Audio((mixed * _PEAK / np.abs(mixed).max()).astype(np.float32), SPEECH_RATE)

    def scan(self, present: bool) -> Scan:
        """Passers-by and furniture stand anywhere, often right in front."""
        rng = self._rng
        room = Room(self._table, self._rng)

        def spot(nearest: float, farthest: float, widest: float) -> Array:
            return rng.uniform(nearest, farthest) * turning(rng.uniform(-widest, widest))[:, 0]

        room.people = [Walker(spot(1.75, 4, 0.7), facing=rng.uniform(0, np.pi)) for _ in range(rng.integers(4))]
        room.posts = [(*spot(0.6, 3, 1.0), rng.uniform(0.01, 0.035)) for _ in range(rng.integers(4))]
        for _ in range(rng.integers(3)):
            corner = spot(0.7, 3, 0.8)
            size = rng.uniform(0.3, 2, 2)
            side = np.sign(corner[1])
            edge = side * max(abs(corner[1]), 0.15 * present)
            room.boxes.append(
                (corner[0], min(edge, edge + side * size[1]), corner[0] + size[0], max(edge, edge + side * size[1]))
            )
        if present:
            room.people.append(Walker(spot(0.5, 1.5, 0.22), facing=rng.normal(np.pi / 2, 0.6)))
        return room.scan()

    def answer(self, index: int) -> Answer:
        goal = ("yes", "no", "undefined")[index % 3]
        if goal != "undefined":
            return Answer(self.sound(goal, False), self.scan(True), goal, True, False)
        kind = pick(self._rng, ["yes", "no", "other", "other", None])
        distant = kind in ("yes", "no") or (kind is not None and self._rng.random() < _DISTANT_CHANCE)
        present = bool(kind and not distant) or self._rng.random() < _BYSTANDER_CHANCE
        return Answer(self.sound(kind, distant), self.scan(present), goal, present, distant if kind else None)

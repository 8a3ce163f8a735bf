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
        self._table, self._rng, self._voices = table, rng, [Voice(name) for name in _PIPER]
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
        if rng.random() < 0.6:
            return crowd(self._clips["chatter"], length, int(rng.integers(5, 12)), rng)
        hiss = np.fft.irfft(
            np.fft.rfft(rng.normal(size=length)) / (np.arange(length // 2 + 1) + 300) ** rng.random(), length
        )
        return hiss / level(hiss)

    def sound(self, kind: str | None, distant: bool) -> Audio:
        """Someone says yes, no or another word, or nobody speaks. A changed rate makes each voice another person's."""
        rng = self._rng
        if not kind:
            return Audio((0.3 * self._noise(2 * SPEECH_RATE)).astype(np.float32), SPEECH_RATE)
        clip = Audio(pick(rng, self._clips[kind]), int(SPEECH_RATE * rng.uniform(0.85, 1.18))).at(SPEECH_RATE).samples
        distance = (
            rng.uniform(1.4, 4) if distant else np.exp(rng.uniform(-3, -0.7))
        )  # a microphone that faces the visitor
        speech = across(np.pad(clip, rng.integers(5000, 11000, 2)), distance, rng.uniform(0.3, 0.8), rng)
        snr = rng.uniform(0, 16) if distant else rng.uniform(4, 35) if rng.random() < 0.4 else rng.uniform(4, 20)
        mixed = speech / level(speech) + self._noise(len(speech)) * 10 ** (-snr / 20)
        return Audio((mixed * 0.5 / np.abs(mixed).max()).astype(np.float32), SPEECH_RATE)

    def scan(self, present: bool) -> Scan:
        """Passers-by and furniture stand anywhere, often right in front."""
        rng, room = self._rng, Room(self._table, self._rng)

        def spot(nearest: float, farthest: float, widest: float) -> Array:
            return rng.uniform(nearest, farthest) * turning(rng.uniform(-widest, widest))[:, 0]

        room.people = [Walker(spot(1.75, 4, 0.7), facing=rng.uniform(0, np.pi)) for _ in range(rng.integers(4))]
        room.posts = [(*spot(0.6, 3, 1.0), rng.uniform(0.01, 0.035)) for _ in range(rng.integers(4))]
        for _ in range(rng.integers(3)):
            corner, size = spot(0.7, 3, 0.8), rng.uniform(0.3, 2, 2)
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
        distant = kind in ("yes", "no") or (kind is not None and self._rng.random() < 0.3)
        present = bool(kind and not distant) or self._rng.random() < 0.3
        return Answer(self.sound(kind, distant), self.scan(present), goal, present, distant if kind else None)

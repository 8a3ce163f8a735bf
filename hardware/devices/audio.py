"""Sound, and reading it from files."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import soundfile
import soxr

from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem
from hardware.runtime.jobs import Handle, finished

SPEECH_RATE = 16000  # Hz
LONGEST_FILE = 3600.0  # seconds
_BLOCK_FRAMES = 1 << 20  # read at a time


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono 32-bit floats between -1 and 1."""

    samples: Array
    rate: int

    @property
    def duration(self) -> float:
        return len(self.samples) / self.rate

    def at(self, rate: int) -> "Audio":
        return self if rate == self.rate else Audio(soxr.resample(self.samples, self.rate, rate), rate)


@dataclass(frozen=True, eq=False)
class Sound:
    """A piece of the room's sound. A recording is one piece with `ends` set; a microphone gives many without it."""

    audio: Audio
    addressed: bool = False  # push-to-talk
    echo: bool = False  # the robot's own voice may be in it
    ends: bool = True
    own: Audio | None = None  # what the robot is saying, at the speech rate
    voiced: float = 0.0  # of an utterance: the seconds in which somebody speaks
    cut: bool = False  # of an utterance: it is one piece of speech that ran past the length limit


def read_audio(path: Path) -> Audio:
    """Any rate, width and number of channels that libsndfile reads, as mono at the speech rate."""
    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream) as file:
            if file.frames > LONGEST_FILE * file.samplerate:
                raise Problem(f"{path}: longer than an hour; cut it into shorter files")
            mono = [block.mean(1) for block in file.blocks(_BLOCK_FRAMES, dtype="float32", always_2d=True)]
            samples = np.concatenate([np.zeros(0, np.float32), *mono])
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}; check the path") from None
    except soundfile.LibsndfileError:
        raise Problem(f"{path}: not audio that can be read; save it as WAV, FLAC, Ogg or MP3") from None
    if not len(samples) or not np.isfinite(samples).all():
        raise Problem(f"{path}: holds no usable sound; record it again")
    return Audio(samples, file.samplerate).at(SPEECH_RATE)


def as_flac(audio: Audio) -> bytes:
    soundfile.write(file := io.BytesIO(), audio.samples.clip(-1, 1), audio.rate, format="FLAC")
    return file.getvalue()


def from_flac(content: bytes) -> Audio:
    return Audio(*soundfile.read(io.BytesIO(content), dtype="float32"))


class Synthesiser(Protocol):
    def synthesise(self, text: str) -> Audio: ...


class Speaker(Protocol):
    def say(self, text: str) -> Handle[None]:
        """The handle is done once the last of the sound has left the loudspeaker."""

    def prepare(self) -> None:
        """A hint, from any thread, that something will soon be said."""


class SilentSpeaker:
    def prepare(self) -> None:
        pass

    def say(self, text: str) -> Handle[None]:
        return finished(None)

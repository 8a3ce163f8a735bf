"""The devices, models and workers that the leaves use. None of them is state of the tree."""

from dataclasses import dataclass
from typing import Any, Protocol

from hardware.body.settings import Table
from hardware.control.navigation import Navigator
from hardware.control.performer import Performer
from hardware.devices.audio import Sound, Speaker
from hardware.devices.camera import Camera
from hardware.devices.head import Head
from hardware.devices.mobile_base import Laser
from hardware.runtime.arrays import Array
from hardware.runtime.clock import Clock
from hardware.runtime.jobs import Worker
from hardware.safety.stop_latch import StopLatch
from learning.concepts.attention import Attention
from learning.concepts.sensitivity import Sensitivity
from learning.concepts.settings import ConceptSettings
from learning.dialogues.router import Router
from learning.mind import Mind
from perception.speech.pipeline import Hearing
from perception.vision.tracker import Tracker


class Microphone(Protocol):
    pressed: bool  # push-to-talk

    @property
    def working(self) -> bool: ...

    def read(self) -> list[Sound]: ...


@dataclass(frozen=True)
class Parts:
    clock: Clock
    latch: StopLatch
    camera: Camera
    performer: Performer[Any]
    head: Head
    speaker: Speaker
    microphone: Microphone | None
    laser: Laser | None
    navigator: Navigator | None

    hearing: Hearing
    tracker: Tracker
    mind: Mind
    router: Router
    attention: Attention
    sensitivity: Sensitivity

    listener: Worker  # only its jobs touch `hearing`
    looker: Worker  # only its jobs touch `camera` and `tracker`
    thinker: Worker  # only its jobs change `mind`
    attender: Worker  # only its jobs touch `attention`
    describer: Worker  # embeds the pictures of new things ahead of need

    concepts: ConceptSettings
    table: Table
    face: Array  # where the person's face is
    wake_word: str
    look_every: float | None  # seconds between looks while idle

"""A robot's devices, whether simulated or real."""

from collections.abc import Callable
from dataclasses import dataclass, field

from behaviours.state.events import Listener
from hardware.body.arm_model import ArmModel
from hardware.devices.arm import Arm, Hand
from hardware.devices.camera import Camera
from hardware.devices.head import Head
from hardware.devices.mobile_base import Base, Laser
from learning.language.config_commands import Order


@dataclass(frozen=True)
class Devices:
    """`obey` takes the orders that have no code of their own. `unready` is why the motors cannot be enabled."""

    arm_model: ArmModel
    camera: Camera
    limb: tuple[Arm, Hand] | None
    head: Head
    base: Base | None
    laser: Laser | None
    obey: Callable[[Order], str]
    on_touch: Callable[[Callable[[], None]], None] = lambda _: None
    listeners: list[Listener] = field(default_factory=list)
    unready: str | None = None

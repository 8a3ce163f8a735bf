"""A robot's devices, whether simulated or real."""

from collections.abc import Callable
from dataclasses import dataclass, field

from behaviours.events import Listener
from hardware.anatomy import Anatomy
from hardware.arm import Arm, Hand
from hardware.base import Base, Laser
from hardware.camera import Camera
from hardware.head import Head
from learning.orders import Order


@dataclass(frozen=True)
class Devices:
    """`obey` takes the orders that have no code of their own. `unready` is why the motors cannot be enabled."""

    anatomy: Anatomy
    camera: Camera
    limb: tuple[Arm, Hand] | None
    head: Head
    base: Base | None
    laser: Laser | None
    obey: Callable[[Order], str]
    on_touch: Callable[[Callable[[], None]], None] = lambda _: None
    listeners: list[Listener] = field(default_factory=list)
    unready: str | None = None

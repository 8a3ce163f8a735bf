"""The simulated head: two eyes on a post beside the arm."""

from concurrent.futures import Future

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.body.convex_hulls import hull, lathe
from hardware.devices.head import aim
from hardware.runtime.arrays import Array, Point
from hardware.runtime.jobs import Handle, resolve
from sim.physics.rendering import TABLE_HEIGHT
from sim.physics.surfaces import Surface

_SPEED = 3.0  # rad/s


def _cylinder(radius: float, start: float, end: float, y: float = 0.0) -> Array:
    """A cylinder along x, with bevelled ends."""
    profile = [
        (radius * 0.8, start),
        (radius, start + 0.2 * (end - start)),
        (radius, end - 0.2 * (end - start)),
        (radius * 0.8, end),
    ]
    return lathe(profile)[:, [2, 0, 1]] + np.array([0, y, 0])


FACE = [
    Surface(hull(_cylinder(0.075, -0.06, 0.06)), (237, 235, 224)),
    *(Surface(hull(_cylinder(0.019, 0.05, 0.07, y)), (30, 34, 44)) for y in (-0.03, 0.03)),
]


def post(neck: Point) -> Surface:
    return Surface(hull(lathe([(0.016, -TABLE_HEIGHT), (0.016, neck[2])]) + np.array([*neck[:2], 0])), (84, 90, 100))


class SimHead:
    def __init__(self, neck: Point) -> None:
        self._neck = neck
        self.angles = self._goal = np.zeros(2)
        self._turn: Future[None] | None = None

    def look_at(self, point: Array) -> Handle[None]:
        return self.turn(aim(self._neck, point))

    def turn(self, angles: Array) -> Handle[None]:
        if self._turn:
            self._turn.cancel()
        self._goal, self._turn = angles, Future()
        return self._turn

    def advance(self, seconds: float) -> None:
        if self._turn and not self._turn.done():
            self.angles = self.angles + (self._goal - self.angles).clip(-_SPEED * seconds, _SPEED * seconds)
            if np.allclose(self.angles, self._goal):
                resolve(self._turn)

    def pose(self) -> tuple[Array, Array]:
        return np.array(self._neck), Rotation.from_euler("ZY", self.angles).as_quat()

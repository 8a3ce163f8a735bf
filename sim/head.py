"""The simulated head: two eyes on a post beside the arm."""

from concurrent.futures import Future

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.arrays import Array
from hardware.handles import Handle, resolve
from sim.rendering import TABLE_HEIGHT, Surface
from sim.shapes import hull, lathe

NECK = np.array([-0.05, 0.45, 0.5])
_PERSON, _SPEED = np.array([1.4, 0, 0.5]), 3.0


def _drum(radius: float, start: float, end: float, y: float = 0.0) -> Array:
    """Along x."""
    profile = [
        (radius * 0.8, start),
        (radius, start + 0.2 * (end - start)),
        (radius, end - 0.2 * (end - start)),
        (radius * 0.8, end),
    ]
    return lathe(profile)[:, [2, 0, 1]] + np.array([0, y, 0])


POST = Surface(hull(lathe([(0.016, -TABLE_HEIGHT), (0.016, NECK[2])]) + NECK * [1, 1, 0]), (84, 90, 100))
FACE = [
    Surface(hull(_drum(0.075, -0.06, 0.06)), (237, 235, 224)),
    *(Surface(hull(_drum(0.019, 0.05, 0.07, y)), (30, 34, 44)) for y in (-0.03, 0.03)),
]


def _aim(point: Array) -> Array:
    x, y, z = point - NECK
    return np.array([np.arctan2(y, x), np.arctan2(-z, np.hypot(x, y))])


class SimHead:
    def __init__(self) -> None:
        self.angles = self._goal = _aim(_PERSON)
        self._turn: Future[None] | None = None

    def look_at(self, point: Array | None) -> Handle[None]:
        if self._turn:
            self._turn.cancel()
        self._goal, self._turn = _aim(_PERSON if point is None else point), Future()
        return self._turn

    def advance(self, seconds: float) -> None:
        if self._turn and not self._turn.done():
            self.angles = self.angles + (self._goal - self.angles).clip(-_SPEED * seconds, _SPEED * seconds)
            if np.allclose(self.angles, self._goal):
                resolve(self._turn)

    def pose(self) -> tuple[Array, Array]:
        return NECK, Rotation.from_euler("ZY", self.angles).as_quat()

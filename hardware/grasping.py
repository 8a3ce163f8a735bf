"""Ways to take an object between the fingertips from above."""

from dataclasses import dataclass

import numpy as np

from hardware.arrays import Array, turning
from hardware.fingers import Fingers
from hardware.relief import Relief

_OPENING, _RELEASE = 0.03, 0.014  # the spare gap on the way down, and on letting go
_LOWEST, _LEAST_SPARE = 0.017, 0.004


@dataclass(frozen=True, eq=False)
class Grasp:
    """`flange` is x, y, z and yaw when the fingers close on an object `width` across."""

    flange: Array
    width: float
    widest: float  # that the hand opens

    @property
    def opening(self) -> float:
        return min(self.width + _OPENING, self.widest)

    @property
    def release(self) -> float:
        return min(self.width + _RELEASE, self.widest)


def _axes(target: Relief) -> Array:
    """Directions in which the object is narrowest, since fingers that close along any other would turn it."""
    axes = np.radians(np.arange(0, 180, 3))
    widths = np.ptp(target.columns[target.hull.vertices, :2] @ turning(axes)[..., 0].T, axis=0)
    dips = widths <= np.min([np.roll(widths, shift) for shift in range(-7, 8)], axis=0)
    spare = (widths < 1.07 * widths.min()) & (np.arange(len(axes)) % 8 == 0)  # a round thing can be taken from any side
    return np.concatenate([axes[chosen][np.argsort(widths[chosen])] for chosen in (dips, spare & ~dips)])


def grasps(target: Relief, fingers: Fingers) -> list[Grasp]:
    """Best first, each through the centre of volume of what the fingers can reach down to."""
    deepest = target.top - fingers.room
    part = target.columns[target.columns[:, 2] > deepest]
    middle = np.average(part[:, :2], axis=0, weights=(part[:, 2] - max(target.base, deepest - 0.02)).clip(0.001))
    found = []
    for axis in _axes(target):
        direction = turning(axis)[:, 0]
        across = (part[:, :2] - middle) @ direction
        width, off_centre = float(np.ptp(across)), (across.min() + across.max()) / 2
        across, between = across - off_centre, middle + off_centre * direction
        # Just under the highest level at which both sides are still nearly full width: a ball's equator, a can's rim.
        shoulder = min(part[side * across >= 0.44 * width, 2].max() for side in (-1, 1))
        tips = max(shoulder - 0.016, deepest, target.base + _LOWEST)
        if width <= fingers.widest - _LEAST_SPARE and tips < target.top:
            yaws = sorted((axis + np.pi * np.arange(-2, 2)).tolist(), key=abs)[:3]
            height = tips + fingers.depth_at(width)
            found += [Grasp(np.array([*between, height, yaw]), width, fingers.widest) for yaw in yaws]
    return found


def carried(flange: Array, load: Array, poses: Array) -> Array:
    """The flange's poses (n, 4) that take a load from the pose `load`, where it is held at `flange`, to `poses`."""
    offset, turns = flange - load, poses[:, 3] - load[3]
    return poses + np.column_stack([turning(turns) @ offset[:2], np.tile(offset[2:], (len(poses), 1))])

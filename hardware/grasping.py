"""Ways to take an object between the fingertips from above."""

from dataclasses import dataclass

import numpy as np

from hardware import barrett
from hardware.arrays import Array, turning
from hardware.relief import Relief

WIDEST = 0.18
_OPENING = 0.03  # spare gap on the way down
_FINGER_ROOM = 0.082  # from the fingertips up to the palm, less a margin
_LOWEST = 0.017


@dataclass(frozen=True, eq=False)
class Grasp:
    """`flange` is x, y, z and yaw when the fingers close on an object `width` across."""

    flange: Array
    width: float

    @property
    def opening(self) -> float:
        return self.width + _OPENING


def grasps(target: Relief) -> list[Grasp]:
    """Across the shorter side first. A round footprint can be taken from any side."""
    middle, long_axis, sides = target.rectangle
    is_round = sides[1] > 0.85 * sides[0] and target.hull.volume < 0.87 * sides.prod()
    axes = np.radians([0, 90, 45, 135, 22, 112, 67, 157]) if is_round else long_axis + np.array([np.pi / 2, 0])
    found = []
    for axis in axes:
        across = (target.columns[:, :2] - middle) @ turning(axis)[:, 0]
        width = float(np.ptp(across))
        # Just under the highest level at which both sides are still nearly full width: a ball's equator, a can's rim.
        shoulder = min(target.columns[side * across > 0.44 * width, 2].max() for side in (-1, 1))
        tips = max(shoulder - 0.016, target.top - _FINGER_ROOM, target.base + _LOWEST)
        if width <= WIDEST and tips < target.top:
            yaws = sorted((axis + np.pi * np.arange(-2, 2)).tolist(), key=abs)[:3]
            found += [Grasp(np.array([*middle, tips + barrett.depth_at(width), yaw]), width) for yaw in yaws]
    return found


def carried(flange: Array, load: Array, poses: Array) -> Array:
    """The flange's poses (n, 4) that take a load from the pose `load`, where it is held at `flange`, to `poses`."""
    offset, turns = flange - load, poses[:, 3] - load[3]
    return poses + np.column_stack([turning(turns) @ offset[:2], np.tile(offset[2:], (len(poses), 1))])

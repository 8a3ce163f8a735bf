"""Ways to take an object between the fingertips from above."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hardware.body.collision import hits
from hardware.body.hand_geometry import Fingers
from hardware.body.height_map import HeightMap
from hardware.control.antipodal_pinches import antipodal
from hardware.control.pinches import Pinch, around, is_convex, on_rim
from hardware.runtime.arrays import Array, turning

_SPARE = 0.03  # the gap beyond the object's width, on the way down
_SPARE_AT_TABLE = 0.022
_SPARE_ON_RELEASE = 0.014
_LEAST_SPARE = 0.004
_OVER_TABLE = 0.0015  # how near the fingers come to the table
_OVER_SUPPORT = 0.017  # how near the middle of a fingertip comes to a thing that the object stands on
_OVER_TOP = 0.004  # a fingertip whose middle is this far over a top still meets the side
_LONG = 3  # times its width: such a thing can also be taken beside its balance
_BRUSH = 0.002  # the spheres that cover a finger are this much fatter than it


@dataclass(frozen=True, eq=False)
class Grasp:
    """`flange` is x, y, z and yaw when the fingers close on an object `width` across.

    `opening` is their gap on the way down. If they close to less than `least`, they hold nothing.
    Fingers that swing shut also rise. So at the table they stop `sink` short, close until `snug`, and go on down.
    """

    flange: Array
    width: float
    opening: float
    least: float
    sink: float

    @property
    def entry(self) -> Array:
        """The flange's lowest pose with the fingers at `opening`."""
        return self.flange + np.array([0, 0, self.sink, 0])

    @property
    def snug(self) -> float:
        return self.width + _LEAST_SPARE

    @property
    def release(self) -> float:
        return min(self.width + _SPARE_ON_RELEASE, self.opening)


def _lowest(fingers: Fingers, narrow: float, wide: float) -> float:
    """How low the flange may go over the table, with the fingers between two gaps."""
    return max(fingers.spheres(gap)[:, 2:].sum(1).max() for gap in np.linspace(narrow, wide, 3)) + _OVER_TABLE


def _lowered(pinch: Pinch, target: HeightMap, fingers: Fingers, turns: range) -> list[Grasp]:
    """The pinch at a height that the hand can reach, at the least yaws among these half turns."""
    tips = max(pinch.tips, target.top - fingers.room, target.base + _OVER_SUPPORT * (target.base > 0))
    opening = min(pinch.span + (_SPARE if tips > _OVER_SUPPORT else _SPARE_AT_TABLE), fingers.widest)
    height = max(tips + fingers.depth_at(pinch.width), _lowest(fingers, pinch.width, pinch.width + _LEAST_SPARE))
    sink = max(0.0, _lowest(fingers, pinch.width, opening) - height)
    if pinch.span > fingers.widest - _LEAST_SPARE or height - fingers.depth_at(pinch.width) > target.top + _OVER_TOP:
        return []
    yaws = sorted((pinch.axis + np.pi * turn for turn in turns), key=abs)[:3]
    return [Grasp(np.array([*pinch.at, height, yaw]), pinch.width, opening, pinch.least, sink) for yaw in yaws]


def _fits(grasp: Grasp, target: HeightMap, fingers: Fingers) -> bool:
    """Whether the open hand clears the object itself."""
    x, y, z, radius = fingers.spheres(grasp.opening).T
    flat = np.column_stack([-x, y]) @ turning(grasp.flange[3]).T + grasp.flange[:2]  # the flange faces down
    return not hits(np.column_stack([flat, grasp.entry[2] - z, radius]), [target], -_BRUSH)


def _balance(columns: Array, floor: float) -> Array:
    """The centre of volume of what lies over the height `floor`."""
    return np.average(columns[:, :2], axis=0, weights=(columns[:, 2] - floor).clip(0.001))


def grasps(target: HeightMap, fingers: Fingers) -> list[Grasp]:
    """Best first. A vessel is taken whole or by its rim, a convex object whole, and another by a part near its balance."""
    deepest = target.top - fingers.room
    part = target.columns[target.columns[:, 2] > deepest]
    balance = _balance(part, max(target.base, deepest - 0.02))
    either_way, this_way = range(-2, 2), range(-2, 1, 2)

    def fitting(pinches: list[Pinch], turns: range) -> Iterator[Grasp]:
        found = (grasp for pinch in pinches for grasp in _lowered(pinch, target, fingers, turns))
        return (grasp for grasp in found if _fits(grasp, target, fingers))

    whole = [g for pinch in around(target, part, balance) for g in _lowered(pinch, target, fingers, either_way)]
    rim = list(fitting(on_rim(target, part, fingers), either_way))
    convex, (length, width) = is_convex(target), target.rectangle[2]
    if rim or (whole and convex and length < _LONG * width):
        return [*whole, *rim]
    partial = list(fitting(antipodal(part, balance, target.base, fingers), this_way))
    return [*whole, *partial] if convex else [*partial, *whole]


def carried(flange: Array, load: Array, poses: Array) -> Array:
    """The flange's poses (n, 4) that take a load from the pose `load`, where it is held at `flange`, to `poses`."""
    offset, turns = flange - load, poses[:, 3] - load[3]
    return poses + np.column_stack([turning(turns) @ offset[:2], np.tile(offset[2:], (len(poses), 1))])

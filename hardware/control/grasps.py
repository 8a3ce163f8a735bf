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

# All lengths are in metres.
_SPARE = 0.03  # the gap beyond the object's width, on the way down
_SPARE_AT_TABLE = 0.022
_SPARE_ON_RELEASE = 0.014
_LEAST_SPARE = 0.004
_OVER_TABLE = 0.0015  # how near the fingers come to the table
_OVER_SUPPORT = 0.017  # how near the middle of a fingertip comes to a thing that the object stands on
_OVER_TOP = 0.004  # a fingertip whose middle is this far over a top still meets the side
_LONG = 3  # an object this many times longer than wide can also be taken beside its centre of mass
_SPHERE_EXCESS = 0.002  # the spheres that cover a finger are this much fatter than it
_MOST_YAWS = 3  # tried for each pinch
_LEAST_WEIGHT = 0.001  # of a column, as a height
_BELOW_REACH = 0.02  # how far under the fingers' reach an object's volume still counts


@dataclass(frozen=True, eq=False)
class Grasp:
    """`flange` is x, y, z and yaw when the fingers close on an object `width` across.

    `opening` is their gap on the way down. If they close to less than `least`, they hold nothing.

    Hinged fingers reach lower when open than when closed. So near the table the hand stops `sink` above the grasp,
    closes to the gap `snug`, and then goes down the rest of the way.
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


def _grasps_for(pinch: Pinch, target: HeightMap, fingers: Fingers, turns: range) -> list[Grasp]:
    """Grasps for the pinch at a height that the hand can reach. Of the half `turns`, the smallest yaws are kept."""
    tips = max(pinch.tips, target.top - fingers.room, target.base + _OVER_SUPPORT * (target.base > 0))
    opening = min(pinch.span + (_SPARE if tips > _OVER_SUPPORT else _SPARE_AT_TABLE), fingers.widest)
    height = max(tips + fingers.depth_at(pinch.width), _lowest(fingers, pinch.width, pinch.width + _LEAST_SPARE))
    sink = max(0.0, _lowest(fingers, pinch.width, opening) - height)
    if pinch.span > fingers.widest - _LEAST_SPARE or height - fingers.depth_at(pinch.width) > target.top + _OVER_TOP:
        return []
    yaws = sorted((pinch.axis + np.pi * turn for turn in turns), key=abs)[:_MOST_YAWS]
    return [Grasp(np.array([*pinch.at, height, yaw]), pinch.width, opening, pinch.least, sink) for yaw in yaws]


def _fits(grasp: Grasp, target: HeightMap, fingers: Fingers) -> bool:
    """Whether the open hand clears the object itself."""
    x, y, z, radius = fingers.spheres(grasp.opening).T
    flat = np.column_stack([-x, y]) @ turning(grasp.flange[3]).T + grasp.flange[:2]  # the flange faces down
    return not hits(np.column_stack([flat, grasp.entry[2] - z, radius]), [target], -_SPHERE_EXCESS)


def _centre_of_volume(columns: Array, floor: float) -> Array:
    """The centre of volume of what lies over the height `floor`."""
    return np.average(columns[:, :2], axis=0, weights=(columns[:, 2] - floor).clip(_LEAST_WEIGHT))


def grasps(target: HeightMap, fingers: Fingers) -> list[Grasp]:
    """Grasps, best first.

    A vessel is taken whole or by its rim, and a convex object whole. Any other is taken by a part near its centre of
    mass.
    """
    deepest = target.top - fingers.room
    part = target.columns[target.columns[:, 2] > deepest]
    centre_of_mass = _centre_of_volume(part, max(target.base, deepest - _BELOW_REACH))
    either_way = range(-2, 2)  # half turns of the hand
    this_way = range(-2, 1, 2)  # whole turns only, so that each side of the hand stays on its side of the pinch

    def fitting(pinches: list[Pinch], turns: range) -> Iterator[Grasp]:
        found = (grasp for pinch in pinches for grasp in _grasps_for(pinch, target, fingers, turns))
        return (grasp for grasp in found if _fits(grasp, target, fingers))

    whole = [
        g for pinch in around(target, part, centre_of_mass) for g in _grasps_for(pinch, target, fingers, either_way)
    ]
    rim = list(fitting(on_rim(target, part, fingers), either_way))
    convex = is_convex(target)
    (length, width) = target.rectangle[2]
    if rim or (whole and convex and length < _LONG * width):
        return [*whole, *rim]
    partial = list(fitting(antipodal(part, centre_of_mass, target.base, fingers), this_way))
    return [*whole, *partial] if convex else [*partial, *whole]


def carried(flange: Array, load: Array, poses: Array) -> Array:
    """The flange's poses (n, 4) that take a load from the pose `load`, where it is held at `flange`, to `poses`."""
    offset = flange - load
    turns = poses[:, 3] - load[3]
    return poses + np.column_stack([turning(turns) @ offset[:2], np.tile(offset[2:], (len(poses), 1))])

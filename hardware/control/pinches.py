"""Places where two sides of a hand could close on an object, as seen from above.

Each function takes `part`: the columns (n, 3) of the object that the fingers can reach down to.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from hardware.body.hand_geometry import Fingers
from hardware.body.height_map import HeightMap
from hardware.runtime.arrays import Array, turning

# All lengths are in metres.
_DENT = 0.006  # how far an outline may fall short of its hull, and still follow it
_CONVEX = 0.85  # the share of its hull that a convex outline follows
_RIM = 0.008  # how far under the top a rim's columns may end
_HOLLOW = 0.012  # how far under its rim a vessel's middle lies, at least
_RIM_DEPTH = 0.02  # how far under a rim the fingertips go
_OVER_FLOOR = 0.014  # and how far over the floor inside they stay
_EMPTY = 0.003  # fingers that close on nothing may still show this gap
_GRIP_DEPTH = 0.016  # how far under the shoulder the fingertips go
_LEAST_SHARE = 0.4  # of the object's width: fingers that close further have missed it
_NEARLY_NARROWEST = 1.07  # times the least width
_SHOULDER = 0.44  # share of the width from the middle, beyond which a column belongs to the side
_FEWEST_RIM_COLUMNS = 10
_MIDDLE = 0.25  # the radius of a vessel's middle, as a share of its breadth


@dataclass(frozen=True, eq=False)
class Pinch:
    """The fingers close on the point `at`, along the heading `axis`, with their tips at the height `tips`.

    They meet the object `width` apart, and must first pass it `span` apart. Closer than `least`, they hold nothing.
    """

    at: Array
    axis: float
    tips: float
    width: float
    span: float
    least: float

    @classmethod
    def outside(cls, at: Array, axis: float, shoulder: float, width: float, span: float) -> "Pinch":
        """From both outer sides, just under the highest level at which both are nearly full width."""
        return cls(at, axis, shoulder - _GRIP_DEPTH, width, span, max(_LEAST_SHARE * width, _EMPTY))


def is_convex(target: HeightMap) -> bool:
    corners = target.columns[target.hull.vertices, :2]
    ends = np.roll(corners, 1, axis=0)
    gaps = KDTree(target.columns[:, :2]).query(np.linspace(corners, ends, 9))[0]
    return bool(np.average((gaps < _DENT).mean(0), weights=np.linalg.norm(ends - corners, axis=1) + 1e-9) > _CONVEX)


def _narrowest(target: HeightMap) -> Array:
    """Directions in which the object is narrowest, since fingers that close along any other would turn it."""
    axes = np.radians(np.arange(0, 180, 3))
    widths = np.ptp(target.columns[target.hull.vertices, :2] @ turning(axes)[..., 0].T, axis=0)
    local_minima = widths <= np.min([np.roll(widths, shift) for shift in range(-7, 8)], axis=0)
    spare = (widths < _NEARLY_NARROWEST * widths.min()) & (
        np.arange(len(axes)) % 8 == 0
    )  # a round thing can be taken from any side
    return np.concatenate(
        [axes[chosen][np.argsort(widths[chosen])] for chosen in (local_minima, spare & ~local_minima)]
    )


def around(target: HeightMap, part: Array, centre_of_mass: Array) -> list[Pinch]:
    """Pinches across the whole outline, through the centre of mass. The narrowest comes first."""
    found = []
    for axis in _narrowest(target):
        direction = turning(axis)[:, 0]
        across = (part[:, :2] - centre_of_mass) @ direction
        width = float(np.ptp(across))
        off_centre = (across.min() + across.max()) / 2
        # A ball's equator, or a can's rim.
        shoulder = min(part[side * (across - off_centre) >= _SHOULDER * width, 2].max() for side in (-1, 1))
        found.append(Pinch.outside(centre_of_mass + off_centre * direction, axis, shoulder, width, width))
    return found


def on_rim(target: HeightMap, part: Array, fingers: Fingers) -> list[Pinch]:
    """With one side of the hand in a vessel, and one outside it.

    The most usual wall comes first: a thicker one has a handle, and a thinner one is partly hidden.
    """
    rim = HeightMap(part[part[:, 2] > target.top - _RIM], target.base)
    if len(rim.columns) < _FEWEST_RIM_COLUMNS or not is_convex(rim):
        return []
    centre, _, (_, breadth) = rim.rectangle
    middle = target.columns[np.linalg.norm(target.columns[:, :2] - centre, axis=1) < _MIDDLE * breadth, 2]
    if len(middle) and np.median(middle) > target.top - _HOLLOW:
        return []
    tips = max(target.top - _RIM_DEPTH, np.median(middle) + _OVER_FLOOR if len(middle) else 0.0)
    walls = part[part[:, 2] > tips, :2] - centre
    found = []
    for axis in np.radians(np.arange(0, 360, 30)):
        outwards, along = (walls @ turning(axis)).T
        wall = outwards[(outwards > 0) & (np.abs(along) < fingers.breadth / 2)]
        if len(wall) > 2 and np.ptp(wall) < target.top - tips:  # on a flatter wall, such as a plate's, fingers slide
            at = centre + turning(axis)[:, 0] * (wall.min() + wall.max()) / 2
            width = float(np.ptp(wall))
            found.append(Pinch(at, axis, tips, width, width, _EMPTY))
    usual = np.median([pinch.width for pinch in found] or [0])
    return sorted(found, key=lambda pinch: abs(pinch.width - usual))

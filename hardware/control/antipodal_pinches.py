"""Antipodal pinches: across a part of an object that has two parallel edges and is near its centre of mass."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import maximum_filter1d

from hardware.body.hand_geometry import Fingers
from hardware.control.pinches import Pinch
from hardware.runtime.arrays import Array, turning

_AXES = np.radians(np.arange(0, 360, 6))
_ROW = 0.003  # metres: the outline is cut into rows, which run in the direction of closing
_HALF_ROWS = 130  # rows on each side of the centre of mass
_FURTHEST = 30  # rows from the centre of mass, for a pinch
_SHORTEST_EDGE = 3  # rows to each side, over which an edge's slope is measured
_MARGIN = 2  # rows beside a finger that must be free too
_NO_EDGE = -1.0  # the edge of a row with no column in it
_STEEPEST = 0.6  # fingers slide off an edge that slopes more, as at a corner
_MOST_PINCHES = 10
# The units of a pinch's cost: each of these amounts adds 1 to it.
_LEVER = 0.02  # metres from the centre of mass
_SLOPE = 0.25  # of an edge under the fingers
_WIDTH = 0.1  # metres between the fingers
_LEDGE = 0.015  # metres that stand out beside the fingers, and that they may catch on
_LOWER = 0.004  # metres of height less than `_TALL_ENOUGH`
_TALL_ENOUGH = 0.016  # metres
# Pinches that are nearer to each other than both of these are the same.
_SAME_PLACE = 0.012
_SAME_AXIS = np.radians(15)
_BEST_PER_AXIS = 5


def _side(rows: Array, outwards: Array, heights: Array, offset: float, breadth: float) -> tuple[Array, ...]:
    """What one side of the hand meets, at each row: the edge, its slope, what stands out furthest, and the top.

    That side has a finger `offset` to the left and to the right, or a single one if that is zero.
    """
    edge, top = np.full((2, 2 * _HALF_ROWS + 1), _NO_EDGE)
    np.maximum.at(edge, rows, outwards)
    outermost = outwards > edge[rows] - 2 * _ROW
    np.maximum.at(top, rows[outermost], heights[outermost])
    covered = round(breadth / _ROW) | 1
    shift = round(offset / _ROW)

    def both(values: Array, by: int) -> Array:
        return np.array([np.roll(values, by), np.roll(values, -by)])

    met = maximum_filter1d(edge, covered)
    apart = max(shift, _SHORTEST_EDGE)
    slope = np.ptp(both(met, apart), axis=0) / (2 * apart * _ROW)
    furthest = both(maximum_filter1d(edge, covered + 2 * _MARGIN), shift).max(0)
    return both(met, shift).mean(0), slope, furthest, both(maximum_filter1d(top, covered), shift).min(0)


def _along(
    axis: float, part: Array, centre_of_mass: Array, base: float, fingers: Fingers
) -> Iterator[tuple[float, Pinch]]:
    """The few best pinches that close along an axis, each with its cost."""
    across, along = ((part[:, :2] - centre_of_mass) @ turning(axis)).T
    rows = (np.round(along / _ROW).astype(int) + _HALF_ROWS).clip(0, 2 * _HALF_ROWS)
    offsets = fingers.offsets[::-1]  # facing down, the flange's x opposes its yaw
    sides = [
        _side(rows, sign * across, part[:, 2], offset, fingers.breadth)
        for sign, offset in zip((1, -1), offsets, strict=True)
    ]
    tried = np.arange(-_FURTHEST, _FURTHEST + 1, 2)
    edges, slopes, furthest, tops = np.swapaxes(sides, 0, 1)[..., tried + _HALF_ROWS]
    widths = edges.sum(0)
    middles = (edges[0] - edges[1]) / 2
    shoulders = tops.min(0)
    spans = 2 * np.maximum(furthest[0] - middles, furthest[1] + middles)
    costs = np.hypot(tried * _ROW, middles) / _LEVER + slopes.sum(0) / _SLOPE + spans / _WIDTH
    costs += (spans - widths) / _LEDGE
    costs += (base + _TALL_ENOUGH - shoulders).clip(0) / _LOWER
    possible = np.flatnonzero(
        (widths > 0) & (shoulders > base) & (spans < fingers.widest) & (slopes.max(0) < _STEEPEST)
    )
    for i in possible[np.argsort(costs[possible])[:_BEST_PER_AXIS]]:
        at = centre_of_mass + turning(axis) @ [middles[i], tried[i] * _ROW]
        yield costs[i], Pinch.outside(at, axis, shoulders[i], widths[i], spans[i])


def _same(one: Pinch, other: Pinch) -> bool:
    return bool(np.linalg.norm(one.at - other.at) < _SAME_PLACE and np.cos(one.axis - other.axis) > np.cos(_SAME_AXIS))


def antipodal(part: Array, centre_of_mass: Array, base: float, fingers: Fingers) -> list[Pinch]:
    """Best first. `part` are the columns (n, 3) that the fingers can reach down to."""
    costed = [pair for axis in _AXES for pair in _along(axis, part, centre_of_mass, base, fingers)]
    found: list[Pinch] = []
    for _, pinch in sorted(costed, key=lambda pair: pair[0]):
        if len(found) < _MOST_PINCHES and not any(_same(pinch, other) for other in found):
            found.append(pinch)
    return found

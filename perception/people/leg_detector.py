"""Finds people in a laser scan, by their legs."""

import numpy as np

from hardware.devices.mobile_base import Scan
from hardware.runtime.arrays import Array

TALKING_RANGE = 1.6  # metres
_FRONT_HALF_ANGLE = np.radians(15)
_MAX_RANGE = 3.0  # metres; longer ranges count as open space
_SEGMENT_GAP = 0.07  # metres between neighbouring points that start a new segment
_NARROWEST = 0.055  # metres, of one leg
_WIDEST = 0.38  # metres, of two legs side by side
_STRIDE = 0.5  # metres between one person's legs, at most
_FARTHEST = 6.0  # metres
_FEWEST_POINTS = 3  # on a leg
_TWO_LEGS_WIDTH = 0.2  # metres; a wider segment is two legs together
_NEAREST_LEG_LIMITS = 1.2, 2.0  # metres
_MOST_TOTAL_WIDTH = 0.18  # metres


def legs(scan: Scan) -> Array:
    """The middle (n, 2) and width (n, 1) of each run of echoes that could be a leg, or two side by side."""
    points = scan.points()
    found = []
    for run in np.split(points, np.flatnonzero(np.linalg.norm(np.diff(points, axis=0), axis=1) > _SEGMENT_GAP) + 1):
        if len(run) >= _FEWEST_POINTS and _NARROWEST < (width := np.linalg.norm(run[-1] - run[0])) < _WIDEST:
            found.append([*run.mean(0), width])
    return np.reshape(found, (-1, 3))


def people(scan: Scan) -> Array:
    """Where people stand (n, 2), around the laser and nearest first: at each pair of legs."""
    single = legs(scan)
    waiting = sorted(
        single[np.linalg.norm(single[:, :2], axis=1) < _FARTHEST].tolist(), key=lambda leg: np.hypot(*leg[:2])
    )
    found = []
    while waiting:
        leg = waiting.pop(0)
        other = next((other for other in waiting if np.hypot(leg[0] - other[0], leg[1] - other[1]) < _STRIDE), None)
        if other:
            waiting.remove(other)
        if other or leg[2] > _TWO_LEGS_WIDTH:
            found.append(np.mean([leg, other or leg], axis=0)[:2])
    return np.reshape(found, (-1, 2))


def front_features(scan: Scan) -> Array:
    """The laser's four features for the Bayesian network.

    The first two are the paper's: the mean range over each half of the front sector. Furniture shortens those too, so
    we add the distance to the nearest leg and the total width of the legs within talking range.
    """
    halves = [(scan.angles * side >= 0) & (scan.angles * side <= _FRONT_HALF_ANGLE) for side in (-1, 1)]
    means = [scan.ranges[half].clip(max=_MAX_RANGE).mean() if half.any() else _MAX_RANGE for half in halves]
    ahead = np.abs(scan.angles) < 3 * _FRONT_HALF_ANGLE
    found = legs(Scan(scan.angles[ahead], scan.ranges[ahead]))
    found = found[np.abs(found[:, 1]) < 0.1 + found[:, 0] * np.tan(_FRONT_HALF_ANGLE)]
    distances = np.linalg.norm(found[:, :2], axis=1)
    nearest = distances.min(initial=_MAX_RANGE).clip(*_NEAREST_LEG_LIMITS)
    return np.array([*means, nearest, min(found[distances < TALKING_RANGE, 2].sum(), _MOST_TOTAL_WIDTH)])

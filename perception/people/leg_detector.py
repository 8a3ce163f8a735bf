"""Finds people in a laser scan, by their legs."""

import numpy as np

from hardware.devices.mobile_base import Scan
from hardware.runtime.arrays import Array

TALKING_RANGE = 1.6
_FRONT, _OPEN = np.radians(15), 3.0
_BREAK, _NARROWEST, _WIDEST, _STRIDE, _FARTHEST = 0.07, 0.055, 0.38, 0.5, 6.0


def legs(scan: Scan) -> Array:
    """The middle (n, 2) and width (n, 1) of each run of echoes that could be a leg, or two side by side."""
    points, found = scan.points(), []
    for run in np.split(points, np.flatnonzero(np.linalg.norm(np.diff(points, axis=0), axis=1) > _BREAK) + 1):
        if len(run) >= 3 and _NARROWEST < (width := np.linalg.norm(run[-1] - run[0])) < _WIDEST:
            found.append([*run.mean(0), width])
    return np.reshape(found, (-1, 3))


def people(scan: Scan) -> Array:
    """Where people stand (n, 2), around the laser and nearest first: at each pair of legs."""
    single = legs(scan)
    waiting, found = (
        sorted(single[np.linalg.norm(single[:, :2], axis=1) < _FARTHEST].tolist(), key=lambda leg: np.hypot(*leg[:2])),
        [],
    )
    while waiting:
        leg = waiting.pop(0)
        other = next((other for other in waiting if np.hypot(leg[0] - other[0], leg[1] - other[1]) < _STRIDE), None)
        if other:
            waiting.remove(other)
        if other or leg[2] > 0.2:
            found.append(np.mean([leg, other or leg], axis=0)[:2])
    return np.reshape(found, (-1, 2))


def front_features(scan: Scan) -> Array:
    """The paper's mean range over each half of the front sector; then, since furniture stands there too, the distance
    to the nearest leg in it and the width of all the legs within talking range."""
    halves = [(scan.angles * side >= 0) & (scan.angles * side <= _FRONT) for side in (-1, 1)]
    means = [scan.ranges[half].clip(max=_OPEN).mean() if half.any() else _OPEN for half in halves]
    ahead = np.abs(scan.angles) < 3 * _FRONT
    found = legs(Scan(scan.angles[ahead], scan.ranges[ahead]))
    found = found[np.abs(found[:, 1]) < 0.1 + found[:, 0] * np.tan(_FRONT)]
    distances = np.linalg.norm(found[:, :2], axis=1)
    nearest = distances.min(initial=_OPEN).clip(1.2, 2.0)
    return np.array([*means, nearest, min(found[distances < TALKING_RANGE, 2].sum(), 0.18)])

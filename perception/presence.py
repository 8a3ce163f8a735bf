"""Finds people in a laser scan, by their legs."""

import numpy as np

from hardware.arrays import Array
from hardware.base import Scan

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

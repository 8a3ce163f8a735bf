"""The BarrettHand with its spread at zero, two fingers facing the third. This module is a `Fingers`."""

import numpy as np

from hardware.runtime.arrays import Array

PALM, KNUCKLE_HEIGHT, KNUCKLE_REACH, SPREAD_OFFSET = 0.080, 0.0754, 0.050, 0.025
INNER_LINK, OUTER_LINK, TIP_RADIUS, FINGER_WIDTH = 0.070, 0.050, 0.008, 0.022
INNER_LIMIT, OUTER_REST, OUTER_RATIO = np.radians(140), np.radians(45), 1 / 3
FINGERS = ((1, SPREAD_OFFSET), (1, -SPREAD_OFFSET), (-1, 0.0))  # each one's side along x, and its y
widest, room = 0.21, 0.082
breadth, offsets = FINGER_WIDTH, (SPREAD_OFFSET, 0.0)


def finger(angle: float) -> Array:
    """Knuckle, middle joint and tip, each as its distance from the hand's axis and from the flange."""
    outer = angle * (1 + OUTER_RATIO) + OUTER_REST
    inner_link = INNER_LINK * np.array([np.cos(angle), np.sin(angle)])
    outer_link = OUTER_LINK * np.array([np.cos(outer), np.sin(outer)])
    return np.cumsum([[KNUCKLE_REACH, KNUCKLE_HEIGHT], inner_link, outer_link], axis=0)


def gap_at(angle: float) -> float:
    return float(2 * (finger(angle)[2, 0] - TIP_RADIUS))


_ANGLES = np.radians(np.linspace(95, 0, 191))
_GAPS = [gap_at(angle) for angle in _ANGLES]


def angle_for(gap: float) -> float:
    return float(np.interp(gap, _GAPS, _ANGLES))


def gap_between(angles: Array) -> float:
    first, second, third = (gap_at(angle) for angle in angles)
    return (max(first, second) + third) / 2


def depth_at(gap: float) -> float:
    return float(finger(angle_for(gap))[2, 1])


def spheres(gap: float) -> Array:
    cover = [[x, y, z, 0.036] for x in (-0.025, 0.025) for y in (-0.02, 0.02) for z in (0.015, 0.05)]
    knuckle, middle, tip = finger(angle_for(gap))
    for side, y in FINGERS:
        cover += [[side * r, y, z, 0.017] for r, z in np.linspace(knuckle, middle, 5)]
        cover += [[side * r, y, z, 0.012] for r, z in np.linspace(middle, tip, 5)[1:-1]]
        cover += [[side * tip[0], y + aside, tip[1], TIP_RADIUS + 0.0005] for aside in (-0.005, 0.005)]
    return np.array(cover)

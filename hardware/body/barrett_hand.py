"""The BarrettHand with its spread at zero, two fingers facing the third. This module is a `Fingers`."""

import numpy as np

from hardware.runtime.arrays import Array

# Lengths are in metres and angles in radians. Heights are measured from the flange.
PALM = 0.080  # height of the palm's face
KNUCKLE_HEIGHT = 0.0754
KNUCKLE_REACH = 0.050  # from the hand's axis
SPREAD_OFFSET = 0.025  # of each paired finger, along y
INNER_LINK = 0.070
OUTER_LINK = 0.050
TIP_RADIUS = 0.008
FINGER_WIDTH = 0.022
INNER_LIMIT = np.radians(140)
OUTER_REST = np.radians(45)  # the outer joint's angle when the finger is fully open
OUTER_RATIO = 1 / 3  # the outer joint turns by this share of the inner joint's angle
FINGERS = ((1, SPREAD_OFFSET), (1, -SPREAD_OFFSET), (-1, 0.0))  # each one's side along x, and its y
_PALM_SPHERE = 0.036  # radii of the collision spheres
_INNER_SPHERE = 0.017
_OUTER_SPHERE = 0.012
_TIP_MARGIN = 0.0005

# The attributes that the `Fingers` protocol asks for.
widest = 0.21
room = 0.082
breadth = FINGER_WIDTH
offsets = (SPREAD_OFFSET, 0.0)


def finger(angle: float) -> Array:
    """Knuckle, middle joint and tip, each as its distance from the hand's axis and from the flange."""
    outer = angle * (1 + OUTER_RATIO) + OUTER_REST
    inner_link = INNER_LINK * np.array([np.cos(angle), np.sin(angle)])
    outer_link = OUTER_LINK * np.array([np.cos(outer), np.sin(outer)])
    return np.cumsum([[KNUCKLE_REACH, KNUCKLE_HEIGHT], inner_link, outer_link], axis=0)


def gap_at(angle: float) -> float:
    """The distance between opposite fingertips when the inner joints are at this angle."""
    return float(2 * (finger(angle)[2, 0] - TIP_RADIUS))


_ANGLES = np.radians(np.linspace(95, 0, 191))
_GAPS = [gap_at(angle) for angle in _ANGLES]


def angle_for(gap: float) -> float:
    return float(np.interp(gap, _GAPS, _ANGLES))


def gap_between(angles: Array) -> float:
    """The gap for three measured finger angles. Of the paired fingers, the more open one counts."""
    first, second, third = (gap_at(angle) for angle in angles)
    return (max(first, second) + third) / 2


def depth_at(gap: float) -> float:
    return float(finger(angle_for(gap))[2, 1])


def spheres(gap: float) -> Array:
    cover = [[x, y, z, _PALM_SPHERE] for x in (-0.025, 0.025) for y in (-0.02, 0.02) for z in (0.015, 0.05)]
    knuckle, middle, tip = finger(angle_for(gap))
    for side, y in FINGERS:
        cover += [[side * r, y, z, _INNER_SPHERE] for r, z in np.linspace(knuckle, middle, 5)]
        cover += [[side * r, y, z, _OUTER_SPHERE] for r, z in np.linspace(middle, tip, 5)[1:-1]]
        cover += [[side * tip[0], y + aside, tip[1], TIP_RADIUS + _TIP_MARGIN] for aside in (-0.005, 0.005)]
    return np.array(cover)

"""Notices something new in the way of a moving arm."""

import numpy as np
from scipy.ndimage import minimum_filter

from hardware.control.performer import SweptVolume
from hardware.devices.camera import GLIMPSE, Frame
from hardware.runtime.arrays import Array
from perception.vision.segmentation.clusters import within

_NEARER = 0.025  # metres by which a new point is nearer than before, and above the table
_OWN_MARGIN = 0.03  # metres around the arm, within which a point is the arm's own
_PATH_MARGIN = 0.05  # metres around the path ahead
_SMALLEST = 0.0004  # square metres: less than a fingertip and its first joint


class IntrusionDetector:
    """`before` is the picture that the plan was made from."""

    def __init__(self, before: Frame) -> None:
        self._lens = before.lens.coarse()
        known = np.where(before.depth > 0, before.depth, np.inf)
        self._nearest = minimum_filter(known, GLIMPSE + 1)[::GLIMPSE, ::GLIMPSE]  # so that no edge flickers

    def intruded(self, depth: Array, underway: SweptVolume) -> bool:
        new = (depth > 0) & (depth < self._nearest - _NEARER)
        points = self._lens.rays[new] * depth[new, None] + self._lens.eye
        areas = np.square(depth[new] / self._lens.focal)
        foreign = (points[:, 2] > _NEARER) & ~within(points, underway.own, _OWN_MARGIN)
        if areas[foreign].sum() < _SMALLEST:
            return False
        return bool(areas[foreign][within(points[foreign], underway.ahead, _PATH_MARGIN)].sum() >= _SMALLEST)

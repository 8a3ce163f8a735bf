"""Divides a cluster of plain things by their colour."""

import numpy as np

from hardware.runtime.arrays import Array
from perception.vision.features import SAME_COLOUR, colour_gap, colour_of, lab
from perception.vision.segmentation.clusters import FEWEST_POINTS, Cloud, clusters

_LEVEL = 0.005  # metres
_FLAT_TOP_SHARE = 0.15  # of the cluster's points, at one height
_ONE_COLOUR_SHARE = 0.7  # of a piece's points
_TOP_QUANTILE = 0.98


def apart(cluster: Cloud, pieces: Array) -> list[Cloud]:
    """Pieces of one colour stay together, since a duck's neck creases just as a stack does."""
    colours = list[Array]()
    groups = np.full(len(cluster), -1)
    own = lab(cluster.colours)
    # A flat top is a piece too, since noise can hide the crease between two boxes.
    levels = np.round(cluster.points[:, 2] / (2 * _LEVEL)).clip(0).astype(int)
    flat = np.bincount(levels)[levels] > max(_FLAT_TOP_SHARE * len(cluster), 4 * FEWEST_POINTS)
    pieces = np.where(flat, pieces.max() + 1 + levels, pieces)
    for piece in (np.flatnonzero(np.bincount(pieces)[1:] >= 2 * FEWEST_POINTS) + 1)[::-1]:
        members = pieces == piece
        colour = colour_of(cluster.colours[members])
        if (colour_gap(own[members], colour) < SAME_COLOUR).mean() < _ONE_COLOUR_SHARE:
            continue  # it spans two things, and their mean is the colour of neither
        group = next(
            (index for index, known in enumerate(colours) if colour_gap(known, colour) < SAME_COLOUR), len(colours)
        )
        colours += [colour] * (group == len(colours))
        groups[members] = group
    if len(colours) < 2:
        return [cluster]
    # Colour draws a sharper border than depth does.
    gaps = np.array([colour_gap(own, colour) for colour in colours])
    nearest = np.where(gaps.min(0) < SAME_COLOUR, gaps.argmin(0), groups)
    parts = list[Cloud]()
    for group in range(len(colours)):
        # Ignore the highest points: a few from the thing on top would make the lower thing too tall.
        sure = cluster.points[np.isin(groups, (group, -1)) & (gaps[group] < SAME_COLOUR), 2]
        top = np.quantile(sure, _TOP_QUANTILE) + _LEVEL if len(sure) else 0
        parts += clusters(cluster[(nearest == group) & (cluster.points[:, 2] < top)])
    return parts

"""Where the camera gives no depth. Glass gives none, so a hole in the table's depth is something in the way."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array
from perception.vision.features import SAME_COLOUR, colour_gap, colour_of
from perception.vision.segmentation.clusters import Cloud
from perception.vision.segmentation.tabletop import Tabletop

_CELL = 0.004  # metres on the table, of a pixel of the thinned picture
_NARROWEST = 4  # cells
_SMALLEST = 50  # cells
_AMID_TABLE = 0.7  # the share of a hole's surroundings that is bare. A thing's shadow has the thing along one side
_MOST_UNKNOWN = 0.3  # the share of a hole's surroundings that may be off the table
_HEIGHTS = (0.1, 0.3)  # metres: the least and the most that the unseen thing is taken to have
_CLOSED = 0.006  # metres: a notch in an outline this deep is closed


def _unseen(frame: Frame, pixels: Array) -> Cloud:
    """A cloud for a thing that gives no depth.

    It fills the hole, and is tall enough to hide the hole's far end if it stood at the near end.
    """
    rays = frame.lens.rays.reshape(-1, 3)[pixels]
    eye = frame.lens.eye
    points = eye - rays * eye[2] / rays[:, 2:]
    distances = np.linalg.norm((points - eye)[:, :2], axis=1)
    points[:, 2] = np.clip(eye[2] * (1 - distances.min() / distances.max()), *_HEIGHTS)
    return Cloud(points, frame.colour.reshape(-1, 3)[pixels], pixels, frame)


def unseen_things(top: Tabletop) -> Iterator[Cloud]:
    frame = top.frame
    step = max(1, round(_CELL * frame.lens.focal / top.distance))
    thinned = np.s_[::step, ::step]
    blank = (frame.depth[thinned] == 0) & (frame.lens.rays[thinned][..., 2] < 0)
    if blank.sum() < _SMALLEST:
        return
    wide = ndimage.maximum_filter(ndimage.minimum_filter(blank, _NARROWEST + 1), _NARROWEST + 1)
    holes, _ = ndimage.label(wide)
    over = top.over[thinned]
    bare = (top.over & ~top.risen)[thinned]
    for number in np.flatnonzero(np.bincount(holes[wide]) >= _SMALLEST):
        hole = holes == number
        if hole[[0, -1]].any() or hole[:, [0, -1]].any():
            continue  # a camera has no depth along its picture's border, or beyond its range
        around = ndimage.maximum_filter(hole, 2 * _NARROWEST + 1) & ~hole
        if (~over[around]).mean() < _MOST_UNKNOWN and bare[around & over].mean() > _AMID_TABLE:
            whole = hole.repeat(step, 0).repeat(step, 1)[: frame.lens.height, : frame.lens.width]
            yield _unseen(frame, np.flatnonzero(whole & (frame.depth == 0)))


def silhouette(frame: Frame, pixels: Array) -> Array:
    """A thing's pixels, and those within it that depth misses: where it is dark or shiny, and a bowl's thin floor."""
    depths = frame.depth.take(pixels)
    reach = 2 * round(_CLOSED * frame.lens.focal / max(float(np.median(depths)), 0.3)) + 1
    rows, columns = np.divmod(pixels, frame.lens.width)
    top = max(rows.min() - reach, 0)
    left = max(columns.min() - reach, 0)
    window = np.s_[top : rows.max() + reach + 1, left : columns.max() + reach + 1]
    depth = frame.depth[window]
    colours = frame.colour[window]
    mask = np.zeros(depth.shape, bool)
    mask[rows - top, columns - left] = True
    closed = ndimage.minimum_filter(ndimage.maximum_filter(mask, reach), reach)
    enclosed = ndimage.binary_fill_holes(closed)
    mask |= enclosed & (depth == 0)
    # An enclosed gap is part of the thing only if it has the thing's colour. Otherwise it is the table, seen through a
    # handle, or another thing in a bowl.
    gaps, _ = ndimage.label(enclosed & ~mask)
    for number in np.flatnonzero(np.bincount(gaps[gaps > 0]) > reach**2):
        gap = gaps == number
        if colour_gap(colour_of(colours[gap]), colour_of(colours[mask])) < SAME_COLOUR:
            mask |= gap
    rows, columns = np.nonzero(mask)
    return (rows + top) * frame.lens.width + columns + left

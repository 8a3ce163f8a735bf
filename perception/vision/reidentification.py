"""Whether a thing is the one seen earlier, so that its picture can be reused.

Describing a new picture is slow, but reusing the wrong one would misname the thing.
"""

from dataclasses import replace

import numpy as np
from scipy.ndimage import binary_dilation

from hardware.runtime.arrays import Array
from perception.vision.features import colour_gap, lab
from perception.vision.objects import Thing
from perception.vision.picture import Picture
from perception.vision.segmentation.clusters import Cloud
from perception.vision.segmentation.depth_holes import silhouette

_MUCH_MORE = 1.4  # times as many pixels as the picture has
_SAMPLES = 150  # colours compared from each view
_SAME_SHADE = 8.0  # in units of colour_gap
_MOST_UNMATCHED = 0.1  # the share of a view's colours that the other view may lack
_SAME_SIZE = 0.008  # metres
_SAME_SHAPE = 0.12  # the greatest difference in _PROPORTIONS
_PROPORTIONS = slice(7, 9)  # roundness and fullness
_IN_FRONT = 0.015  # metres
_HIDDEN_BORDER = 0.1  # the share of a thing's border with something in front, above which it is partly hidden


def _shades(colours: Array) -> Array:
    return lab(colours[:: 1 + len(colours) // _SAMPLES])


def _has_colours_of(one: Array, other: Array) -> bool:
    gaps = colour_gap(_shades(one)[:, None], _shades(other))
    return bool((gaps.min(0) > _SAME_SHADE).mean() < _MOST_UNMATCHED)


def _partly_hidden(cloud: Cloud) -> bool:
    """Whether something nearer to the camera borders on it."""
    if cloud.frame is None or cloud.pixels is None:
        return False
    depth = cloud.frame.depth
    mask = np.zeros(depth.shape, bool)
    mask.flat[cloud.pixels] = True
    around = depth[binary_dilation(mask, iterations=3) & ~mask]
    return bool(((around > 0) & (around < np.median(depth[mask]) - _IN_FRONT)).mean() > _HIDDEN_BORDER)


def surely_same(new: Thing, old: Thing) -> bool:
    """It has the old one's colours, and also its size and shape, unless a part of it is hidden."""
    if not _has_colours_of(old.cloud.colours, new.cloud.colours):
        return False
    growth = np.append(
        new.height_map.rectangle[2] - old.height_map.rectangle[2], new.height_map.height - old.height_map.height
    )
    if growth.max() > _SAME_SIZE:
        return False
    same_shape = np.abs(new.features - old.features)[_PROPORTIONS].max() < _SAME_SHAPE
    if growth.min() > -_SAME_SIZE and same_shape:
        return _has_colours_of(new.cloud.colours, old.cloud.colours)
    return abs(growth[2]) < _SAME_SIZE and _partly_hidden(new.cloud)


def pictured(thing: Thing) -> Thing:
    """With a new picture if it has none, or if much more of it shows."""
    cloud = thing.cloud
    if cloud.frame is None or cloud.pixels is None:
        return thing
    if thing.picture and len(cloud) < _MUCH_MORE * thing.picture.mask.sum():
        return thing
    return replace(thing, picture=Picture.of(cloud.frame, silhouette(cloud.frame, cloud.pixels)))

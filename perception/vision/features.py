"""The features that words are learned over: the paper's six (section 2.3), and more of the 3-D shape."""

import numpy as np

from hardware.body.height_map import HeightMap
from hardware.runtime.arrays import Array, turning

FEATURES = (
    *("lightness", "green-red", "blue-yellow", "area", "squareness", "width-height ratio"),
    *("elongation", "roundness", "fullness", "core", "crest", "lean"),
)
COLOUR = slice(0, 3)
AREA = 3
RATIO = 5
SHAPE = slice(4, 12)
CORE = FEATURES.index("core")
CREST = FEATURES.index("crest")
SAME_COLOUR = 22.0  # the greatest colour_gap between two shades of one paint
_XYZ_FROM_RGB = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]])  # white is 1
_SMALLEST_SIDE = 0.004  # metres
_CROWN_HEIGHT = 0.85  # the share of a thing's height above which points count as its top
_CORE_RADIUS = 0.35  # the share of a thing's radius that counts as its middle


def lab(srgb: Array) -> Array:
    """CIE L*a*b* of 8-bit sRGB colours (..., 3)."""
    unit = srgb / 255
    xyz = np.where(unit > 0.04045, ((unit + 0.055) / 1.055) ** 2.4, unit / 12.92) @ _XYZ_FROM_RGB.T
    x, y, z = np.moveaxis(np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * 841 / 108 + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], -1)


def dimensions(features: Array) -> Array:
    """The logarithms of width and height (..., 2)."""
    return np.stack([features[..., AREA] + features[..., RATIO], features[..., AREA] - features[..., RATIO]], -1) / 2


def describe(height_map: HeightMap, colours: Array) -> Array:
    """Width and height are in metres and the silhouette is from the side, so no feature depends on the viewpoint."""
    middle, yaw, sides = height_map.rectangle
    width, depth = np.maximum(sides, _SMALLEST_SIDE)
    height = max(height_map.height, _SMALLEST_SIDE)
    place = (height_map.columns[:, :2] - middle) @ turning(yaw) / [width / 2, depth / 2]  # from -1 to 1
    rise = ((height_map.columns[:, 2] - height_map.base) / height).clip(0, 1)
    radius = np.linalg.norm(place, axis=1)

    silhouette = np.zeros(7)
    np.maximum.at(silhouette, ((place[:, 0] + 1) * 3.5).astype(int).clip(0, 6), rise)
    crown = place[rise >= _CROWN_HEIGHT]
    return np.array(
        [
            *lab(np.median(colours, axis=0)),
            np.log(width * height),
            silhouette.mean(),
            np.log(width / height),
            np.log(width / depth),
            height_map.hull.volume / (width * depth),
            rise.mean(),
            np.median(rise[radius <= max(_CORE_RADIUS, np.sort(radius)[:3].max())]),  # low for a cup or bowl
            np.sqrt(crown.var(0).sum()),  # how widely the top is spread: large for a flat top or a rim
            np.linalg.norm(crown.mean(0)),
        ]
    )


def colour_gap(one: Array, other: Array) -> Array:
    """The distance between two L*a*b* colours, mostly ignoring shading.

    Shading scales L* + 16, a* and b* alike, so their ratios count for far more than the lightness does.
    """
    both = np.stack(np.broadcast_arrays(one, other))
    lightness = both[..., :1] + 16
    first, second = np.concatenate([35 * np.log(lightness), 70 * both[..., 1:] / lightness], -1)
    return np.linalg.norm(first - second, axis=-1)


def colour_of(colours: Array) -> Array:
    return lab(np.median(colours, axis=0))

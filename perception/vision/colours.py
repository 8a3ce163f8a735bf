"""The colours of a picture as people name them, and whether it shows one even colour."""

import numpy as np
from PIL import Image
from scipy.special import expit

from hardware.runtime.arrays import Array, unit
from perception.vision.picture import Picture

COLOUR_NAMES = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "grey", "white")
_HUE_BLUR = 3.0  # degrees
_GREEN_BOOST = 0.5  # neither daylight nor lamps tint a grey green, so a pale green counts for more
_MOST_PIXELS = 2000
_EVEN_TINT = 2.0  # in 8-bit steps: little more than rounding
_EXACT_TINT = 1.2  # rounding alone; the stricter limit for rough shading, as on a small shape with many facets
_EVEN_SHADING = 9.0  # in 8-bit steps, summed over the three channels
_DEEPEST_SHADE = 2.2  # the lit side against the shaded one; black print on white is far more
_MARK = 20.0  # a pixel this far off is of another colour, as on a beak or a label
_MOST_MARKS = 0.04
_BLACK_LEVEL = 10  # added to the brightness, so that ratios of dark pixels stay stable


def _above(values: Array, level: float, blur: float = 0.04) -> Array:
    """A soft threshold: near 1 above `level`, and near 0 below it."""
    return expit((values - level) / blur)


def _hue_between(hue: Array, start: float, end: float) -> Array:
    off_centre = np.abs((hue - (start + end) / 2 + 180) % 360 - 180)
    return expit(((end - start) / 2 - off_centre) / _HUE_BLUR)


def memberships(pixels: Array) -> Array:
    """How well each of COLOUR_NAMES suits each 8-bit pixel: (n, 11). Neighbouring names overlap, as they do in speech."""
    hue, saturation, value = (np.asarray(Image.fromarray(pixels[None]).convert("HSV"))[0] / 255).T
    hue = hue * 360
    saturation = saturation * (1 + _GREEN_BOOST * _hue_between(hue, 70, 182))
    black = 1 - _above(value, 0.22, 0.03)
    coloured = _above(saturation * np.sqrt(value), 0.2, 0.025) * _above(value, 0.14, 0.02)
    neutral = 1 - _above(saturation, 0.26, 0.03)
    vivid = _above(saturation, 0.45, 0.06)
    bright = _above(value, 0.55, 0.06)
    by_name = {
        "red": coloured * _hue_between(hue, -22, 15) * vivid,
        "orange": coloured * _hue_between(hue, 12, 41) * bright * vivid,
        "yellow": coloured * _hue_between(hue, 38, 72) * _above(value, 0.38),
        "green": coloured * _hue_between(hue, 62, 182),
        "blue": coloured * _hue_between(hue, 178, 255) * (1 - neutral),
        "purple": coloured * _hue_between(hue, 252, 318),
        "pink": coloured * (_hue_between(hue, 305, 342) + _hue_between(hue, -18, 10) * (1 - vivid)) * bright,
        "brown": coloured * _hue_between(hue, 5, 42) * (1 - _above(value * saturation, 0.45, 0.06)),
        "black": black * (1 - coloured),
        "grey": neutral * (1 - black) * (1 - _above(value, 0.72, 0.06)),
        "white": neutral * bright,
    }
    return np.column_stack([by_name[name] for name in COLOUR_NAMES])


def colour_shares(picture: Picture) -> Array:
    """The share of the thing's surface that each of COLOUR_NAMES suits."""
    pixels = picture.balanced[picture.mask]
    return memberships(pixels[:: 1 + len(pixels) // _MOST_PIXELS].copy()).mean(0)


def is_plain(picture: Picture) -> bool:
    """Whether it has one colour and no print or grain. Shading changes only the brightness of a colour, and smoothly."""
    pixels = picture.colour[picture.mask] + 0.5
    unclipped = pixels.max(1) < 255  # a channel that is cut off changes the colour
    pixels = pixels[unclipped] if unclipped.any() else pixels
    direction = unit(np.median(unit(pixels), axis=0))
    off_colour = np.linalg.norm(pixels - np.outer(pixels @ direction, direction), axis=1)
    brightness = picture.colour.sum(2, dtype=int)
    inner = picture.mask[:-2] & picture.mask[1:-1] & picture.mask[2:]
    roughness = np.abs(np.diff(brightness, 2, axis=0))[inner]
    smooth = not len(roughness) or np.quantile(roughness, 0.25) <= _EVEN_SHADING
    darkest, brightest = np.quantile(brightness[picture.mask] + _BLACK_LEVEL, [0.1, 0.9])
    even = np.quantile(off_colour, 0.75) < (_EVEN_TINT if smooth else _EXACT_TINT)
    unmarked = (off_colour > _MARK).mean() < _MOST_MARKS
    return bool(even and unmarked and brightest < _DEEPEST_SHADE * darkest)

"""A thing as the camera saw it: a square of the colour picture, and which of its pixels are the thing's."""

from dataclasses import dataclass

import numpy as np

from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array

_MARGIN = 0.08  # of the thing's longer side, on each side
_LEAST_MARGIN = 3  # pixels
_SAMPLING = 8  # the light is judged from every eighth row and column
_GREYISH = 0.25  # the most saturation of a pixel that may be a grey under tinted light
_LIT = 60  # darker pixels are mostly noise
_FEWEST_GREYS = 0.02  # as a share of the frame
_WHITE = 235  # the 8-bit level that the brightest pixels are raised to
_MOST_BRIGHTENING = 1.8


def white_balance(colour: Array) -> Array:
    """The gain for each channel that takes out a camera's tint and brightens a dim picture."""
    pixels = colour[::_SAMPLING, ::_SAMPLING].reshape(-1, 3).astype(float)
    value = pixels.max(1)
    greys = pixels[(value > _LIT) & (np.ptp(pixels, axis=1) < _GREYISH * value)]
    exposure = np.clip(_WHITE / max(np.quantile(value, 0.99), 1), 1, _MOST_BRIGHTENING)
    if len(greys) < _FEWEST_GREYS * len(pixels):
        return np.full(3, exposure)
    white = np.quantile(greys, 0.98, axis=0)
    return exposure * white.max() / white


@dataclass(frozen=True, eq=False)
class Picture:
    """`colour` is 8-bit sRGB (side, side, 3), as the camera gave it, and `mask` is true on the thing.

    `gains` are the white balance of the whole frame.
    """

    colour: Array
    mask: Array
    gains: Array

    @property
    def balanced(self) -> Array:
        return (self.colour * self.gains).clip(0, 255).astype(np.uint8)

    @classmethod
    def of(cls, frame: Frame, pixels: Array) -> "Picture":
        """`pixels` index the flattened frame. Where the square leaves the frame, the frame's border is repeated."""
        height, width = frame.depth.shape
        places = np.column_stack(np.divmod(pixels, width))
        low = places.min(0)
        high = places.max(0) + 1
        longer = int((high - low).max())
        side = longer + 2 * max(round(_MARGIN * longer), _LEAST_MARGIN)
        corner = (low + high - side) // 2
        rows = (corner[0] + np.arange(side)).clip(0, height - 1)
        columns = (corner[1] + np.arange(side)).clip(0, width - 1)
        mask = np.zeros((side, side), bool)
        mask[tuple((places - corner).T)] = True
        return cls(frame.colour[np.ix_(rows, columns)], mask, white_balance(frame.colour))

"""A thing as the camera saw it: a square of the colour picture, and which of its pixels are the thing's."""

from dataclasses import dataclass

import numpy as np

from hardware.arrays import Array
from hardware.camera import Frame

_MARGIN = 0.12  # of the thing's longer side, on each side
_LEAST_MARGIN = 4  # pixels


@dataclass(frozen=True, eq=False)
class Picture:
    """`colour` is 8-bit sRGB (side, side, 3), and `mask` is true on the thing."""

    colour: Array
    mask: Array

    @classmethod
    def of(cls, frame: Frame, pixels: Array) -> "Picture":
        """`pixels` index the flattened frame. Where the square leaves the frame, the frame's border is repeated."""
        height, width = frame.depth.shape
        places = np.column_stack(np.divmod(pixels, width))
        low, high = places.min(0), places.max(0) + 1
        longer = int((high - low).max())
        side = longer + 2 * max(round(_MARGIN * longer), _LEAST_MARGIN)
        corner = (low + high - side) // 2
        rows = (corner[0] + np.arange(side)).clip(0, height - 1)
        columns = (corner[1] + np.arange(side)).clip(0, width - 1)
        mask = np.zeros((side, side), bool)
        mask[tuple((places - corner).T)] = True
        return cls(frame.colour[np.ix_(rows, columns)], mask)

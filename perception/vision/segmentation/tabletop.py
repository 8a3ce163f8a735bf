"""How high each pixel is over the table, and which pixels rise from it by more than the camera's noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from hardware.body.settings import Table
from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array
from perception.vision.segmentation.planes import inliers

TALLEST = 0.65  # metres
_LOWEST = 0.0045  # metres: what is surely over the table, for the best camera
_SIGMAS = 3.5  # standard deviations of noise by which a pixel must rise
_SIGMA_PER_MEDIAN = 1.48  # converts a median absolute deviation to a standard deviation
_TABLE_BAND = 0.02  # metres around z = 0 in which the table top is looked for
_MOST_TILT = np.radians(5)
_SAMPLES = 4000
_OVERHANG = 0.12  # metres that a thing may reach beyond the visible part of the table
_COLOUR_SAMPLES = 300
_PLAIN_SHARE = 0.8  # of a plain table is of one colour
_PLAIN_SPREAD = 6  # of 255
_OTHER_COLOUR = 14  # of 255, in any channel
_NEIGHBOURS = 15  # samples of bare table that give its local colour
_FLATTEST = 0.0012  # metres: the least mean height of a flat thing
_STEEP = 0.015  # metres; a low pixel beside something this high is part of that thing's base
_FEWEST_PLANE_POINTS = 100
_PLANE_SAMPLES = 1500
_PLANE_TOLERANCE = 0.002  # metres
_PLANE_TRIALS = 100


class CannotSee(Exception):
    """The picture shows no table, which is not the same as an empty one."""


def table_plane(points: Array) -> Array:
    """a, b and c of the table top, z = ax + by + c, which calibration puts near z = 0."""
    near = points[np.abs(points[:, 2]) < _TABLE_BAND]
    if len(near) < _FEWEST_PLANE_POINTS:
        raise CannotSee
    near = near[:: max(1, len(near) // _PLANE_SAMPLES)]
    flat = near[inliers(near, _PLANE_TOLERANCE, _PLANE_TRIALS, lowest=True)]
    plane = np.linalg.lstsq(np.column_stack([flat[:, :2], np.ones(len(flat))]), flat[:, 2])[0]
    if not np.hypot(*plane[:2]) < np.tan(_MOST_TILT):
        raise CannotSee
    return plane


@dataclass(frozen=True, eq=False)
class Tabletop:
    """Pictures of each pixel's x, y and height, and of whether it is over the table. `bare` indexes some of the top."""

    frame: Frame
    x: Array
    y: Array
    heights: Array
    over: Array
    bare: Array
    noise: float

    @classmethod
    def of(cls, frame: Frame, table: Table) -> "Tabletop":
        """Heights are from the table top as it is seen. Raises CannotSee."""
        x, y, z = (frame.lens.rays[..., axis] * frame.depth + np.float32(frame.lens.eye[axis]) for axis in range(3))
        over = frame.depth > 0
        if frame.extent:
            over &= np.abs(z) < TALLEST
            over[over] = frame.extent.holds(np.column_stack([x[over], y[over], z[over]]), _OVERHANG)
        else:
            over &= (x > table.x[0]) & (x < table.x[1]) & (y > table.y[0]) & (y < table.y[1])
        some = np.flatnonzero(over)[:: 1 + over.size // _SAMPLES]
        a, b, c = table_plane(np.column_stack([x.take(some), y.take(some), z.take(some)])).astype(np.float32)
        z -= a * x + b * y + c
        errors = z.take(some)
        # Nothing but noise is under the table top.
        noise = max(-_SIGMA_PER_MEDIAN * float(np.median(errors[(errors < 1e-6) & (errors > -_TABLE_BAND)])), 1e-4)
        return cls(frame, x, y, z, over, some[np.abs(errors) <= _SIGMAS * noise], noise)

    def points(self, pixels: Array) -> Array:
        return np.column_stack([self.x.take(pixels), self.y.take(pixels), self.heights.take(pixels)])

    @cached_property
    def distance(self) -> float:
        return float(np.median(self.frame.depth.take(self.bare)))

    @cached_property
    def risen(self) -> Array:
        """Which pixels are above the table by more than the noise, which grows with the square of the distance."""
        lowest = np.maximum(self.frame.depth**2 * np.float32(_SIGMAS * self.noise / self.distance**2), _LOWEST)
        return self.over & (self.heights > lowest)

    def colour_near(self, point: Array) -> Array:
        """The colour of the bare table about a point."""
        distances = np.linalg.norm(self.points(self.bare) - point, axis=1)
        return np.median(self.frame.colour.reshape(-1, 3)[self.bare[np.argsort(distances)[:_NEIGHBOURS]]], axis=0)

    def flat_things(self) -> Array:
        """The pixels of things too flat to find by depth alone.

        On a plain table they are patches of another colour whose mean height is above the noise.
        """
        colours = self.frame.colour.reshape(-1, 3)
        bare = colours[self.bare[:: 1 + len(self.bare) // _COLOUR_SAMPLES]]
        usual = np.median(bare, axis=0).astype(np.int16)
        if (np.abs(bare - usual) <= _PLAIN_SPREAD).all(1).mean() < _PLAIN_SHARE:
            return np.empty(0, int)
        other = np.zeros(self.over.shape, bool)
        for channel, value in enumerate(usual):
            other |= np.abs(self.frame.colour[..., channel] - value) > _OTHER_COLOUR
        low = other & self.over & ~self.risen & (self.heights > -_SIGMAS * self.noise)
        pixels = np.flatnonzero(low)
        around = np.add.outer(np.arange(-3, 4) * low.shape[1], np.arange(-3, 4)).ravel()
        near = (pixels[:, None] + around).clip(0, low.size - 1)
        low.flat[pixels] = ~(self.risen.take(near) & (self.heights.take(near) > _STEEP)).any(1)
        pixels = np.flatnonzero(low)
        patches = ndimage.label(low, np.ones((3, 3)))[0].take(pixels)
        means = np.bincount(patches, self.heights.take(pixels)) / np.bincount(patches).clip(1)
        return pixels[means[patches] > max(_FLATTEST, self.noise)]

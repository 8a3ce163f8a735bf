"""Finds the table in a picture from a camera whose pose is not known: the level surface that things stand on."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull

from hardware.body.settings import Table
from hardware.devices.camera import Extent, Frame
from hardware.runtime.arrays import Array
from perception.vision.segmentation.planes import fitted
from perception.vision.segmentation.surface_pieces import normals_of
from perception.vision.segmentation.tabletop import CannotSee, table_plane

_COLUMNS = 128  # of the thinned picture in which planes are looked for
_MOST_PLANES = 7
_TRIALS = 60  # of RANSAC, for each plane
_FEWEST = 100  # points of a plane
_PARALLEL = np.cos(np.radians(25))
_UPRIGHT = np.sin(np.radians(15))
_LOAD = (0.015, 0.35)  # metres above a surface at which things on it show
_BARE = 0.1  # the weight of a pixel of bare surface, where a pixel of a thing on it has 1
_TABLE_HEIGHT = 0.35  # metres; a surface this far under another is probably the floor
_FLOOR_ODDS = 0.1  # scales the score of such a surface
_WALL_WIDTH = 0.5  # metres
_WALL_MARGIN = 0.02  # metres
_REFITS = 3
_IN_FRONT_OF_WALL = 0.98  # the share of the table's points


@dataclass(frozen=True, eq=False)
class _Surface:
    """A connected part of a plane, in the camera's frame."""

    points: Array

    @cached_property
    def middle(self) -> Array:
        return self.points.mean(0, dtype=float)

    @cached_property
    def axes(self) -> Array:
        """As rows: towards the camera, to its right, and up."""
        normal = fitted(self.points)[1][2]
        up = -normal * np.sign(normal @ self.middle)
        right = np.array([1.0, 0, 0]) - up * up[0]
        right /= max(np.linalg.norm(right), 1e-9)
        return np.array([np.cross(right, up), right, up])

    def local(self, points: Array) -> Array:
        return (points - self.middle) @ self.axes.T

    @cached_property
    def edges(self) -> Array:
        return ConvexHull(self.local(self.points)[:, :2], qhull_options="QJ").equations


def _tolerance(points: Array) -> Array:
    """A depth camera's error grows with the square of the distance."""
    return 0.003 + 0.003 * points[..., 2] ** 2


def _connected(on: Array, hidden: Array) -> Array:
    """The largest patch of the mask `on`, and the patches that only `hidden` pixels part from it."""
    patches, _ = ndimage.label(on)
    sizes = np.bincount(patches[on])
    reached = ndimage.binary_propagation(
        patches == sizes.argmax(), mask=ndimage.binary_dilation(on | hidden, iterations=2)
    )
    return on & reached & (sizes[patches] >= _FEWEST // 5)


def _surfaces(points: Array, valid: Array) -> Iterator[_Surface]:
    """RANSAC in which a point and its normal propose a plane, so that a small table is found beside a large floor."""
    normals = normals_of(points, valid, np.zeros(3))[1]
    free = valid.copy()
    rng = np.random.default_rng(0)

    def on_plane(middle: Array, normal: Array) -> Array:
        return free & (np.abs((points - middle) @ normal) < tolerance) & (np.abs(normals @ normal) > _PARALLEL)

    tolerance = _tolerance(points)
    for _ in range(_MOST_PLANES):
        if free.sum() < _FEWEST:
            return
        left = points[free]
        facing = normals[free]
        tried = rng.integers(len(left), size=_TRIALS)
        gaps = np.abs(left @ facing[tried].T - (left[tried] * facing[tried]).sum(1))
        best = tried[((gaps < tolerance[free, None]) & (facing @ facing[tried].T > _PARALLEL)).sum(0).argmax()]
        on = on_plane(left[best], facing[best])
        for _ in range(_REFITS):
            if on.sum() >= 3:
                middle, axes = fitted(points[on])
                on = on_plane(middle, axes[2])
        free &= ~on
        if on.sum() >= _FEWEST:
            surface = _Surface(points[on])
            heights = surface.local(points)[..., 2]
            on = _connected(on, valid & (heights > -tolerance) & (heights < _LOAD[1]))
            if ndimage.binary_erosion(on).sum() >= _FEWEST // 4:  # a mere line lies in any plane
                yield _Surface(points[on])


def _solidity(surface: _Surface, local: Array) -> float:
    """The share of the surface that the camera does not see through.

    It is low for scattered points that lie in a plane by chance.
    """
    eye = surface.local(np.zeros(3))
    under = local[local[:, 2] < -_LOAD[0]]
    crossings = eye + (under - eye) * eye[2] / (eye[2] - under[:, 2:])
    return len(surface.points) / (len(surface.points) + int((Extent(surface.edges).outside(crossings) < 0).sum()))


def _table_score(surface: _Surface, surfaces: list[_Surface], points: Array) -> float:
    """How much it looks like the table: level, solid, not the floor, and with much standing on it.

    The camera is assumed to be about upright.
    """
    up = surface.axes[2]
    local = surface.local(points)
    load = local[(local[:, 2] > _LOAD[0]) & (local[:, 2] < _LOAD[1])]
    supported = (Extent(surface.edges).outside(load) < 0).sum()
    level = max(0.3 - up[1] - 0.5 * abs(up[0]), 0.01)
    floor = any(other.axes[2] @ up > _PARALLEL and surface.local(other.middle)[2] > _TABLE_HEIGHT for other in surfaces)
    seen = supported + _BARE * len(surface.points)
    return float(seen * level * _solidity(surface, local) ** 2 * (_FLOOR_ODDS if floor else 1))


def _walls(table: _Surface, surfaces: list[_Surface]) -> Iterator[Array]:
    """The wide upright planes with no table behind them, each as a line that is negative on the table's side."""
    for surface in surfaces:
        normal = table.axes @ surface.axes[2]
        if abs(normal[2]) < _UPRIGHT and (surface.local(table.points)[:, 2] > -_WALL_MARGIN).mean() > _IN_FRONT_OF_WALL:
            places = table.local(surface.points)
            if np.ptp(places[:, :2] @ [-normal[1], normal[0]]) > _WALL_WIDTH:
                yield np.append(-normal, normal @ places.mean(0) + _WALL_MARGIN)


def levelled(frame: Frame, table: Table, centre: Array) -> Frame:
    """The frame with a pose in which the table top is z = 0, its middle is `centre`, and x is towards the camera.

    A frame whose own pose puts a table top at `table` is calibrated, and stays as it is.
    """
    lens = frame.lens
    step = max(1, lens.width // _COLUMNS)
    if not np.allclose(lens.world_from_camera, np.eye(4)):
        with suppress(CannotSee):
            table_plane((measured := frame.measured(step))[table.holds(measured)])
            return frame
    depth = frame.depth[::step, ::step]
    points = replace(lens, world_from_camera=np.eye(4)).rays[::step, ::step] * depth[..., None]
    if not (surfaces := list(_surfaces(points, depth > 0))):
        raise CannotSee
    top = max(surfaces, key=lambda surface: _table_score(surface, surfaces, points[depth > 0]))
    pose = np.vstack([np.column_stack([top.axes, centre - top.axes @ top.middle]), [0, 0, 0, 1]])
    edges = top.edges.copy()
    walls = np.reshape(list(_walls(top, surfaces)), (-1, 4))
    edges[:, 2] -= edges[:, :2] @ centre[:2]
    walls[:, 3] -= walls[:, :3] @ centre
    return replace(frame, lens=replace(lens, world_from_camera=pose), extent=Extent(edges, walls))

"""Finds the objects in a picture from a camera whose pose is not known."""

from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from hardware.body.settings import Table
from hardware.devices.camera import Frame, Lens
from hardware.runtime import native_libraries as native
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem
from hardware.runtime.open3d_import import o3d
from perception.vision.objects import Thing
from perception.vision.segmentation.depth_holes import silhouette
from perception.vision.segmentation.table_finder import levelled
from perception.vision.tracker import Tracker

_LARGEST_FILE = 200_000_000  # bytes
_WIDTH = 640
_HEIGHT = 480
_KINECT_FOCAL = 525.0  # pixels
_WIDEST = 2.0  # the tangent of half the widest field of view
_NEIGHBOURS = 4  # points that each pixel is interpolated from
_SAME_SURFACE = 0.02  # metres
_FEWEST_POINTS = 1000
_FARTHEST = 20  # metres; a greater median depth means that the file is in another unit
_GREY = 128  # for a cloud with no colours


def read_cloud(path: Path) -> Frame:
    """A PCD or PLY file in the camera's frame, as the picture that a depth camera would have taken of it."""
    if not path.is_file() or path.stat().st_size > _LARGEST_FILE or path.suffix.lower() not in (".pcd", ".ply"):
        raise Problem(f"{path}: give a frame folder, or a PCD or PLY file of at most 200 MB")
    with native.quiet(), o3d.utility.VerbosityContextManager(o3d.utility.VerbosityLevel.Error):
        cloud = o3d.io.read_point_cloud(
            str(path), path.suffix.lower()[1:], remove_nan_points=True, remove_infinite_points=True
        )
    points = np.asarray(cloud.points)
    colours = np.asarray(cloud.colors) * 255 if cloud.has_colors() else np.full(points.shape, _GREY)
    ahead = (np.abs(points[:, :2]) < _WIDEST * points[:, 2:]).all(1)
    if ahead.sum() < _FEWEST_POINTS or np.median(points[ahead, 2]) > _FARTHEST:
        raise Problem(f"{path}: needs a dense cloud in metres, in the camera's frame with z ahead and y down")
    return _rendered(points[ahead], colours[ahead])


def _rendered(points: Array, colours: Array) -> Frame:
    """Projects the cloud through a Kinect's lens, or a wider one if needed, and interpolates between the points."""
    middle = (np.array([_WIDTH, _HEIGHT]) - 1) / 2
    slopes = points[:, :2] / points[:, 2:]
    focal = min(_KINECT_FOCAL, float(((middle + 1) / np.quantile(np.abs(slopes), 0.99, axis=0).clip(0.01)).min()))
    places = slopes * focal + middle
    grid = np.mgrid[:_HEIGHT, :_WIDTH][::-1].reshape(2, -1).T
    tree = KDTree(places)
    spacing = float(np.quantile(tree.query(places[:: 1 + len(places) // 2000], 2)[0][:, 1], 0.9))
    gaps, nearest = tree.query(grid, _NEIGHBOURS, distance_upper_bound=2 * spacing + 1)
    seen = gaps[:, 0] < max(0.9 * spacing, 0.75)
    gaps = gaps[seen]
    nearest = nearest[seen].clip(max=len(points) - 1)
    depths = points[nearest, 2]
    weights = (np.abs(depths - depths[:, :1]) < _SAME_SURFACE) / (gaps + 0.01) ** 2
    colour = np.zeros((len(grid), 3), np.uint8)
    depth = np.zeros(len(grid), np.float32)
    colour[seen] = colours[nearest[:, 0]]
    depth[seen] = (weights * depths).sum(1) / weights.sum(1)
    lens = Lens(_WIDTH, _HEIGHT, focal, (middle[0], middle[1]), np.eye(4))
    return Frame(colour.reshape(_HEIGHT, _WIDTH, 3), depth.reshape(_HEIGHT, _WIDTH), lens)


def things_in(given: Frame, table: Table) -> tuple[tuple[Thing, ...], Array]:
    """The things, and for each pixel the id of its thing, or 0. Raises CannotSee.

    With a calibrated pose it looks only over `table`. Without, places are about the middle of the table that it finds.
    """
    frame = levelled(given, table, np.zeros(3))
    things = Tracker(table).update([frame], np.empty((0, 4)))
    own = {thing.id: thing.cloud.pixels for thing in things if thing.cloud.pixels is not None}
    labels = np.zeros(frame.depth.shape, np.int32)
    for identity, pixels in own.items():
        labels.flat[silhouette(frame, pixels)] = identity
    for identity, pixels in own.items():  # one thing's silhouette may take in another
        labels.flat[pixels] = identity
    return things, labels

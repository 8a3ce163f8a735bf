"""Finds the objects in a picture from a camera whose pose is not known."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from hardware import native
from hardware.arrays import Array
from hardware.camera import Frame, Lens
from hardware.geometry import o3d
from hardware.problems import Problem
from hardware.settings import Table
from perception.likeness import pictured
from perception.segmentation import HANGING, TALLEST, CannotSee, Cloud, largest_plane
from perception.separating import label
from perception.things import Thing, measured

_LARGEST_FILE = 200_000_000


def read_cloud(path: Path) -> Frame:
    """A PCD or PLY file in the camera's frame, as the picture that a Kinect would have taken of it."""
    if not path.is_file() or path.stat().st_size > _LARGEST_FILE or path.suffix.lower() not in (".pcd", ".ply"):
        raise Problem(f"{path}: give a frame folder, or a PCD or PLY file of at most 200 MB")
    with native.quiet(), o3d.utility.VerbosityContextManager(o3d.utility.VerbosityLevel.Error):
        cloud = o3d.io.read_point_cloud(
            str(path), path.suffix.lower()[1:], remove_nan_points=True, remove_infinite_points=True
        )
    lens, points = Lens(640, 480, 525.0, (319.5, 239.5), np.eye(4)), np.asarray(cloud.points)
    colours = np.asarray(cloud.colors) * 255 if cloud.has_colors() else np.full(points.shape, 128)
    order = np.flatnonzero(points[:, 2] > 0)
    order = order[np.argsort(-points[order, 2])]  # the nearest point is written last
    pixels, depths = lens.project(points[order])
    inside = ((pixels >= 0) & (pixels < [lens.width, lens.height])).all(1)
    if inside.sum() < 1000 or np.median(depths) > 20:
        raise Problem(f"{path}: needs a dense cloud in metres, in the camera's frame with z ahead and y down")
    frame = Frame(
        np.zeros((lens.height, lens.width, 3), np.uint8), np.zeros((lens.height, lens.width), np.float32), lens
    )
    where = pixels[inside, 1], pixels[inside, 0]
    frame.depth[where], frame.colour[where] = depths[inside], colours[order][inside]
    return frame


def levelled(frame: Frame) -> Frame:
    """The frame with a pose in which the largest plane is z = 0, with the camera above it."""
    lens = frame.lens
    points = frame.measured(8)
    if len(points) < 100:
        raise CannotSee
    middle, axes = largest_plane(points)
    if np.abs(axes[2] @ [0, 0, 1]) > 0.999 and abs(middle[2]) < 0.02:
        return frame  # it is calibrated
    up = axes[2] * np.sign(axes[2] @ (lens.eye - middle))
    right = lens.world_from_camera[:3, 0] - up * (up @ lens.world_from_camera[:3, 0])
    turn = np.array([np.cross(right, up), right, up * np.linalg.norm(right)]) / np.linalg.norm(right)
    change = np.vstack([np.column_stack([turn, -turn @ middle]), [0, 0, 0, 1]])
    return replace(frame, lens=replace(lens, world_from_camera=change @ lens.world_from_camera))


def things_in(given: Frame, table: Table) -> tuple[tuple[Thing, ...], Array]:
    """The things, and for each pixel the id of its thing, or 0. Raises CannotSee.

    With a calibrated pose it looks only over `table`. Without, it finds the table itself.
    """
    frame = levelled(given)
    low, high = np.transpose([table.x, table.y, (0, TALLEST)])
    labels = label(frame, frame is not given or ((frame.points > low) & (frame.points < high)).all(-1))
    things = []
    for value in np.unique(labels[labels > 0]).tolist():
        pixels = np.flatnonzero(labels == value)
        cloud = Cloud(frame.points.reshape(-1, 3)[pixels], frame.colour.reshape(-1, 3)[pixels], None, pixels, frame)
        if len(cloud) < 4 or cloud.points[:, 2].min() > HANGING:
            labels.flat[pixels] = 0
        else:
            things.append(pictured(replace(measured(cloud), id=value)))
    return tuple(things), labels

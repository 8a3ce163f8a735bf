"""From a depth picture to the clusters of points that stand on the table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from hardware.arrays import Array
from hardware.camera import Frame
from hardware.geometry import o3d
from hardware.settings import Table
from perception.separating import label

FEWEST_POINTS = 25
_ABOVE, TALLEST = 0.0045, 0.65
HANGING = 0.35  # where the robot's body is not known, what begins higher is its hand, or a lamp
_TABLE_BAND, _MOST_TILT = 0.02, np.radians(5)
_VOXEL, _LINK = 0.004, 0.012
_BODY_MARGIN = 0.008


class CannotSee(Exception):
    """The picture shows no table, which is not the same as an empty one."""


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points in the world's frame, with their 8-bit colours and the piece of surface that each is on.

    `pixels` are their places in the flattened `frame`.
    """

    points: Array
    colours: Array
    pieces: Array | None = None
    pixels: Array | None = None
    frame: Frame | None = None

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Array) -> "Cloud":
        pieces, pixels = (None if values is None else values[chosen] for values in (self.pieces, self.pixels))
        return Cloud(self.points[chosen], self.colours[chosen], pieces, pixels, self.frame)

    def __add__(self, other: "Cloud") -> "Cloud":
        """Pixels of two frames make no picture, so then it has none."""
        both = Cloud(np.vstack([self.points, other.points]), np.vstack([self.colours, other.colours]))
        if self.frame is not other.frame or self.pixels is None or other.pixels is None:
            return both
        return replace(both, pixels=np.append(self.pixels, other.pixels), frame=self.frame)


def as_open3d(points: Array) -> o3d.geometry.PointCloud:
    return o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points.astype(float)))


def largest_plane(points: Array) -> tuple[Array, Array]:
    """Its middle, and its axes as rows, with the normal last."""
    o3d.utility.random.seed(0)
    flat = points[as_open3d(points).segment_plane(0.005, 3, 200, probability=0.9999)[1]].astype(float)
    return flat.mean(0), np.linalg.eigh(np.cov(flat.T))[1].T[::-1]


def table_plane(points: Array) -> Array:
    """a, b and c of the table top, z = ax + by + c, which calibration puts near z = 0."""
    near = points[np.abs(points[:, 2]) < _TABLE_BAND]
    if len(near) < 100:
        raise CannotSee
    near = near[:: max(1, len(near) // 1500)]
    o3d.utility.random.seed(0)
    _, inliers = as_open3d(near).segment_plane(0.002, 3, 40, probability=1.0)
    flat = near[inliers]
    plane = np.linalg.lstsq(np.column_stack([flat[:, :2], np.ones(len(flat))]), flat[:, 2])[0]
    if not np.hypot(*plane[:2]) < np.tan(_MOST_TILT):
        raise CannotSee
    return plane


def within(points: Array, spheres: Array, margin: float) -> Array:
    """A smaller sphere is moved further along a fourth axis, so that one search radius serves them all."""
    radii = spheres[:, 3] + margin
    largest = radii.max(initial=0.0)
    tree = KDTree(np.column_stack([spheres[:, :3], np.sqrt(largest**2 - radii**2)]), balanced_tree=False)
    return tree.query(np.pad(points, ((0, 0), (0, 1))), distance_upper_bound=largest)[0] < np.inf


def above_table(frame: Frame, table: Table, body: Array) -> Cloud:
    """Whatever is over the table and is not the robot, with heights measured from the table top as it is seen."""
    points = (frame.lens.rays * frame.depth[..., None] + frame.lens.eye.astype(np.float32)).reshape(-1, 3)
    x, y, z = points.T
    over = (frame.depth.ravel() > 0) & (x > table.x[0]) & (x < table.x[1]) & (y > table.y[0]) & (y < table.y[1])
    a, b, c = table_plane(points[np.flatnonzero(over)[:: 1 + over.size // 20000]]).astype(np.float32)
    z -= a * x + b * y + c
    pieces = label(frame, over.reshape(frame.depth.shape)).ravel()
    pixels = np.flatnonzero(over & (z > _ABOVE) & (z < TALLEST))
    cloud = Cloud(points[pixels], frame.colour.reshape(-1, 3)[pixels], pieces[pixels], pixels, frame)
    return cloud[~within(cloud.points, body, _BODY_MARGIN)]


def clusters(cloud: Cloud) -> Iterator[Cloud]:
    """Clustered as seen from above, since a steep camera sees little of what joins a head to a body."""
    if len(cloud) < FEWEST_POINTS:
        return
    cells = np.floor(cloud.points[:, :2] / _VOXEL).astype(int) @ [1, 1 << 16]
    _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
    labels = np.array(as_open3d(cloud.points[first] * [1, 1, 0]).cluster_dbscan(_LINK, 4))[cell]
    for number in range(labels.max() + 1):
        if len(found := cloud[labels == number]) >= FEWEST_POINTS:
            yield found

"""From a depth picture to the clusters of points that stand on the table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array
from hardware.runtime.open3d_import import o3d
from perception.vision.segmentation.tabletop import TALLEST, Tabletop

FEWEST_POINTS = 25
HANGING = 0.35  # metres; if the robot's body is not known, a cluster that starts higher is its hand or a lamp
_VOXEL = 0.004  # metres
_DBSCAN_RADIUS = 0.012  # metres
_BODY_MARGIN = 0.008  # metres
_DBSCAN_MIN_POINTS = 4


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points in the world's frame, with their 8-bit colours, and their places in the flattened `frame`."""

    points: Array
    colours: Array
    pixels: Array | None = None
    frame: Frame | None = None

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Array) -> "Cloud":
        pixels = None if self.pixels is None else self.pixels[chosen]
        return Cloud(self.points[chosen], self.colours[chosen], pixels, self.frame)

    def __add__(self, other: "Cloud") -> "Cloud":
        """The sum keeps its pixels only if both clouds come from the same frame."""
        both = Cloud(np.vstack([self.points, other.points]), np.vstack([self.colours, other.colours]))
        if self.frame is not other.frame or self.pixels is None or other.pixels is None:
            return both
        return replace(both, pixels=np.append(self.pixels, other.pixels), frame=self.frame)


def as_open3d(points: Array) -> o3d.geometry.PointCloud:
    return o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points.astype(float)))


def within(points: Array, spheres: Array, margin: float) -> Array:
    """Whether each point is within `margin` of any sphere (x, y, z, radius).

    Smaller spheres are offset along a fourth axis, so that one k-d tree query with one radius covers them all.
    """
    radii = spheres[:, 3] + margin
    largest = radii.max(initial=0.0)
    tree = KDTree(np.column_stack([spheres[:, :3], np.sqrt(largest**2 - radii**2)]), balanced_tree=False)
    return tree.query(np.pad(points, ((0, 0), (0, 1))), distance_upper_bound=largest)[0] < np.inf


def above_table(top: Tabletop, body: Array) -> Cloud:
    """Whatever is over the table and is not the robot."""
    pixels = np.append(np.flatnonzero(top.risen & (top.heights < TALLEST)), top.flat_things())
    cloud = Cloud(top.points(pixels), top.frame.colour.reshape(-1, 3)[pixels], pixels, top.frame)
    return cloud[~within(cloud.points, body, _BODY_MARGIN)]


def clusters(cloud: Cloud) -> Iterator[Cloud]:
    """Clustered as seen from above, since a steep camera sees little of what joins a head to a body."""
    if len(cloud) < FEWEST_POINTS:
        return
    cells = np.floor(cloud.points[:, :2] / _VOXEL).astype(int) @ [1, 1 << 16]
    _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
    labels = np.array(as_open3d(cloud.points[first] * [1, 1, 0]).cluster_dbscan(_DBSCAN_RADIUS, _DBSCAN_MIN_POINTS))[
        cell
    ]
    for number in range(labels.max() + 1):
        if len(found := cloud[labels == number]) >= FEWEST_POINTS:
            yield found

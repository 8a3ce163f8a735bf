"""An object's shape as seen from above the table: a grid of upright columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull

from hardware.runtime.arrays import Array, turning

CELL = 0.004  # metres
_DIRECTIONS = turning(np.radians(np.arange(0, 360, 10)))[..., 0]
_TOP_QUANTILE = 0.985  # ignores a few columns that depth noise has made too high
_STACKED = 0.002  # metres by which an object's base is higher than that of its support, at least


@dataclass(frozen=True, eq=False)
class HeightMap:
    """`columns` (n, 3) are the x, y and top of each column. All of them start at the height `base`."""

    columns: Array
    base: float

    @classmethod
    def of(cls, points: Array, base: float) -> "HeightMap":
        """Keep the highest point in each cell of a grid."""
        highest_first = points[np.argsort(-points[:, 2])]
        cells = np.floor(highest_first[:, :2] / CELL).astype(int) @ [1, 1 << 16]
        return cls(highest_first[np.unique(cells, return_index=True)[1]], base)

    @cached_property
    def top(self) -> float:
        return float(np.quantile(self.columns[:, 2], _TOP_QUANTILE))

    @property
    def height(self) -> float:
        return self.top - self.base

    @cached_property
    def hull(self) -> ConvexHull:
        return ConvexHull(self.columns[:, :2], qhull_options="QJ")

    @cached_property
    def rectangle(self) -> tuple[Array, float, Array]:
        """The middle, the yaw of the longer side, and both sides of the smallest rectangle around the footprint."""
        yaws = np.radians(np.arange(0, 180, 2))
        turned = self.columns[self.hull.vertices, :2] @ turning(yaws)
        low, high = turned.min(1), turned.max(1)
        sides = high - low
        best = np.where(sides[:, 0] >= sides[:, 1], sides.prod(1), np.inf).argmin()
        return turning(yaws[best]) @ (low[best] + high[best]) / 2, float(yaws[best]), sides[best]

    @cached_property
    def centre(self) -> Array:
        return np.append(self.rectangle[0], self.base + self.height / 2)

    @cached_property
    def _extents(self) -> Array:
        """How far the footprint extends from the centre in each of `_DIRECTIONS`."""
        return ((self.columns[:, :2] - self.centre[:2]) @ _DIRECTIONS.T).max(0)

    @property
    def radius(self) -> float:
        return float(self._extents.max())

    def outside(self, points: Array, poses: Array) -> Array:
        """How far each point (m, 2+) lies outside the footprint at each pose (n, 4), negative within: (n, m).

        A pose is where the centre goes, and how far the object has turned from how it stands now.
        """
        local = (points[None, :, :2] - poses[:, None, :2]) @ turning(poses[:, 3])
        return (local @ _DIRECTIONS.T - self._extents).max(-1)

    def bears(self, other: "HeightMap") -> bool:
        """Whether the other object stands on this one."""
        return bool(other.base > self.base + _STACKED and self.outside(other.centre[None], self.pose[None])[0, 0] < 0)

    def floor(self, others: Array, pose: Array) -> float:
        """The height at which it would come to rest among the columns `others`."""
        return float(others[self.outside(others, pose[None])[0] < 0, 2].max(initial=0.0))

    @property
    def pose(self) -> Array:
        return np.append(self.centre, 0.0)

    @property
    def outline(self) -> Array:
        """The top and the foot of each column."""
        return np.vstack([self.columns, np.column_stack([self.columns[:, :2], np.full(len(self.columns), self.base)])])

    def spheres(self, poses: Array) -> Array:
        """A sphere around it at each pose (n, 4)."""
        return np.column_stack([poses[:, :3], np.full(len(poses), np.hypot(self.radius, self.height / 2))])

    def moved(self, pose: Array) -> "HeightMap":
        flat = (self.columns[:, :2] - self.centre[:2]) @ turning(pose[3]).T + pose[:2]
        rise = pose[2] - self.centre[2]
        return HeightMap(np.column_stack([flat, self.columns[:, 2] + rise]), self.base + rise)


def columns_of(height_maps: "list[HeightMap] | tuple[HeightMap, ...]") -> Array:
    return np.concatenate([np.empty((0, 3)), *(height_map.columns for height_map in height_maps)])

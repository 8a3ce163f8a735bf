"""A piece of surface, with the measures that tell whether it is a thing or a part of one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from hardware.devices.camera import Extent
from hardware.runtime.arrays import Array
from perception.vision.features import lab
from perception.vision.segmentation.clusters import Cloud

_SAMPLES = 400  # points kept for measuring
_SHADES = 60  # colours kept for comparing
RIM = 0.012  # metres: how far below its top a vessel's rim reaches
FARTHEST = 0.08  # metres; no gap between two parts of a thing is wider
TOUCHING = 0.015  # metres
_BESIDE = 0.08  # metres around a part's centre in which its support is looked for


@dataclass(frozen=True, eq=False)
class Part:
    """`area` is what it covers of the picture, in square metres at its distance. A `plain` one is all of one colour."""

    cloud: Cloud
    area: float
    plain: bool

    def __add__(self, other: "Part") -> "Part":
        return Part(self.cloud + other.cloud, self.area + other.area, self.plain and other.plain)

    @cached_property
    def points(self) -> Array:
        return self.cloud.points[:: 1 + len(self.cloud) // _SAMPLES]

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points)

    @cached_property
    def shades(self) -> Array:
        return lab(self.cloud.colours[:: 1 + len(self.cloud) // _SHADES])

    @cached_property
    def bottom(self) -> float:
        return float(np.quantile(self.points[:, 2], 0.02))

    @cached_property
    def top(self) -> float:
        return float(np.quantile(self.points[:, 2], 0.98))

    @cached_property
    def rim(self) -> Array:
        return self.points[self.points[:, 2] > self.top - RIM, :2]

    @cached_property
    def footprint(self) -> Extent:
        return Extent(ConvexHull(np.tile(self.points[:, :2], (3, 1)), qhull_options="QJ").equations)

    @cached_property
    def box(self) -> Array:
        return np.array([self.points.min(0), self.points.max(0)])

    @property
    def length(self) -> float:
        return max(float(np.linalg.norm(self.box[1] - self.box[0])), 1e-6)

    @property
    def thickness(self) -> float:
        """Its mean width, which is small for a bent handle too."""
        return self.area / self.length

    def gap(self, other: "Part") -> float:
        if (self.box[0] - other.box[1]).max() > FARTHEST or (other.box[0] - self.box[1]).max() > FARTHEST:
            return np.inf
        return float(self.tree.query(other.points, distance_upper_bound=FARTHEST)[0].min())

    def bears(self, other: "Part") -> bool:
        """Whether its top is just under the other."""
        beside = np.linalg.norm(self.points[:, :2] - other.points[:, :2].mean(0), axis=1) < _BESIDE
        return bool(beside.any() and abs(np.quantile(self.points[beside, 2], 0.9) - other.bottom) < TOUCHING)

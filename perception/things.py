"""A thing, and how a cloud of points becomes one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hardware.arrays import Array
from hardware.relief import Relief, columns_of
from perception.appearance import describe, lab
from perception.segmentation import FEWEST_POINTS, Cloud, clusters

SAME_COLOUR = 22.0


@dataclass(frozen=True, eq=False)
class Thing:
    id: int
    relief: Relief
    features: Array
    cloud: Cloud

    @property
    def centre(self) -> Array:
        return self.relief.centre


def colour_gap(one: Array, other: Array) -> Array:
    """Shading scales L* + 16, a* and b* alike, so their ratios count for far more than the lightness does."""
    both = np.stack([one, other])
    lightness = both[..., :1] + 16
    first, second = np.concatenate([35 * np.log(lightness), 70 * both[..., 1:] / lightness], -1)
    return np.linalg.norm(first - second, axis=-1)


def colour_of(colours: Array) -> Array:
    return lab(np.median(colours, axis=0))


def measured(cloud: Cloud, base: float = 0.0) -> Thing:
    relief = Relief.of(cloud.points, base)
    return Thing(0, relief, describe(relief, cloud.colours), cloud)


def apart(cluster: Cloud) -> list[Cloud]:
    """Pieces of one colour stay together, since a duck's neck creases just as a stack does."""
    if cluster.pieces is None:
        return [cluster]
    colours, groups = list[Array](), np.zeros(len(cluster), int)
    for piece in np.flatnonzero(np.bincount(cluster.pieces) >= 2 * FEWEST_POINTS):
        colour = colour_of(cluster.colours[cluster.pieces == piece])
        group = next(
            (index for index, known in enumerate(colours) if colour_gap(known, colour) < SAME_COLOUR), len(colours)
        )
        colours += [colour] * (group == len(colours))
        groups[cluster.pieces == piece] = group
    if len(colours) < 2:
        return [cluster]
    # Colour draws a sharper border than depth does.
    own = lab(cluster.colours)
    gaps = np.array([colour_gap(own, np.broadcast_to(colour, own.shape)) for colour in colours])
    groups = np.where(gaps.min(0) < SAME_COLOUR, gaps.argmin(0), groups)
    return [part for group in range(len(colours)) for part in clusters(cluster[groups == group])]


def stacked(clouds: list[Cloud], standing: list[Thing]) -> Iterator[Thing]:
    """Measure each cloud from whatever it stands on. A bowl is lower than its content, and so comes first."""
    supports = [thing.relief for thing in standing]
    for cloud in sorted(clouds, key=lambda cloud: float(cloud.points[:, 2].min())):
        outline, columns = Relief.of(cloud.points, 0.0), columns_of(supports)
        beneath = np.linalg.norm(columns[:, :2] - outline.centre[:2], axis=1) < max(0.4 * outline.radius, 0.008)
        # The top of what it stands on may be hidden under it.
        under = [
            s.top
            for s in supports
            if s.outside(outline.centre[None], s.pose[None])[0, 0] < 0.01 and s.top < outline.top
        ]
        base = float(np.median(columns[beneath, 2])) if beneath.any() else 0.0
        base = max([base, *(top for top in under if top < cloud.points[:, 2].min() + 0.012)])
        if outline.top - base > 0.006 and outline.rectangle[2][1] > 0.008:
            thing = measured(cloud, base)
            supports.append(thing.relief)
            yield thing

"""A thing, and how a cloud of points becomes one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hardware.body.height_map import HeightMap
from hardware.runtime.arrays import Array
from perception.vision.features import COLOUR, SAME_COLOUR, colour_gap, describe
from perception.vision.picture import Picture
from perception.vision.segmentation.clusters import Cloud

_LEVEL, _SLIVER = 0.005, 0.025


@dataclass(frozen=True, eq=False)
class Thing:
    """`picture` stays the same object for as long as it shows this thing well."""

    id: int
    height_map: HeightMap
    features: Array
    cloud: Cloud
    picture: Picture | None = None

    @property
    def centre(self) -> Array:
        return self.height_map.centre


def measured(cloud: Cloud, base: float = 0.0) -> Thing:
    height_map = HeightMap.of(cloud.points, base)
    return Thing(0, height_map, describe(height_map, cloud.colours), cloud)


def grown(thing: Thing, cloud: Cloud) -> Thing:
    """Measured by a fuller view. What that hides, as the hand may, stays as it was known."""
    height_map = HeightMap.of(np.vstack([thing.height_map.columns, cloud.points]), thing.height_map.base)
    return Thing(thing.id, height_map, describe(height_map, cloud.colours), cloud, thing.picture)


def _floor(support: HeightMap, outline: HeightMap, lowest: float) -> float:
    """The height at which `support` would bear the outline, or 0 if it is not under it."""
    if support.outside(outline.centre[None], support.pose[None])[0, 0] > 0.01:
        return 0.0
    beneath = np.linalg.norm(support.columns[:, :2] - outline.centre[:2], axis=1) < max(0.4 * outline.radius, 0.008)
    heights = [float(np.median(support.columns[beneath, 2]))] if beneath.any() else []
    heights += [support.top] * int(support.top < lowest + 0.012)  # its top may be hidden under the load
    return max((height for height in heights if height < outline.top - _LEVEL), default=0.0)


def stacked(clouds: list[Cloud], standing: list[Thing]) -> Iterator[Thing]:
    """Measure each cloud from whatever it stands on. A bowl is lower than its content, and so comes first."""
    supports = [thing.height_map for thing in standing]
    for cloud in sorted(clouds, key=lambda cloud: float(cloud.points[:, 2].min())):
        outline = HeightMap.of(cloud.points, 0.0)
        base = max((_floor(support, outline, cloud.points[:, 2].min()) for support in supports), default=0.0)
        if outline.top - base > 0.006 and outline.rectangle[2][1] > 0.008:
            thing = measured(cloud, base)
            supports.append(thing.height_map)
            yield thing


def _same_body(whole: Thing, part: Thing) -> bool:
    one, other = whole.height_map, part.height_map
    level = abs(one.top - other.top) < _LEVEL
    sliver = other.rectangle[2][1] < _SLIVER and other.radius < 0.7 * one.radius  # what shows behind the load
    inside = one.outside(other.centre[None], one.pose[None])[0, 0] < (0.04 if sliver else _LEVEL)
    return bool(level and inside and colour_gap(whole.features[COLOUR], part.features[COLOUR]) < SAME_COLOUR)


def joined(things: list[Thing]) -> list[Thing]:
    """A load cuts the top of its support into patches, and uncovers one more when it goes. They are all one thing."""
    wholes: list[Thing] = []
    for part in sorted(things, key=lambda thing: -thing.height_map.radius):
        index = next((index for index, whole in enumerate(wholes) if _same_body(whole, part)), None)
        if index is None:
            wholes.append(part)
        else:
            whole = wholes[index]
            known = whole if whole.id else part
            picture = known.picture or whole.picture
            wholes[index] = replace(grown(whole, whole.cloud + part.cloud), id=known.id, picture=picture)
    return wholes


def with_lid(thing: Thing, others: list[Thing]) -> Thing:
    """What bears a load at its very top is taken to be flat and symmetric where the load hides it."""
    height_map = thing.height_map
    if not any(
        height_map.bears(other.height_map) and abs(other.height_map.base - height_map.top) < _LEVEL for other in others
    ):
        return thing
    grid = (
        np.mgrid[-height_map.radius : height_map.radius : 0.003, -height_map.radius : height_map.radius : 0.003]
        .reshape(2, -1)
        .T
    )
    lid = np.column_stack([grid + height_map.centre[:2], np.full(len(grid), height_map.top)])
    lid = lid[height_map.outside(lid, height_map.pose + np.outer([0, 1], [0, 0, 0, np.pi])).min(0) < -0.003]
    filled = HeightMap.of(np.vstack([thing.cloud.points, lid]), height_map.base)
    return replace(thing, height_map=filled, features=describe(filled, thing.cloud.colours))

"""A thing, and how a cloud of points becomes one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hardware.body.height_map import HeightMap
from hardware.runtime.arrays import Array
from perception.vision.features import COLOUR, SAME_COLOUR, colour_gap, describe
from perception.vision.picture import Picture
from perception.vision.segmentation.clusters import Cloud

_LEVEL = 0.005  # metres; heights that differ by less are the same
_SLIVER = 0.025  # metres; a narrower patch may be a strip of a larger thing
_SUPPORT_MARGIN = 0.01  # metres by which a thing's centre may lie outside its support
_TOP_MARGIN = 0.012  # metres by which a support's top may be above the lowest point of its load
_LEAST_HEIGHT = 0.006  # metres
_LEAST_WIDTH = 0.008  # metres
_SLIVER_MARGIN = 0.04  # metres by which a sliver may lie outside the thing that it belongs to
_LID_SPACING = 0.003  # metres between the points that fill a hidden top
_LID_INSET = 0.003  # metres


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
    """The thing, measured again from a fuller view. Parts that the new view hides keep their earlier heights."""
    height_map = HeightMap.of(np.vstack([thing.height_map.columns, cloud.points]), thing.height_map.base)
    return Thing(thing.id, height_map, describe(height_map, cloud.colours), cloud, thing.picture)


def _floor(support: HeightMap, outline: HeightMap, lowest: float) -> float:
    """The height at which `support` would bear the outline, or 0 if it is not under it."""
    if support.outside(outline.centre[None], support.pose[None])[0, 0] > _SUPPORT_MARGIN:
        return 0.0
    beneath = np.linalg.norm(support.columns[:, :2] - outline.centre[:2], axis=1) < max(0.4 * outline.radius, 0.008)
    heights = [float(np.median(support.columns[beneath, 2]))] if beneath.any() else []
    heights += [support.top] * int(support.top < lowest + _TOP_MARGIN)  # its top may be hidden under the load
    return max((height for height in heights if height < outline.top - _LEVEL), default=0.0)


def stacked(clouds: list[Cloud], standing: list[Thing]) -> Iterator[Thing]:
    """Measure each cloud from whatever it stands on. A bowl is lower than its content, and so comes first."""
    supports = [thing.height_map for thing in standing]
    for cloud in sorted(clouds, key=lambda cloud: float(cloud.points[:, 2].min())):
        outline = HeightMap.of(cloud.points, 0.0)
        base = max((_floor(support, outline, cloud.points[:, 2].min()) for support in supports), default=0.0)
        if outline.top - base > _LEAST_HEIGHT and outline.rectangle[2][1] > _LEAST_WIDTH:
            thing = measured(cloud, base)
            supports.append(thing.height_map)
            yield thing


def _same_body(whole: Thing, part: Thing) -> bool:
    one = whole.height_map
    other = part.height_map
    level = abs(one.top - other.top) < _LEVEL
    sliver = other.rectangle[2][1] < _SLIVER and other.radius < 0.7 * one.radius  # what shows behind the load
    inside = one.outside(other.centre[None], one.pose[None])[0, 0] < (_SLIVER_MARGIN if sliver else _LEVEL)
    return bool(level and inside and colour_gap(whole.features[COLOUR], part.features[COLOUR]) < SAME_COLOUR)


def joined(things: list[Thing]) -> list[Thing]:
    """Merges patches that are one thing.

    A thing on top of another splits the lower one's top into patches, and uncovers one more when it is taken off.
    """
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
    """Fills in the part of a thing's top that another thing hides, assuming that the top is flat and symmetric."""
    height_map = thing.height_map
    if not any(
        height_map.bears(other.height_map) and abs(other.height_map.base - height_map.top) < _LEVEL for other in others
    ):
        return thing
    radius = height_map.radius
    grid = np.mgrid[-radius:radius:_LID_SPACING, -radius:radius:_LID_SPACING].reshape(2, -1).T
    lid = np.column_stack([grid + height_map.centre[:2], np.full(len(grid), height_map.top)])
    lid = lid[height_map.outside(lid, height_map.pose + np.outer([0, 1], [0, 0, 0, np.pi])).min(0) < -_LID_INSET]
    filled = HeightMap.of(np.vstack([thing.cloud.points, lid]), height_map.base)
    return replace(thing, height_map=filled, features=describe(filled, thing.cloud.colours))

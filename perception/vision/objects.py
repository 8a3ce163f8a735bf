"""A thing, and how a cloud of points becomes one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hardware.body.height_map import Relief
from hardware.runtime.arrays import Array
from perception.vision.features import COLOUR, describe, lab
from perception.vision.picture import Picture
from perception.vision.segmentation.clusters import FEWEST_POINTS, Cloud, clusters

SAME_COLOUR = 22.0
_LEVEL, _SLIVER = 0.005, 0.025


@dataclass(frozen=True, eq=False)
class Thing:
    """`picture` stays the same object for as long as it shows this thing well."""

    id: int
    relief: Relief
    features: Array
    cloud: Cloud
    picture: Picture | None = None

    @property
    def centre(self) -> Array:
        return self.relief.centre


def colour_gap(one: Array, other: Array) -> Array:
    """Shading scales L* + 16, a* and b* alike, so their ratios count for far more than the lightness does."""
    both = np.stack(np.broadcast_arrays(one, other))
    lightness = both[..., :1] + 16
    first, second = np.concatenate([35 * np.log(lightness), 70 * both[..., 1:] / lightness], -1)
    return np.linalg.norm(first - second, axis=-1)


def colour_of(colours: Array) -> Array:
    return lab(np.median(colours, axis=0))


def measured(cloud: Cloud, base: float = 0.0) -> Thing:
    relief = Relief.of(cloud.points, base)
    return Thing(0, relief, describe(relief, cloud.colours), cloud)


def grown(thing: Thing, cloud: Cloud) -> Thing:
    """Measured by a fuller view. What that hides, as the hand may, stays as it was known."""
    relief = Relief.of(np.vstack([thing.relief.columns, cloud.points]), thing.relief.base)
    return Thing(thing.id, relief, describe(relief, cloud.colours), cloud, thing.picture)


def apart(cluster: Cloud, pieces: Array) -> list[Cloud]:
    """Pieces of one colour stay together, since a duck's neck creases just as a stack does."""
    colours, groups, own = list[Array](), np.full(len(cluster), -1), lab(cluster.colours)
    # A flat top is a piece too, since noise can hide the crease between two boxes.
    levels = np.round(cluster.points[:, 2] / (2 * _LEVEL)).clip(0).astype(int)
    flat = np.bincount(levels)[levels] > max(0.15 * len(cluster), 4 * FEWEST_POINTS)
    pieces = np.where(flat, pieces.max() + 1 + levels, pieces)
    for piece in (np.flatnonzero(np.bincount(pieces)[1:] >= 2 * FEWEST_POINTS) + 1)[::-1]:
        members = pieces == piece
        colour = colour_of(cluster.colours[members])
        if (colour_gap(own[members], colour) < SAME_COLOUR).mean() < 0.7:
            continue  # it spans two things, and their mean is the colour of neither
        group = next(
            (index for index, known in enumerate(colours) if colour_gap(known, colour) < SAME_COLOUR), len(colours)
        )
        colours += [colour] * (group == len(colours))
        groups[members] = group
    if len(colours) < 2:
        return [cluster]
    # Colour draws a sharper border than depth does.
    gaps = np.array([colour_gap(own, colour) for colour in colours])
    nearest, parts = np.where(gaps.min(0) < SAME_COLOUR, gaps.argmin(0), groups), list[Cloud]()
    for group in range(len(colours)):
        # A few stray points of its load would make a support as tall as that.
        sure = cluster.points[np.isin(groups, (group, -1)) & (gaps[group] < SAME_COLOUR), 2]
        top = np.quantile(sure, 0.98) + _LEVEL if len(sure) else 0
        parts += clusters(cluster[(nearest == group) & (cluster.points[:, 2] < top)])
    return parts


def _floor(support: Relief, outline: Relief, lowest: float) -> float:
    """The height at which `support` would bear the outline, or 0 if it is not under it."""
    if support.outside(outline.centre[None], support.pose[None])[0, 0] > 0.01:
        return 0.0
    beneath = np.linalg.norm(support.columns[:, :2] - outline.centre[:2], axis=1) < max(0.4 * outline.radius, 0.008)
    heights = [float(np.median(support.columns[beneath, 2]))] if beneath.any() else []
    heights += [support.top] * int(support.top < lowest + 0.012)  # its top may be hidden under the load
    return max((height for height in heights if height < outline.top - _LEVEL), default=0.0)


def stacked(clouds: list[Cloud], standing: list[Thing]) -> Iterator[Thing]:
    """Measure each cloud from whatever it stands on. A bowl is lower than its content, and so comes first."""
    supports = [thing.relief for thing in standing]
    for cloud in sorted(clouds, key=lambda cloud: float(cloud.points[:, 2].min())):
        outline = Relief.of(cloud.points, 0.0)
        base = max((_floor(support, outline, cloud.points[:, 2].min()) for support in supports), default=0.0)
        if outline.top - base > 0.006 and outline.rectangle[2][1] > 0.008:
            thing = measured(cloud, base)
            supports.append(thing.relief)
            yield thing


def _same_body(whole: Thing, part: Thing) -> bool:
    one, other = whole.relief, part.relief
    level = abs(one.top - other.top) < _LEVEL
    sliver = other.rectangle[2][1] < _SLIVER and other.radius < 0.7 * one.radius  # what shows behind the load
    inside = one.outside(other.centre[None], one.pose[None])[0, 0] < (0.04 if sliver else _LEVEL)
    return bool(level and inside and colour_gap(whole.features[COLOUR], part.features[COLOUR]) < SAME_COLOUR)


def joined(things: list[Thing]) -> list[Thing]:
    """A load cuts the top of its support into patches, and uncovers one more when it goes. They are all one thing."""
    wholes: list[Thing] = []
    for part in sorted(things, key=lambda thing: -thing.relief.radius):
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
    relief = thing.relief
    if not any(relief.bears(other.relief) and abs(other.relief.base - relief.top) < _LEVEL for other in others):
        return thing
    grid = np.mgrid[-relief.radius : relief.radius : 0.003, -relief.radius : relief.radius : 0.003].reshape(2, -1).T
    lid = np.column_stack([grid + relief.centre[:2], np.full(len(grid), relief.top)])
    lid = lid[relief.outside(lid, relief.pose + np.outer([0, 1], [0, 0, 0, np.pi])).min(0) < -0.003]
    filled = Relief.of(np.vstack([thing.cloud.points, lid]), relief.base)
    return replace(thing, relief=filled, features=describe(filled, thing.cloud.colours))

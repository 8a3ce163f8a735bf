"""A thing, and how a cloud of points becomes one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hardware.arrays import Array
from hardware.relief import Relief, columns_of
from perception.appearance import COLOUR, describe, lab
from perception.segmentation import FEWEST_POINTS, Cloud, clusters

SAME_COLOUR = 22.0
_LEVEL = 0.005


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


def _same_body(whole: Thing, part: Thing) -> bool:
    one, other = whole.relief, part.relief
    level = max(abs(one.top - other.top), abs(one.base - other.base)) < _LEVEL
    inside = one.outside(other.centre[None], one.pose[None])[0, 0] < _LEVEL
    return bool(level and inside and colour_gap(whole.features[COLOUR], part.features[COLOUR]) < SAME_COLOUR)


def joined(things: list[Thing]) -> list[Thing]:
    """A load cuts the top of its support into patches, and uncovers one more when it goes. They are all one thing."""
    wholes: list[Thing] = []
    for part in sorted(things, key=lambda thing: -thing.relief.radius):
        index = next((index for index, whole in enumerate(wholes) if _same_body(whole, part)), None)
        if index is None:
            wholes.append(part)
        else:
            one, other = wholes[index].cloud, part.cloud
            both = Cloud(np.vstack([one.points, other.points]), np.vstack([one.colours, other.colours]))
            wholes[index] = replace(measured(both, part.relief.base), id=wholes[index].id or part.id)
    return wholes


def with_lid(thing: Thing, others: list[Thing]) -> Thing:
    """What bears a load at its very top is taken to be flat under it, where the camera cannot see."""
    relief = thing.relief
    if not any(relief.bears(other.relief) and abs(other.relief.base - relief.top) < _LEVEL for other in others):
        return thing
    grid = np.mgrid[-relief.radius : relief.radius : 0.003, -relief.radius : relief.radius : 0.003].reshape(2, -1).T
    lid = np.column_stack([grid + relief.centre[:2], np.full(len(grid), relief.top)])
    lid = lid[relief.outside(lid, relief.pose[None])[0] < -0.003]
    filled = Relief.of(np.vstack([thing.cloud.points, lid]), relief.base)
    return replace(thing, relief=filled, features=describe(filled, thing.cloud.colours))

"""Things with identities that last from one look to the next, also while they are stacked or hidden."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from hardware.arrays import Array
from hardware.camera import Frame
from hardware.relief import Relief
from hardware.settings import Table
from perception.appearance import COLOUR, lab
from perception.likeness import pictured, surely_same
from perception.segmentation import FEWEST_POINTS, HANGING, Cloud, above_table, clusters, within
from perception.things import SAME_COLOUR, Thing, apart, colour_gap, colour_of, grown, joined, stacked, with_lid

_SAME_DEPTH, _SAME_SURFACE = 0.008, 0.006
_LIFTED = 0.006
_SAME_PRINT = 0.7  # the share of a surface that keeps its colour, or else it is another thing of the same shape


def _still_there(thing: Thing, frame: Frame, body: Array) -> bool:
    """Look up the thing's old points in the new picture. Each is seen again, hidden, or seen through."""
    points = thing.cloud.points
    pixels, expected = frame.lens.project(points)
    if not ((pixels >= 0) & (pixels < [frame.lens.width, frame.lens.height])).all():
        return False
    depth, colours = frame.depth[pixels[:, 1], pixels[:, 0]], frame.colour[pixels[:, 1], pixels[:, 0]]
    seen = np.abs(depth - expected) < _SAME_DEPTH
    if (depth > expected + _SAME_DEPTH).mean() > 0.06:
        return False
    alike = seen & (colour_gap(lab(thing.cloud.colours), lab(colours)) < SAME_COLOUR)
    if alike.mean() > 0.1:
        return bool(alike.sum() > _SAME_PRINT * seen.sum())
    in_front = frame.lens.eye + (points - frame.lens.eye) * (depth / expected)[:, None]
    return bool(within(in_front, body, 0.01).mean() > 0.5)


class Tracker:
    def __init__(self, table: Table) -> None:
        self._table, self._ids = table, count(1)
        self._things: list[Thing] = []
        self._carried: int | None = None

    def clear(self) -> None:
        self._things = []

    def update(self, frames: Sequence[Frame], body: Array, held: tuple[int, Relief] | None = None) -> tuple[Thing, ...]:
        """Slow. `body` covers the robot. `held` is the thing in the hand, whose place is known without looking."""
        clouds = [above_table(frame, self._table, body) for frame in frames]
        in_hand = [replace(thing, relief=held[1]) for thing in self._things if held and thing.id == held[0]]
        for thing in in_hand:
            body = np.vstack([body, thing.relief.spheres(thing.relief.pose[None])])
            clouds = [cloud[~_inside(cloud.points, thing.relief)] for cloud in clouds]
        others = [thing for thing in self._things if not held or thing.id != held[0]]
        # What was carried is measured anew, even if it is back where its points were seen.
        standing = [
            t for t in others if t.id != self._carried and any(_still_there(t, frame, body) for frame in frames)
        ]
        released, self._carried = self._carried, held[0] if held else None
        missing = [thing for thing in others if thing not in standing]

        kept, fresh = {thing.id: thing for thing in standing}, list[Cloud]()
        for cluster in (cluster for cloud in clouds for cluster in clusters(cloud)):
            if not len(body) and cluster.points[:, 2].min() > HANGING:
                continue
            hosts, rest = _explained(cluster, standing)
            if len(hosts) == 1 and _is_more_of(hosts[0], rest, missing):
                if len(cluster) > 1.08 * len(hosts[0].cloud):
                    kept[hosts[0].id] = grown(hosts[0], cluster)
            else:
                fresh += [piece for part in (clusters(rest) if hosts else [cluster]) for piece in apart(part)]
        seen = joined([*kept.values(), *stacked(fresh, list(kept.values()))])
        found = self._identify([with_lid(thing, seen) for thing in seen if not thing.id], missing, released)
        things = [*(thing for thing in seen if thing.id), *found, *in_hand]
        self._things = sorted(map(pictured, things), key=lambda thing: thing.id)
        return tuple(self._things)

    def _identify(self, found: list[Thing], missing: list[Thing], released: int | None) -> list[Thing]:
        """Pair what has appeared with what has gone, by looks first and by distance second."""
        costs = np.array([[_unlikeness(new, old) for old in missing] for new in found]).reshape(
            len(found), len(missing)
        )
        pairs = {
            new: old for new, old in zip(*linear_sum_assignment(costs.clip(max=2)), strict=True) if costs[new, old] < 2
        }
        named = []
        for index, new in enumerate(found):
            old = missing[pairs[index]] if index in pairs else None
            if old and (_is_set_down(new, old, released) or surely_same(new, old)):
                new = replace(new, picture=old.picture)
            if old and new.relief.height > old.relief.height + _LIFTED:
                new = replace(new, relief=Relief(new.relief.columns, new.relief.top - old.relief.height))
            # Part of a thing on or in another is cut off, so its earlier looks are the better ones.
            features = old.features if old and new.relief.base > 0 else new.features
            named.append(replace(new, id=old.id if old else next(self._ids), features=features))
        return named


def _is_set_down(new: Thing, old: Thing, released: int | None) -> bool:
    """Whether it is where the hand last held the old one."""
    return old.id == released and bool(np.linalg.norm((new.centre - old.centre)[:2]) < old.relief.radius)


def _inside(points: Array, relief: Relief) -> Array:
    beside = np.linalg.norm(points[:, :2] - relief.centre[:2], axis=1) < relief.radius + 0.015
    return beside & (np.abs(points[:, 2] - relief.centre[2]) < relief.height / 2 + 0.012)


def _explained(cluster: Cloud, standing: list[Thing]) -> tuple[list[Thing], Cloud]:
    """The known things that have points in the cluster, and the points that are none of theirs."""
    hosts, rest = [], np.ones(len(cluster), bool)
    middle, reach = cluster.points[:, :2].mean(0), np.ptp(cluster.points[:, :2], axis=0).max()
    for thing in standing:
        if np.linalg.norm(thing.centre[:2] - middle) < reach + thing.relief.radius:
            theirs = KDTree(thing.cloud.points).query(cluster.points, distance_upper_bound=_SAME_SURFACE)[0] < np.inf
            if theirs.sum() >= FEWEST_POINTS // 2:
                hosts.append(thing)
                rest &= ~theirs
    return hosts, cluster[rest]


def _is_more_of(host: Thing, rest: Cloud, missing: list[Thing]) -> bool:
    """Whether unexplained points are a part of the host that was hidden, rather than something put on or by it."""
    if len(rest) < FEWEST_POINTS:
        return True
    # The points may be both: the top that a load has uncovered, and that load, now set down beside it.
    colours = lab(rest.colours)
    found = any((colour_gap(thing.features[COLOUR], colours) < SAME_COLOUR).mean() > 0.25 for thing in missing)
    return not found and bool(colour_gap(host.features[COLOUR], colour_of(rest.colours)) < SAME_COLOUR)


def _unlikeness(new: Thing, old: Thing) -> float:
    colour = colour_gap(new.features[COLOUR], old.features[COLOUR]) / SAME_COLOUR
    extents = [(thing.relief.rectangle[2][0], np.ptp(thing.cloud.points[:, 2]) + 0.005) for thing in (new, old)]
    size = np.abs(np.log(np.divide(extents[0], extents[1]))) @ [2, 1.5]
    return float(colour**2 + size + 0.3 * np.linalg.norm(new.centre - old.centre))

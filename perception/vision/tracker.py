"""Tracks things from one look to the next, so that each keeps its id even while stacked or hidden."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from hardware.body.height_map import HeightMap
from hardware.body.settings import Table
from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array
from perception.vision.change_detection import news, still_there
from perception.vision.features import COLOUR, SAME_COLOUR, colour_gap
from perception.vision.objects import Thing, joined, measured, stacked, with_lid
from perception.vision.reidentification import pictured, surely_same
from perception.vision.segmentation.clusters import HANGING, Cloud, above_table, clusters
from perception.vision.segmentation.depth_holes import unseen_things
from perception.vision.segmentation.objects_in_clusters import divided
from perception.vision.segmentation.tabletop import Tabletop

_LIFTED = 0.006  # metres; a known thing that seems this much taller is off the table
_MOST_COST = 2  # of pairing a new thing with a missing one
_HELD_SIDE_MARGIN = 0.015  # metres around the held thing
_HELD_HEIGHT_MARGIN = 0.012  # metres
_COST_PER_METRE = 0.3  # that a thing has moved


class Tracker:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._ids = count(1)
        self._things: list[Thing] = []
        self._carried: int | None = None

    def clear(self) -> None:
        self._things = []

    def update(
        self, frames: Sequence[Frame], body: Array, held: tuple[int, HeightMap] | None = None
    ) -> tuple[Thing, ...]:
        """Slow. `body` covers the robot. `held` is the thing in the hand, whose place is known without looking."""
        tops = [Tabletop.of(frame, self._table) for frame in frames]
        clouds = [above_table(top, body) for top in tops]
        in_hand = [replace(thing, height_map=held[1]) for thing in self._things if held and thing.id == held[0]]
        for thing in in_hand:
            body = np.vstack([body, thing.height_map.spheres(thing.height_map.pose[None])])
            clouds = [cloud[~_inside(cloud.points, thing.height_map)] for cloud in clouds]
        others = [thing for thing in self._things if not held or thing.id != held[0]]
        # What was carried is measured anew, even if it is back where its points were seen.
        standing = [t for t in others if t.id != self._carried and any(still_there(t, frame, body) for frame in frames)]
        released = self._carried
        self._carried = held[0] if held else None
        missing = [thing for thing in others if thing not in standing]

        kept = {thing.id: thing for thing in standing}
        fresh = list[Cloud]()
        for top, cloud in zip(tops, clouds, strict=True):
            found = [cluster for cluster in clusters(cloud) if len(body) or cluster.points[:, 2].min() <= HANGING]
            fresh += divided([rest for cluster in found for rest in news(cluster, top, kept, missing)], top)
        seen = joined([*kept.values(), *stacked(fresh, list(kept.values()))])
        unseen = [measured(cloud) for top in tops for cloud in unseen_things(top)]
        appeared = [with_lid(thing, seen) for thing in seen if not thing.id]
        named = self._identify(appeared + unseen, missing, released)
        things = [*(thing for thing in seen if thing.id), *named, *in_hand]
        self._things = sorted(map(pictured, things), key=lambda thing: thing.id)
        return tuple(self._things)

    def _identify(self, found: list[Thing], missing: list[Thing], released: int | None) -> list[Thing]:
        """Pairs new things with missing ones, mainly by appearance and then by distance."""
        costs = np.array([[_match_cost(new, old) for old in missing] for new in found]).reshape(
            len(found), len(missing)
        )
        pairs = {
            new: old
            for new, old in zip(*linear_sum_assignment(costs.clip(max=_MOST_COST)), strict=True)
            if costs[new, old] < _MOST_COST
        }
        named = []
        for index, new in enumerate(found):
            old = missing[pairs[index]] if index in pairs else None
            if old and (_is_set_down(new, old, released) or surely_same(new, old)):
                new = replace(new, picture=old.picture)
            if old and new.height_map.height > old.height_map.height + _LIFTED:
                new = replace(
                    new, height_map=HeightMap(new.height_map.columns, new.height_map.top - old.height_map.height)
                )
            # A thing on or in another is partly hidden, so its earlier features are more reliable.
            features = old.features if old and new.height_map.base > 0 else new.features
            named.append(replace(new, id=old.id if old else next(self._ids), features=features))
        return named


def _is_set_down(new: Thing, old: Thing, released: int | None) -> bool:
    """Whether it is where the hand last held the old one."""
    return old.id == released and bool(np.linalg.norm((new.centre - old.centre)[:2]) < old.height_map.radius)


def _inside(points: Array, height_map: HeightMap) -> Array:
    beside = np.linalg.norm(points[:, :2] - height_map.centre[:2], axis=1) < height_map.radius + _HELD_SIDE_MARGIN
    return beside & (np.abs(points[:, 2] - height_map.centre[2]) < height_map.height / 2 + _HELD_HEIGHT_MARGIN)


def _match_cost(new: Thing, old: Thing) -> float:
    colour = colour_gap(new.features[COLOUR], old.features[COLOUR]) / SAME_COLOUR
    extents = [(thing.height_map.rectangle[2][0], np.ptp(thing.cloud.points[:, 2]) + 0.005) for thing in (new, old)]
    size = np.abs(np.log(np.divide(extents[0], extents[1]))) @ [2, 1.5]
    return float(colour**2 + size + _COST_PER_METRE * np.linalg.norm(new.centre - old.centre))

"""Compares a new picture with the known things, to find which are still there and which points are new."""

import numpy as np
from scipy.spatial import KDTree

from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array
from perception.vision.features import COLOUR, SAME_COLOUR, colour_gap, colour_of, lab
from perception.vision.objects import Thing, grown
from perception.vision.segmentation.clusters import FEWEST_POINTS, Cloud, clusters, within
from perception.vision.segmentation.objects_in_clusters import divided, is_plain
from perception.vision.segmentation.tabletop import Tabletop

_SAME_DEPTH = 0.008  # metres
_SAME_SURFACE = 0.006  # metres
_REMEASURE_GROWTH = 1.08  # a thing is measured again when this many times its known points show
_SAME_PRINT = 0.7  # the share of a surface that keeps its colour, or else it is another thing of the same shape
_MOST_SEEN_THROUGH = 0.06  # a thing has gone if the camera sees past this share of its points
_LEAST_SEEN_AGAIN = 0.1  # the share of its points needed to judge it by colour
_BODY_MARGIN = 0.01  # metres around the robot
_HIDDEN_BY_ROBOT = 0.5  # a thing is assumed to be there if the robot hides this share of it
_MISSING_COLOUR_SHARE = 0.25  # of new points, with the colour of a missing thing


def still_there(thing: Thing, frame: Frame, body: Array) -> bool:
    """Look up the thing's old points in the new picture. Each is seen again, hidden, or seen through."""
    points = thing.cloud.points
    pixels, expected = frame.lens.project(points)
    if not ((pixels >= 0) & (pixels < [frame.lens.width, frame.lens.height])).all():
        return False
    depth = frame.depth[pixels[:, 1], pixels[:, 0]]
    colours = frame.colour[pixels[:, 1], pixels[:, 0]]
    seen = np.abs(depth - expected) < _SAME_DEPTH
    if (depth > expected + _SAME_DEPTH).mean() > _MOST_SEEN_THROUGH:
        return False
    alike = seen & (colour_gap(lab(thing.cloud.colours), lab(colours)) < SAME_COLOUR)
    if alike.mean() > _LEAST_SEEN_AGAIN:
        return bool(alike.sum() > _SAME_PRINT * seen.sum())
    in_front = frame.lens.eye + (points - frame.lens.eye) * (depth / expected)[:, None]
    return bool(within(in_front, body, _BODY_MARGIN).mean() > _HIDDEN_BY_ROBOT)


def _explained(cluster: Cloud, standing: list[Thing]) -> tuple[list[Thing], Cloud]:
    """The known things that have points in the cluster, and the points that are none of theirs."""
    hosts = []
    rest = np.ones(len(cluster), bool)
    middle = cluster.points[:, :2].mean(0)
    reach = np.ptp(cluster.points[:, :2], axis=0).max()
    for thing in standing:
        if np.linalg.norm(thing.centre[:2] - middle) < reach + thing.height_map.radius:
            theirs = KDTree(thing.cloud.points).query(cluster.points, distance_upper_bound=_SAME_SURFACE)[0] < np.inf
            if theirs.sum() >= FEWEST_POINTS // 2:
                hosts.append(thing)
                rest &= ~theirs
    return hosts, cluster[rest]


def news(cluster: Cloud, top: Tabletop, kept: dict[int, Thing], missing: list[Thing]) -> list[Cloud]:
    """The points of the cluster that belong to no thing in `kept`.

    A known thing of which more now shows is measured again, and replaced in `kept`.
    """
    hosts, rest = _explained(cluster, list(kept.values()))
    if not hosts:
        return [cluster]
    if len(rest) < FEWEST_POINTS or is_plain(cluster):
        views = [(cluster, hosts, rest, _is_more_of(hosts[0], rest, missing))]
    else:
        # What was hidden of a printed thing may have any colour, so its shape must tell.
        explained = ((part, *_explained(part, hosts)) for part in divided([cluster], top))
        views = [(part, owners, rest, not _was_missing(rest, missing)) for part, owners, rest in explained]
    found = list[Cloud]()
    for view, owners, rest, is_more in views:
        if len(owners) != 1 or not is_more:
            found += clusters(rest)
        elif len(view) > _REMEASURE_GROWTH * len(owners[0].cloud):
            kept[owners[0].id] = grown(owners[0], view)
    return found


def _was_missing(rest: Cloud, missing: list[Thing]) -> bool:
    """Whether enough of the points have the colour of a missing thing.

    They may mix that thing, now set down, with the surface that it had covered.
    """
    if len(rest) < FEWEST_POINTS:
        return False
    colours = lab(rest.colours)
    return any(
        (colour_gap(thing.features[COLOUR], colours) < SAME_COLOUR).mean() > _MISSING_COLOUR_SHARE for thing in missing
    )


def _is_more_of(host: Thing, rest: Cloud, missing: list[Thing]) -> bool:
    """Whether unexplained points are a part of the host that was hidden, rather than something put on or by it."""
    if len(rest) < FEWEST_POINTS:
        return True
    alike = colour_gap(host.features[COLOUR], colour_of(rest.colours)) < SAME_COLOUR
    return bool(alike) and not _was_missing(rest, missing)

"""Divides clusters of points into things."""

from collections.abc import Iterable
from functools import reduce
from operator import add

import numpy as np
from scipy.spatial import KDTree

from hardware.runtime.arrays import Array
from perception.vision.features import SAME_COLOUR, colour_gap, colour_of, lab
from perception.vision.segmentation.clusters import FEWEST_POINTS, Cloud
from perception.vision.segmentation.paints import apart
from perception.vision.segmentation.part_joining import assembled
from perception.vision.segmentation.parts import Part
from perception.vision.segmentation.surface_pieces import label
from perception.vision.segmentation.tabletop import Tabletop

_STRIDE = 3  # every third point is checked for colour
_SAMPLES = 120  # points compared to find a cluster's colours
_MOST_COLOURS = 5  # in a plain cluster
_SAME_CHROMATICITY = 0.006  # in the shares of red, green and blue, which shading leaves alone
_PLAIN = 0.95  # the share of a plain cluster that those colours cover
_LEAST_COLOUR_SHARE = 0.03  # of the points, for a colour to count
_AT_THE_EDGE = 0.02  # metres
_OVER_THE_TABLE = 0.3  # the share of a thing's points that must be over the table
_SPECK = 12  # the side of the smallest thing, in standard deviations of the depth
_WARP = 10  # how far a depth camera may bend the table, in the same unit
_TABLE_COLOUR = 16.0  # the colour_gap within which a low part is the table itself
_BOTTOM = 0.97  # of the picture's height: what reaches it stands on a part of the table that is out of view
_FLOATING = 0.04  # metres; a part that starts higher does not touch the table
_SCRAP = 0.0015  # square metres; a smaller floating part is noise


def is_plain(cloud: Cloud) -> bool:
    """Whether it has only a few even colours, with no print, grain or wear."""
    colours = cloud.colours[:: 1 + len(cloud) // _SAMPLES] + 1.0
    red, green, _ = colours.T / colours.sum(1)
    alike = (np.abs(red[:, None] - red) < _SAME_CHROMATICITY) & (np.abs(green[:, None] - green) < _SAME_CHROMATICITY)
    left = np.ones(len(colours), bool)
    for _ in range(_MOST_COLOURS):
        paint = alike[alike[:, left].sum(1).argmax()] & left
        if paint.mean() < _LEAST_COLOUR_SHARE:
            break
        left &= ~paint
    return bool(left.mean() < 1 - _PLAIN)


def _is_one_colour(cloud: Cloud) -> bool:
    shades = lab(cloud.colours[::_STRIDE])
    return bool(_STRIDE * (colour_gap(shades, np.median(shades, 0)) > 0.7 * SAME_COLOUR).sum() < FEWEST_POINTS)


def _completed(cluster: Cloud, pieces: Array) -> Array:
    """Gives each unlabelled point the label of the nearest labelled one."""
    known = np.flatnonzero(pieces)[::3]
    completed = pieces.copy()
    completed[pieces == 0] = pieces[known[KDTree(cluster.points[known]).query(cluster.points[pieces == 0])[1]]]
    return completed


def _part(cloud: Cloud, top: Tabletop, plain: bool) -> Part:
    lens = top.frame.lens
    return Part(cloud, float(np.square(lens.project(cloud.points)[1] / lens.focal).sum()), plain)


def _is_object(part: Part, top: Tabletop) -> bool:
    """Whether it is more than noise. In a room that is not calibrated, it must also stand on the table."""
    if len(part.cloud) < FEWEST_POINTS or part.area < (_SPECK * top.noise) ** 2:
        return False
    pixels, depths = top.frame.lens.project(part.points)
    if part.top < _WARP * top.noise * (depths.mean() / top.distance) ** 2:
        table = lab(top.colour_near(part.points.mean(0)))
        if colour_gap(colour_of(part.cloud.colours), table) < _TABLE_COLOUR:
            return False
    if not top.frame.extent:
        return True
    over = top.frame.extent.outside(part.points) < _AT_THE_EDGE
    foot_unseen = pixels[:, 1].max() > _BOTTOM * top.frame.lens.height
    return bool((over.mean() > _OVER_THE_TABLE or foot_unseen) and (part.bottom < _FLOATING or part.area > _SCRAP))


def _in_pieces(clusters: list[Cloud], top: Tabletop) -> Iterable[tuple[Cloud, Array]]:
    """They are labelled together, since a thing that is cut in two by another lies in two clusters."""
    if not clusters:
        return []
    labels = label(top.frame, np.concatenate([cluster.pixels for cluster in clusters]))
    return zip(clusters, np.split(labels, np.cumsum(list(map(len, clusters)))[:-1]), strict=True)


def divided(clusters: list[Cloud], top: Tabletop) -> list[Cloud]:
    """One cloud for each thing. Plain things are told apart by colour, and printed ones by shape."""
    evenly_coloured = [cluster for cluster in clusters if is_plain(cluster)]
    plain = [cluster for cluster in evenly_coloured if _is_one_colour(cluster)]
    parts = list[Cloud]()
    by_piece = dict[int, list[Cloud]]()
    for cluster, pieces in _in_pieces([cluster for cluster in clusters if cluster not in plain], top):
        if cluster in evenly_coloured:
            plain += apart(cluster, pieces)
        elif np.count_nonzero(pieces) < FEWEST_POINTS:
            parts.append(cluster)
        else:
            completed = _completed(cluster, pieces)
            for piece in np.unique(completed):
                by_piece.setdefault(piece, []).append(cluster[completed == piece])
    parts += [reduce(add, clouds) for clouds in by_piece.values()]
    wholes = assembled([_part(cloud, top, cloud in plain) for cloud in plain + parts])
    return [whole.cloud for whole in wholes if _is_object(whole, top)]

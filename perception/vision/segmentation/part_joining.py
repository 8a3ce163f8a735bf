"""Joins the parts of one thing, though a crease or a jump in depth runs between them."""

import numpy as np

from hardware.runtime.arrays import Array
from perception.vision.features import SAME_COLOUR, colour_gap, colour_of
from perception.vision.segmentation.parts import FARTHEST, RIM, TOUCHING, Part

_ON_RIM = 0.7  # the share of each part's rim that must lie on the common circle
_ROUND = 0.17  # of its radius: how far a rim strays from a circle
_WIDEST_VESSEL = 0.16  # metres of radius
_DISHED = 0.003  # metres by which a vessel's floor sinks in the middle
_FLUSH = 0.008  # metres between surfaces that line up
_FLAT = 0.025  # metres: the height of cutlery
_THIN = 0.03  # metres: the thickness of a handle
_LYING = 0.065  # metres: the height of a tool on its side
_OFF_TABLE = 0.012  # metres; anything higher is clear of the surface below
_CAP = 0.04  # metres: the height of a bottle's cap
_FRAGMENT = 0.0005  # square metres; a smaller part joins the printed part that it touches
_SMALL = 0.004  # square metres: the largest cap, knob or head
_MINOR = 0.35  # of the larger part's area
_TINY = 0.1  # of the larger part's area
_LONG = 5  # times its thickness
_END = 0.2  # of its length
_MOSTLY = 0.8  # a share of a part's points
_SAME_SHADE = 12.0  # in units of colour_gap
_SHARED_COLOURS = 0.7  # the share of a part's colours that the whole must also have


def _radii(points: Array, fitted: Array) -> Array:
    """How far the points (n, 2) are from the centre of the least-squares circle through those `fitted`."""
    centre = np.linalg.lstsq(np.column_stack([2 * fitted, np.ones(len(fitted))]), (fitted**2).sum(1))[0][:2]
    return np.linalg.norm(points - centre, axis=1)


def _one_rim(one: Part, other: Part, gap: float) -> bool:
    """The inside of a mug or bowl and its outside end in one circle, whatever their colours."""
    if abs(one.top - other.top) > 2 * RIM:
        return False
    rim = np.vstack([one.rim, other.rim]).astype(float)
    radii = _radii(rim, rim)
    radii = _radii(rim, rim[radii <= np.quantile(radii, _MOSTLY)])  # without a handle
    radius = np.median(radii)
    if gap > TOUCHING and min(np.ptp(part.rim, axis=0).max() for part in (one, other)) < radius:
        return False  # any two spots lie on a circle
    on_circle = np.split(np.abs(radii - radius) < _ROUND * radius, [len(one.rim)])
    return bool(radius < _WIDEST_VESSEL and min(share.mean() for share in on_circle) > _ON_RIM)


def _is_floor_of(vessel: Part, part: Part) -> bool:
    """Whether the part is the vessel's floor: inside it, and concave or level with the table.

    A thing placed in the vessel would be convex.
    """
    if part.top > vessel.top - RIM or (vessel.footprint.outside(part.points) < 0).mean() < _MOSTLY:
        return False
    radii = np.linalg.norm(part.points[:, :2] - part.box.mean(0)[:2], axis=1)
    middle = part.points[radii <= np.median(radii), 2].mean()
    return bool(part.top < _OFF_TABLE or (part.bottom < _FLAT and middle < part.points[:, 2].mean() - _DISHED))


def _is_lid_of(lid: Part, walls: Part) -> bool:
    """Whether `lid` is the flat top of `walls`. Seen at a slant, the two are separated by a jump in depth."""
    if lid.top - np.median(lid.points[:, 2]) > RIM or walls.top > lid.top:
        return False
    return bool((np.abs(lid.footprint.outside(walls.points)) < _FLUSH).mean() > _MOSTLY)


def _is_slim(part: Part) -> bool:
    return part.thickness < min(_THIN, part.length / _LONG)


def _is_shaft_of(shaft: Part, head: Part) -> bool:
    """A long thing that lies with only its end against another narrow one, as in a hammer, a spoon or a drill."""
    if max(shaft.top, head.top) > _LYING or not _is_slim(shaft):
        return False
    if head.thickness > _THIN + RIM:
        return False
    flat = shaft.points[:, :2] - shaft.points[:, :2].mean(0)
    along = flat @ np.linalg.eigh(flat.T @ flat)[1][:, 1]
    gaps = head.tree.query(shaft.points)[0]
    contact = (along[gaps < gaps.min() + _FLUSH] - along.min()) / max(np.ptp(along), 1e-6)
    return bool(contact.max() < _END or contact.min() > 1 - _END)


def _is_level_with(one: Part, other: Part) -> bool:
    """Whether both are flat, narrow and equally high, like the halves of scissors. A crease there is only noise."""
    flat = max(one.top, other.top, one.thickness, other.thickness) < _FLAT
    return flat and abs(one.top - other.top) < _DISHED


def _same_colours(whole: Part, part: Part) -> bool:
    alike = colour_gap(whole.shades[:, None], part.shades) < _SAME_SHADE
    return bool((alike.mean(0) > 0.1).mean() > _SHARED_COLOURS)


def _is_sliver_of(whole: Part, part: Part) -> bool:
    """A steep side or a rim, which shows only as a strip of the whole's colour over or under it."""
    if not _is_slim(part) or (whole.footprint.outside(part.points) < RIM).mean() < _MOSTLY:
        return False
    return bool(colour_gap(colour_of(whole.cloud.colours), colour_of(part.cloud.colours)) < SAME_COLOUR)


def _is_head_of(body: Part, part: Part) -> bool:
    """A toy animal's neck creases as a stack does, but its head is small and of its body's colour."""
    over = body.footprint.outside(part.points.mean(0)[None])[0] < 0 and part.bottom > body.bottom + _OFF_TABLE
    alike = colour_gap(colour_of(body.cloud.colours), colour_of(part.cloud.colours)) < _SAME_SHADE
    return bool(part.area < _SMALL and over and alike)


def _is_fitting_of(whole: Part, part: Part) -> bool:
    """Whether the part is a handle, cap or knob: it could not stand alone, or is small and has the whole's colours."""
    small = part.area < min(_SMALL, _MINOR * whole.area)
    if small and _same_colours(whole, part):
        return True
    if part.area < min(2 * _FRAGMENT, _TINY * whole.area) and abs(part.top - whole.top) < _FLUSH:
        return True
    if whole.bears(part):
        slender = np.ptp(whole.rim, axis=0).max() < 2 * _CAP < whole.top - whole.bottom
        return bool(small and slender and part.top - part.bottom < _CAP)
    if not _is_slim(part):
        return False
    upright = part.thickness < RIM and part.top - part.bottom > _CAP
    return upright or part.bottom > (_OFF_TABLE if small else _LYING)


def _belongs_to(whole: Part, part: Part, gap: float) -> bool:
    """`part` is the smaller, and `gap` is between them."""
    if _one_rim(whole, part, gap):
        return True
    if whole.plain or part.plain:
        return False
    if _is_floor_of(whole, part) or _is_floor_of(part, whole):
        return True
    handle = part.thickness < RIM and part.bottom > _FLAT and not whole.bears(part)  # its roots are often hidden
    if gap < 2 * TOUCHING and (handle or _is_sliver_of(whole, part)):
        return True
    if gap > TOUCHING:
        return False
    either_way = (
        rule(*pair) for rule in (_is_lid_of, _is_shaft_of, _is_head_of) for pair in ((whole, part), (part, whole))
    )
    return part.area < _FRAGMENT or _is_level_with(whole, part) or _is_fitting_of(whole, part) or any(either_way)


def assembled(parts: list[Part]) -> list[Part]:
    """From the smallest up, each part joins the nearest larger one that it belongs to."""
    waiting = sorted(parts, key=lambda part: part.area)
    wholes = []
    while waiting:
        part = waiting.pop(0)
        gaps = sorted((whole.gap(part), index) for index, whole in enumerate(waiting))
        index = next((index for gap, index in gaps if gap < FARTHEST and _belongs_to(waiting[index], part, gap)), None)
        if index is None:
            wholes.append(part)
        else:
            waiting[index] += part
            waiting.sort(key=lambda part: part.area)
    return wholes

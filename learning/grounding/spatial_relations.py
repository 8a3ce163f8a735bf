"""How well each thing fits a place, such as "second from my left" or "between the cups", among those that fit so far."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from hardware.runtime.arrays import Array, unit
from learning.language.noun_phrases import Phrase, SpatialRelation
from learning.world.situation import Situation

_ORDER_SCALE = 0.008  # metres between things, for one to be clearly further along
_SIDE_SCALE = 0.04  # metres from the middle, for a thing to be clearly on one side
_NEARER = 0.012  # metres by which a thing is clearly nearer than another
_TOUCHING = 0.012  # metres
_FAR = 0.25  # metres at which a thing stops being near
_LOOSE = 0.01  # the probability that a place is said of a thing that does not fit it
_DIRECTIONS = {"left": (0, 1), "right": (0, -1), "front": (-1, 0), "back": (1, 0)}  # as the robot sees them
_FLAT = {"top": (-1, 0), "over": (-1, 0), "bottom": (1, 0)}  # as on a page before the person
_NEAREST_REACH = 0.45  # metres at which a thing stops being "nearest"
_MISFIT_DISTANCE = 0.5  # metres added for an anchor that does not fit its phrase at all
_GAP_WEIGHT = 0.3  # of distance, in the cost of a relation such as "left of"
_DIRECTION_WEIGHT = 0.05  # metres of cost for a right angle off the wanted direction
_SIDE_REACH = 0.11  # the cost at which "left of" is as likely true as false
_SIDE_SOFTNESS = 0.01  # how gradually it turns false there

Fits = Callable[[Phrase], Array]


def heading(place: SpatialRelation, view: str) -> tuple[int, int] | None:
    kind = place.kind.removesuffix("most")
    if kind not in _DIRECTIONS:
        return _FLAT.get(kind)
    sign = -1 if (place.view or view) == "person" else 1
    return sign * _DIRECTIONS[kind][0], sign * _DIRECTIONS[kind][1]


def _ranked(degree: Array, among: Array, rank: int) -> Array:
    """The probability that just `rank` - 1 of the others are ahead."""
    ahead = among * (1 - np.eye(len(among))) * expit((degree - degree[:, None]) / _ORDER_SCALE)
    counts = np.eye(rank, 1) * np.ones(len(among))
    for chance in ahead.T:
        counts = counts * (1 - chance) + np.vstack([np.zeros(len(among)), counts[:-1]]) * chance
    return counts[-1]


def _least(costs: Array, among: Array) -> Array:
    """A soft minimum: 1 for the cheapest of the things in `among`, and less for costlier ones."""
    scores = -costs.clip(max=10) / _NEARER
    return np.exp((scores - (scores + np.log(among + 1e-30) * 10).max()).clip(max=0))


def _distances(anchor: Phrase, fits: Fits, situation: Situation) -> Array:
    """The distance from each thing to each possible anchor.

    An anchor that fits the phrase badly counts as further away.
    """
    return situation.gaps.clip(0) + (1 - fits(anchor).clip(max=1)) ** 2 * _MISFIT_DISTANCE


def _nearness(anchor: Phrase, fits: Fits, situation: Situation) -> Array:
    count = next((int(place.kind[1:]) for place in anchor.places if place.kind.startswith("x")), 1)
    return np.sort(_distances(anchor, fits, situation), axis=1)[:, :count].mean(1)


def _related(place: SpatialRelation, among: Array, view: str, fits: Fits, situation: Situation) -> Array:
    first = place.anchors[0]
    last = place.anchors[-1]
    flat = situation.centres[:, :2]
    offsets = flat[:, None] - flat
    directions = unit(offsets)
    if place.kind == "one":
        return fits(first)
    stacked = ((situation.rests_on.T if place.kind == "bottom" else situation.rests_on) * fits(first)).max(1)
    if place.kind in ("on", "in", "off", "atop") or (place.kind in ("over", "bottom", "from") and stacked.max() > 0.5):
        return stacked
    if direction := heading(place, view):
        costs = (
            _distances(first, fits, situation) * _GAP_WEIGHT + _DIRECTION_WEIGHT * (1 - directions @ direction)
        ).min(1)
        return _least(costs, among) * expit((_SIDE_REACH - costs) / _SIDE_SOFTNESS)
    costs = np.mean([_nearness(anchor, fits, situation) for anchor in place.anchors], axis=0)
    if place.kind in ("furthest", "from"):
        return _least(-costs, among)
    if place.kind == "between" and len(among) > 2:
        pairs = _distances(first, fits, situation)[:, :, None] + _distances(last, fits, situation)[:, None]
        costs = (costs + (pairs / 2 + _DIRECTION_WEIGHT * (1 + directions @ directions.mT)).min((1, 2))) / 2
    reach = {"touching": 3 * _TOUCHING, "nearest": _NEAREST_REACH}.get(place.kind, _FAR)
    return _least(costs, among) * expit((reach - costs) / (reach / 6))


def _alone(place: SpatialRelation, among: Array, view: str, rank: int, situation: Situation) -> Array:
    flat = situation.centres[:, :2]
    if direction := heading(place, view):
        degree = flat @ direction
        if place.kind.endswith("most") or rank:
            return _ranked(degree, among, max(rank, 1))
        side = expit((degree - (degree.min() + degree.max()) / 2) / _SIDE_SCALE * 2) * _least(-degree / 8, among)
        return side / max((side * among).max(), 0.3)
    if place.kind.startswith("middle"):
        middle = (np.average(flat, axis=0, weights=among + 1e-9) + flat.mean(0)) / 2
        return _least(np.linalg.norm(flat - middle, axis=1) / 2, among)
    if place.kind == "alone":
        return _least(-situation.gaps.min(1) / 2, among)
    return np.not_equal(situation.ids, situation.recent or -1) if place.kind == "other" else np.ones(len(among))


def located(fit: Array, places: Sequence[SpatialRelation], view: str, fits: Fits, situation: Situation) -> Array:
    """Superlatives come last, since they choose among what the other places leave."""
    rank = next((int(place.kind) for place in places if place.kind.isdigit()), 0)
    aimed = [place for place in places if not place.anchors and heading(place, view)]
    if rank and not aimed:
        aimed = [SpatialRelation("frontmost", "robot")]
    ranked = max(aimed, key=lambda place: place.kind.endswith("most")) if rank else None
    ordered = sorted(dict.fromkeys([*places, *aimed]), key=lambda place: (place == ranked, place.kind.endswith("most")))
    for place in ordered if len(fit) else ():
        among = fit / max(fit.max(), 1e-9)
        if place.anchors:
            true = _related(place, among, view, fits, situation)
        else:
            true = _alone(place, among, view, rank * (place == ranked), situation)
        fit = fit * np.maximum(1 - true if place.negated else true, _LOOSE).clip(max=1)
    return fit

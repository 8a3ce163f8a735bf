"""How well each thing fits a place, such as "second from my left" or "between the cups", among those that fit so far."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from hardware.runtime.arrays import Array, unit
from learning.language.noun_phrases import Phrase, SpatialRelation
from learning.world.situation import Situation

_KEEN, _VAGUE = 0.008, 0.04  # how far apart things must be for one to be clearly further, or clearly on one side
_NEARER, _TOUCHING, _FAR = 0.012, 0.012, 0.25
_LOOSE = 0.01  # that a place is said of a thing which does not fit it
_DIRECTIONS = {"left": (0, 1), "right": (0, -1), "front": (-1, 0), "back": (1, 0)}  # as the robot sees them
_FLAT = {"top": (-1, 0), "over": (-1, 0), "bottom": (1, 0)}  # as on a page before the person

Fits = Callable[[Phrase], Array]


def heading(place: SpatialRelation, view: str) -> tuple[int, int] | None:
    kind = place.kind.removesuffix("most")
    if kind not in _DIRECTIONS:
        return _FLAT.get(kind)
    sign = -1 if (place.view or view) == "person" else 1
    return sign * _DIRECTIONS[kind][0], sign * _DIRECTIONS[kind][1]


def _ranked(degree: Array, among: Array, rank: int) -> Array:
    """The probability that just `rank` - 1 of the others are ahead."""
    ahead = among * (1 - np.eye(len(among))) * expit((degree - degree[:, None]) / _KEEN)
    counts = np.eye(rank, 1) * np.ones(len(among))
    for chance in ahead.T:
        counts = counts * (1 - chance) + np.vstack([np.zeros(len(among)), counts[:-1]]) * chance
    return counts[-1]


def _least(costs: Array, among: Array) -> Array:
    """Nearness is relative: the nearest of those in question is near."""
    scores = -costs.clip(max=10) / _NEARER
    return np.exp((scores - (scores + np.log(among + 1e-30) * 10).max()).clip(max=0))


def _distances(anchor: Phrase, fits: Fits, situation: Situation) -> Array:
    """To each thing that may be the anchor. One that fits badly is as if it were far away."""
    return situation.gaps.clip(0) + (1 - fits(anchor).clip(max=1)) ** 2 * 0.5


def _nearness(anchor: Phrase, fits: Fits, situation: Situation) -> Array:
    count = next((int(place.kind[1:]) for place in anchor.places if place.kind.startswith("x")), 1)
    return np.sort(_distances(anchor, fits, situation), axis=1)[:, :count].mean(1)


def _related(place: SpatialRelation, among: Array, view: str, fits: Fits, situation: Situation) -> Array:
    first, last, flat = place.anchors[0], place.anchors[-1], situation.centres[:, :2]
    offsets = flat[:, None] - flat
    directions = unit(offsets)
    if place.kind == "one":
        return fits(first)
    stacked = ((situation.rests_on.T if place.kind == "bottom" else situation.rests_on) * fits(first)).max(1)
    if place.kind in ("on", "in", "off", "atop") or (place.kind in ("over", "bottom", "from") and stacked.max() > 0.5):
        return stacked
    if direction := heading(place, view):
        costs = (_distances(first, fits, situation) * 0.3 + 0.05 * (1 - directions @ direction)).min(1)
        return _least(costs, among) * expit((0.11 - costs) / 0.01)
    costs = np.mean([_nearness(anchor, fits, situation) for anchor in place.anchors], axis=0)
    if place.kind in ("furthest", "from"):
        return _least(-costs, among)
    if place.kind == "between" and len(among) > 2:
        pairs = _distances(first, fits, situation)[:, :, None] + _distances(last, fits, situation)[:, None]
        costs = (costs + (pairs / 2 + 0.05 * (1 + directions @ directions.mT)).min((1, 2))) / 2
    reach = {"touching": 3 * _TOUCHING, "nearest": 0.45}.get(place.kind, _FAR)
    return _least(costs, among) * expit((reach - costs) / (reach / 6))


def _alone(place: SpatialRelation, among: Array, view: str, rank: int, situation: Situation) -> Array:
    flat = situation.centres[:, :2]
    if direction := heading(place, view):
        degree = flat @ direction
        if place.kind.endswith("most") or rank:
            return _ranked(degree, among, max(rank, 1))
        side = expit((degree - (degree.min() + degree.max()) / 2) / _VAGUE * 2) * _least(-degree / 8, among)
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

"""Fits a verb's motion to the table as it is: where it may end, and the path to each such place."""

from collections.abc import Iterator

import numpy as np

from hardware.body.height_map import HeightMap, columns_of
from hardware.body.settings import Table
from hardware.body.task import Task
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Failure
from learning.motion.trajectory_hmm import Ending, Motion
from learning.world.situation import Action, Situation
from perception.vision.objects import Thing

_GAP = 0.01  # metres: the least room around a thing that is put down
_ROOMY = 0.05  # metres: the room that the fingers need
_APART = 0.02  # metres between two candidate places
_MOST_PATHS = 10
_TOLERANCE = 0.012  # metres; heights that differ by less are the same
_ALOFT = 0.03  # metres above where it stood, at which a thing is in the air
_GRID = np.mgrid[-3.5:3.6:0.35, -3.5:3.6:0.35].reshape(2, -1).T
# Offsets from the usual end, in standard deviations, nearest first.
_SPREADS = np.array(sorted((point for point in _GRID if point @ point <= 3.5**2), key=lambda point: point @ point))
_LEAST_APPROACH = 0.01  # metres
_LEAST_TURN = 0.2  # radians; a smaller learned turn is noise
_SET_DOWN_DROP = 0.04  # metres; a motion that ends this much lower sets the thing down
_ON_TABLE = 0.002  # metres
_SAME_PLACE = 0.05  # metres from where the thing stood
_ARRIVED = 0.025  # metres from the planned end


def _spots(
    motion: Motion, places: Array, turn: float, load: HeightMap, anchor: Array, columns: Array, gap: float
) -> Iterator[Array]:
    """Those of the places that are free, and that the verb allows."""
    taken: list[Array] = []
    before = np.linalg.norm(load.centre[:2] - anchor[:2])
    for place in places:
        end = np.array([*place, load.height / 2, turn])
        gain = motion.approach * (before - np.linalg.norm(end[:2] - anchor[:2]))
        fresh = all(np.linalg.norm(end - other) > _APART for other in taken)
        if fresh and (gain > _LEAST_APPROACH or not motion.approach):
            near = columns[np.linalg.norm(columns[:, :2] - end[:2], axis=1) < load.radius + 2 * gap]
            if load.outside(near, end[None]).min(initial=np.inf) > gap:
                taken.append(end)
                yield end
                if len(taken) == _MOST_PATHS:
                    return


def task_for(action: Action, motion: Motion, situation: Situation, table: Table, reach: float) -> Task:
    """Raises Failure, with the reason why the action makes no sense here."""
    if not {action.thing, action.landmark} <= {*situation.ids, None}:
        raise Failure("The table has changed, and I no longer see what you meant.")
    if situation.held not in (None, action.thing):
        raise Failure("My hand is full. Tell me where to put what I am holding first.")
    load = situation.thing(action.thing).height_map
    held = situation.held == action.thing
    obstacles = tuple(thing.height_map for thing in situation.things if thing.id != action.thing)
    if not held and any(load.bears(other) for other in obstacles):
        raise Failure("Something is on top of {it}.")
    landmark = None if action.landmark is None else situation.thing(action.landmark).height_map
    anchor = landmark.centre if landmark else situation.table
    columns = columns_of(obstacles)
    axes = motion.reference.axes(load.centre, anchor)
    usual = axes.outward(motion.goal.mean)
    shape = axes.matrix
    usual[3] *= abs(usual[3]) > _LEAST_TURN

    if action.side:  # as if it came from that side
        beside = motion.reference.axes(np.append(anchor[:2] + action.side, load.centre[2]), anchor)
        usual = beside.outward(motion.goal.mean) * [1, 1, 1, 0]
        shape = beside.matrix
        motion = motion.model_copy(update={"approach": 0})

    if motion.ending is Ending.HELD:
        ends = [usual]
    elif motion.ending is Ending.IN_PLACE:
        ends = [np.append(load.centre, usual[3])]
    elif motion.ending is Ending.ON_LANDMARK and landmark:
        ends = []
        for turn in (0, np.pi / 2, -np.pi / 2):  # turned, the fingers may have room beside a neighbour
            end = np.append(landmark.centre, usual[3] + turn)
            end[2] = load.floor(landmark.columns, end)
            if load.floor(columns, end) <= end[2] + _TOLERANCE:
                ends.append(end + np.array([0, 0, load.height / 2, 0]))
        if not ends:
            raise Failure("Something is already where {it} should go.")
    else:
        sets_down = bool(motion.goal.mean[2] < -_SET_DOWN_DROP) and not landmark
        if sets_down and not held and load.base < _ON_TABLE:
            raise Failure("I am not holding {it}: it is already on the table.")
        offsets = _SPREADS @ np.linalg.cholesky(motion.goal.covariance[:2, :2]).T @ shape[:2, :2].T
        # Where the person named no place, it leaves room for the fingers if it can, and goes further to find some.
        searches = [(1, _ROOMY)] * (not landmark) + [(2, _ROOMY)] * sets_down + [(1, _GAP)]
        ends = []
        for scale, gap in searches:
            places = usual[:2] + scale * offsets  # the most usual first
            places = places[table.holds(places, load.radius) & (np.linalg.norm(places, axis=1) < reach)]
            ends += _spots(motion, places, usual[3], load, anchor, columns, gap)
        if not ends:
            raise Failure("There is no free place for {it} there, or it is there already.")

    paths = [axes.outward(motion.path(axes.inward(load.pose), axes.inward(end))) for end in ends]
    for path in paths:
        path[:, 2] = path[:, 2].clip(min(path[0, 2], path[-1, 2]))
    ends_held = motion.ending is Ending.HELD or (held and motion.ending is Ending.IN_PLACE)
    return Task(load, tuple(paths), obstacles, ends_held)


def _remains(newcomer: Thing, stood: HeightMap) -> bool:
    """Whether a newly seen thing may be the one that should have moved.

    A thing that has tilted in the hand also looks new, but it is in the air.
    """
    in_the_air = (
        newcomer.height_map.top > stood.top + _ALOFT and newcomer.cloud.points[:, 2].min() > stood.base + _ALOFT
    )
    return not in_the_air and bool(np.linalg.norm(newcomer.centre[:2] - stood.centre[:2]) < _SAME_PLACE)


def achieved(action: Action, end: Array, before: Situation, after: Situation) -> bool:
    """Whether a fresh look finds the thing at the pose `end`, and finds nothing unexplained where it stood."""
    if action.thing not in after.ids:
        return False
    stood = before.thing(action.thing).height_map
    now = after.thing(action.thing).centre
    left_behind = any(_remains(thing, stood) for thing in after.things if thing.id not in before.ids)
    return not left_behind and bool(np.linalg.norm(now[:2] - end[:2]) < _ARRIVED and abs(now[2] - end[2]) < _ARRIVED)

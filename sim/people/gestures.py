"""How the simulated person's hand performs each starter verb. It uses none of the robot's learned models."""

from collections.abc import Callable

import numpy as np

from hardware.runtime.arrays import Array, turning
from sim.scene.description import Prop

WITH_LANDMARK = ("place-on", "jump-over", "move-closer", "move-away")
VERBS = (*WITH_LANDMARK, "raise", "put-down", "rotate")
SUPPORTS = ("box", "bowl")
RATE = 30  # points a second
FIGURES: dict[str, Callable[[Array], tuple[Array, Array]]] = {
    "stir": lambda turn: (0.04 * (1 - np.cos(turn)), 0.04 * np.sin(turn)),
    "shake": lambda turn: (0 * turn, 0.04 * np.sin(2 * turn)),
    "zigzag": lambda turn: (0.035 * np.sin(2 * turn), 0.02 * turn),
}

_BOWL_FLOOR = 0.006  # metres
_FIGURE_POINTS = 60
_FIGURE_LIFT = 0.015  # metres
_FIGURE_SPREAD = 0.06  # standard deviation of a figure's scale
_LONGEST_PATH = 50  # seconds
_LIFT_SHARES = [0.12, 0.12, 0.7]  # of the way in x, y and z, from the start to the point over the landmark
_DESCENT_SHARES = [0.2, 0.2, 0.7]  # the same, from the end

# Means and standard deviations, in metres.
_CLEARANCE = (0.05, 0.008)  # over the landmark
_AWAY = (0.13, 0.02)  # how much further from the landmark a thing is moved
_ARC = (0.025, 0.004)  # the height of a move along the table

# Ranges.
_JUMP_GAP = (0.02, 0.08)  # metres from the landmark after a jump
_CLOSE_GAP = (0.005, 0.03)  # metres from the landmark after moving closer
_DURATION = (1.6, 2.6)  # seconds


def centre(prop: Prop) -> Array:
    return np.array([*prop.at, prop.extent[2] / 2])


def _with_landmark(verb: str, mover: Prop, landmark: Prop, rng: np.random.Generator) -> list[Array]:
    """The waypoints of a verb that moves one object relative to another. Lengths are in metres."""
    start, mark = centre(mover), centre(landmark)
    distance = np.linalg.norm((start - mark)[:2])
    up = np.array([0, 0, 1])
    frame = turning(np.arctan2(*(start - mark)[1::-1]))
    touching = (max(mover.extent[:2]) + max(landmark.extent[:2])) / 2

    def beside(along: float, sideways: float) -> Array:
        return np.append(mark[:2] + frame @ [along, rng.normal(0, sideways)], start[2])

    if verb in ("place-on", "jump-over"):
        over = np.append(mark[:2], landmark.extent[2] + start[2] + rng.normal(*_CLEARANCE))
        lifted = start + (over - start) * _LIFT_SHARES
        if verb == "place-on":
            floor = _BOWL_FLOOR if landmark.shape == "bowl" else landmark.extent[2]
            return [start, lifted, over, np.append(mark[:2] + rng.normal(0, 0.002, 2), floor + start[2])]
        end = beside(-touching - rng.uniform(*_JUMP_GAP), 0.05)
        return [start, lifted, over, end + (over - end) * _DESCENT_SHARES, end]
    along = touching + rng.uniform(*_CLOSE_GAP) if verb == "move-closer" else distance + rng.normal(*_AWAY)
    end = beside(along, 0.03 if verb == "move-closer" else 0.06)
    return [start, (start + end) / 2 + up * rng.normal(*_ARC), end]


def gesture(verb: str, mover: Prop, landmark: Prop | None, rng: np.random.Generator) -> Array:
    """The mover's centre and turn (n, 4), RATE times a second."""
    from scipy.interpolate import PchipInterpolator  # slow to import, and seldom needed

    start = centre(mover)
    turn = 0.0
    if landmark:
        points = _with_landmark(verb, mover, landmark, rng)
    elif verb == "raise":
        points = [start, start + rng.normal([0, 0, 0.13], [0.003, 0.003, 0.012])]
    elif verb == "put-down":
        points = [start + rng.normal([0, 0, 0.13], [0.045, 0.045, 0.02]), start]
    else:
        points = [start, start + rng.normal([0, 0, 0.012], 0.001), start]
        turn = rng.normal(np.pi / 2, 0.08)
    progress = np.linspace(0, 1, round(RATE * rng.uniform(*_DURATION)))
    eased = progress**2 * (3 - 2 * progress)
    return np.column_stack([PchipInterpolator(np.linspace(0, 1, len(points)), points)(eased), turn * eased])


def figure(name: str, mover: Prop, rng: np.random.Generator) -> Array:
    """One of the motions that the person can teach, as places for the mover's centre."""
    turn = np.linspace(0, 2 * np.pi, _FIGURE_POINTS)
    x, y = FIGURES[name](turn)
    return centre(mover) + np.column_stack([x, y, _FIGURE_LIFT * np.sin(turn / 2)]) * rng.normal(1, _FIGURE_SPREAD)


def paced(points: Array, speed: float) -> Array:
    """The path through the points at a steady speed, RATE times a second."""
    times = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))) / speed
    moments = np.append(np.arange(0, min(times[-1], _LONGEST_PATH), 1 / RATE), times[-1])
    return np.column_stack([np.interp(moments, times, values) for values in points.T])

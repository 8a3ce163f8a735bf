"""How the simulated person's hand performs each starter verb. It owes nothing to the robot's models."""

from collections.abc import Callable

import numpy as np

from hardware.runtime.arrays import Array, turning
from sim.scene.description import Prop

WITH_LANDMARK = ("place-on", "jump-over", "move-closer", "move-away")
VERBS = (*WITH_LANDMARK, "raise", "put-down", "rotate")
SUPPORTS = ("box", "bowl")
RATE = 30
FIGURES: dict[str, Callable[[Array], tuple[Array, Array]]] = {
    "stir": lambda turn: (0.04 * (1 - np.cos(turn)), 0.04 * np.sin(turn)),
    "shake": lambda turn: (0 * turn, 0.04 * np.sin(2 * turn)),
    "zigzag": lambda turn: (0.035 * np.sin(2 * turn), 0.02 * turn),
}


def centre(prop: Prop) -> Array:
    return np.array([*prop.at, prop.extent[2] / 2])


def _with_landmark(verb: str, mover: Prop, landmark: Prop, rng: np.random.Generator) -> list[Array]:
    start, mark = centre(mover), centre(landmark)
    distance, up = np.linalg.norm((start - mark)[:2]), np.array([0, 0, 1])
    frame = turning(np.arctan2(*(start - mark)[1::-1]))
    touching = (max(mover.extent[:2]) + max(landmark.extent[:2])) / 2

    def beside(along: float, sideways: float) -> Array:
        return np.append(mark[:2] + frame @ [along, rng.normal(0, sideways)], start[2])

    if verb in ("place-on", "jump-over"):
        over = np.append(mark[:2], landmark.extent[2] + start[2] + rng.normal(0.05, 0.008))
        lifted = start + (over - start) * [0.12, 0.12, 0.7]
        if verb == "place-on":
            floor = 0.006 if landmark.shape == "bowl" else landmark.extent[2]
            return [start, lifted, over, np.append(mark[:2] + rng.normal(0, 0.002, 2), floor + start[2])]
        end = beside(-touching - rng.uniform(0.02, 0.08), 0.05)
        return [start, lifted, over, end + (over - end) * [0.2, 0.2, 0.7], end]
    along = touching + rng.uniform(0.005, 0.03) if verb == "move-closer" else distance + rng.normal(0.13, 0.02)
    end = beside(along, 0.03 if verb == "move-closer" else 0.06)
    return [start, (start + end) / 2 + up * rng.normal(0.025, 0.004), end]


def gesture(verb: str, mover: Prop, landmark: Prop | None, rng: np.random.Generator) -> Array:
    """The mover's centre and turn (n, 4), RATE times a second."""
    from scipy.interpolate import PchipInterpolator  # slow to import, and seldom needed

    start, turn = centre(mover), 0.0
    if landmark:
        points = _with_landmark(verb, mover, landmark, rng)
    elif verb == "raise":
        points = [start, start + rng.normal([0, 0, 0.13], [0.003, 0.003, 0.012])]
    elif verb == "put-down":
        points = [start + rng.normal([0, 0, 0.13], [0.045, 0.045, 0.02]), start]
    else:
        points, turn = [start, start + rng.normal([0, 0, 0.012], 0.001), start], rng.normal(np.pi / 2, 0.08)
    progress = np.linspace(0, 1, round(RATE * rng.uniform(1.6, 2.6)))
    eased = progress**2 * (3 - 2 * progress)
    return np.column_stack([PchipInterpolator(np.linspace(0, 1, len(points)), points)(eased), turn * eased])


def figure(name: str, mover: Prop, rng: np.random.Generator) -> Array:
    """One of the motions that the person can teach, as places for the mover's centre."""
    turn = np.linspace(0, 2 * np.pi, 60)
    x, y = FIGURES[name](turn)
    return centre(mover) + np.column_stack([x, y, 0.015 * np.sin(turn / 2)]) * rng.normal(1, 0.06)


def paced(points: Array, speed: float) -> Array:
    """The path through the points at a steady speed, RATE times a second."""
    times = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))) / speed
    moments = np.append(np.arange(0, min(times[-1], 50), 1 / RATE), times[-1])
    return np.column_stack([np.interp(moments, times, values) for values in points.T])

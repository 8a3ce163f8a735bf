"""The room from above: walls, furniture, people who walk, and the robot's base and laser."""

from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np

from hardware.body.settings import Table
from hardware.devices.mobile_base import HOLD, Scan
from hardware.runtime.arrays import Array, turning
from hardware.runtime.jobs import Handle, resolve

WALLS = (-3.0, -3.0, 5.0, 3.0)
FURNITURE = ((3.9, -2.9, 4.9, -0.9), (1.0, 2.5, 3.0, 2.95), (-2.9, -2.9, -2.3, -1.7))
_ANGLES = np.radians(np.arange(-180, 180, 0.5))
_NEAR_ENOUGH, _COMPANY = 1.4, 1.0
_LEG, _STANCE, _TABLE_LEG = 0.06, 0.11, 0.02
_ACCELERATION, _RANGE = np.array([0.8, 4.0]), 10.0


@dataclass(eq=False)
class Walker:
    """A person, who walks through their `way` and then stands."""

    at: Array
    way: list[Array] = field(default_factory=list)
    speed: float = 0.7
    facing: float | None = None  # the direction from one leg to the other; None is square on to the robot
    follows: bool = False  # a visitor, who keeps near the robot

    def advance(self, seconds: float, robot: Array) -> None:
        if self.follows and (gap := np.linalg.norm(self.at - robot)) > _NEAR_ENOUGH:
            self.way = [robot + (self.at - robot) / gap * _COMPANY]
        if self.way:
            offset = self.way[0] - self.at
            ahead = self.at + offset * min(1.0, self.speed * seconds / (np.linalg.norm(offset) + 1e-9))
            # They step round the robot, not through it.
            self.at = robot + (ahead - robot) * max(1.0, 0.5 / (np.linalg.norm(ahead - robot) + 1e-9))
            if np.linalg.norm(offset) < 0.05 or (
                np.linalg.norm(self.way[0] - robot) < 0.5 and np.linalg.norm(offset) < 0.6
            ):
                self.way.pop(0)


class Room:
    """It is the base and the laser too. The wheels never slip."""

    def __init__(self, table: Table, rng: np.random.Generator, *people: tuple[float, float]) -> None:
        self.people, self.boxes, self._rng = [Walker(np.array(at)) for at in people], [WALLS, *FURNITURE], rng
        self.posts: list[tuple[float, ...]] = [
            (x, y, _TABLE_LEG) for x in np.add(table.x, [0.05, -0.05]) for y in np.add(table.y, [0.05, -0.05])
        ]
        self.velocity, self._pose, self._wanted = np.zeros(2), np.zeros(3), np.zeros(2)
        self._rolling: Future[None] | None = None
        self._left = 0.0

    def pose(self) -> Array:
        return self._pose

    def roll(self, speed: float, turn: float) -> Handle[None]:
        if self._rolling:
            resolve(self._rolling)
        self._rolling, self._wanted, self._left = Future(), np.array([speed, turn]), HOLD
        return self._rolling

    def advance(self, seconds: float) -> None:
        for person in self.people:
            person.advance(seconds, self._pose[:2])
        if self._rolling:
            self._left -= seconds
            wanted = self._wanted * (self._left > 0 and not self._rolling.cancelled())
            self.velocity = self.velocity + (wanted - self.velocity).clip(
                -_ACCELERATION * seconds, _ACCELERATION * seconds
            )
            self._pose = self._pose + seconds * np.append(
                self.velocity[0] * turning(self._pose[2])[:, 0], self.velocity[1]
            )
            if self._left <= 0 and not self.velocity.any():
                resolve(self._rolling)
                self._rolling = None

    def _circles(self) -> Array:
        circles: list[tuple[float, ...]] = list(self.posts)
        for person in self.people:
            square_on = np.arctan2(*(person.at - self._pose[:2])[::-1]) + np.pi / 2
            across = turning(square_on if person.facing is None else person.facing)[:, 0]
            circles += [(*(person.at + side * _STANCE * across), _LEG) for side in (-1, 1)]
        return np.reshape(circles, (-1, 3))

    def scan(self) -> Scan:
        origin, rays, circles = self._pose[:2], turning(_ANGLES + self._pose[2] + 1e-9)[..., 0], self._circles()
        crossings = (np.reshape(self.boxes, (-1, 2, 2)) - origin) / rays[:, None, None]
        enter, leave = crossings.min(2).max(2), crossings.max(2).min(2)
        flat = np.where((enter < leave) & (leave > 0), np.where(enter > 0, enter, leave), np.inf)
        along = rays @ (circles[:, :2] - origin).T
        inside = circles[:, 2] ** 2 - np.square(circles[:, :2] - origin).sum(1) + along**2
        curved = np.where((inside > 0) & (along > 0), along - np.sqrt(inside.clip(0)), np.inf)
        ranges = np.hstack([flat, curved]).min(1) + self._rng.normal(0, 0.005, len(rays))
        return Scan(_ANGLES, np.where(ranges < _RANGE, ranges, np.inf))

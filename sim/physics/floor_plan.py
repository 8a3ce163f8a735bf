"""The room from above: walls, furniture, people who walk, and the robot's base and laser."""

from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np

from hardware.body.settings import Table
from hardware.devices.mobile_base import HOLD, Scan
from hardware.runtime.arrays import Array, turning
from hardware.runtime.jobs import Handle, resolve

# Lengths are in metres. A box is its lowest x and y, and then its highest.
WALLS = (-3.0, -3.0, 5.0, 3.0)
FURNITURE = ((3.9, -2.9, 4.9, -0.9), (1.0, 2.5, 3.0, 2.95), (-2.9, -2.9, -2.3, -1.7))
_ANGLES = np.radians(np.arange(-180, 180, 0.5))
_FOLLOW_BEYOND = 1.4  # a visitor who is further from the robot walks towards it
_FOLLOW_TO = 1.0  # and stops at this distance
_LEG = 0.06  # radius
_STANCE = 0.11  # from a person's middle to each leg
_TABLE_LEG = 0.02  # radius
_ACCELERATION = np.array([0.8, 4.0])  # m/s² forward, and rad/s² of turning
_RANGE = 10.0  # of the laser
_PERSONAL_SPACE = 0.5  # people come no nearer to the robot
_ARRIVED = 0.05
_NEARLY_ARRIVED = 0.6  # accepted when the robot stands on the waypoint
_LEG_INSET = 0.05  # from the table's edge
_RANGE_NOISE = 0.005  # standard deviation


@dataclass(eq=False)
class Walker:
    """A person who walks through the waypoints in `way`, and then stands still."""

    at: Array
    way: list[Array] = field(default_factory=list)
    speed: float = 0.7
    facing: float | None = None  # the direction from one leg to the other; None is square on to the robot
    follows: bool = False  # a visitor, who keeps near the robot

    def advance(self, seconds: float, robot: Array) -> None:
        if self.follows and (gap := np.linalg.norm(self.at - robot)) > _FOLLOW_BEYOND:
            self.way = [robot + (self.at - robot) / gap * _FOLLOW_TO]
        if self.way:
            offset = self.way[0] - self.at
            ahead = self.at + offset * min(1.0, self.speed * seconds / (np.linalg.norm(offset) + 1e-9))
            # They step round the robot, not through it.
            self.at = robot + (ahead - robot) * max(1.0, _PERSONAL_SPACE / (np.linalg.norm(ahead - robot) + 1e-9))
            arrived = np.linalg.norm(offset) < _ARRIVED
            robot_in_the_way = (
                np.linalg.norm(self.way[0] - robot) < _PERSONAL_SPACE and np.linalg.norm(offset) < _NEARLY_ARRIVED
            )
            if arrived or robot_in_the_way:
                self.way.pop(0)


class Room:
    """The room, which also implements `Base` and `Laser`. The wheels never slip."""

    def __init__(self, table: Table, rng: np.random.Generator, *people: tuple[float, float]) -> None:
        self.people = [Walker(np.array(at)) for at in people]
        self.boxes = [WALLS, *FURNITURE]
        self._rng = rng
        self.posts: list[tuple[float, ...]] = [
            (x, y, _TABLE_LEG)
            for x in np.add(table.x, [_LEG_INSET, -_LEG_INSET])
            for y in np.add(table.y, [_LEG_INSET, -_LEG_INSET])
        ]
        self.velocity = np.zeros(2)
        self._pose = np.zeros(3)
        self._wanted = np.zeros(2)
        self._rolling: Future[None] | None = None
        self._hold_left = 0.0

    def pose(self) -> Array:
        return self._pose

    def roll(self, speed: float, turn: float) -> Handle[None]:
        if self._rolling:
            resolve(self._rolling)
        self._rolling, self._wanted, self._hold_left = Future(), np.array([speed, turn]), HOLD
        return self._rolling

    def advance(self, seconds: float) -> None:
        for person in self.people:
            person.advance(seconds, self._pose[:2])
        if self._rolling:
            self._hold_left -= seconds
            wanted = self._wanted * (self._hold_left > 0 and not self._rolling.cancelled())
            most_change = _ACCELERATION * seconds
            self.velocity = self.velocity + (wanted - self.velocity).clip(-most_change, most_change)
            forward = self.velocity[0] * turning(self._pose[2])[:, 0]
            self._pose = self._pose + seconds * np.append(forward, self.velocity[1])
            if self._hold_left <= 0 and not self.velocity.any():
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
        origin = self._pose[:2]
        rays = turning(_ANGLES + self._pose[2] + 1e-9)[..., 0]
        circles = self._circles()
        crossings = (np.reshape(self.boxes, (-1, 2, 2)) - origin) / rays[:, None, None]
        enter = crossings.min(2).max(2)
        leave = crossings.max(2).min(2)
        to_boxes = np.where((enter < leave) & (leave > 0), np.where(enter > 0, enter, leave), np.inf)
        along = rays @ (circles[:, :2] - origin).T
        inside = circles[:, 2] ** 2 - np.square(circles[:, :2] - origin).sum(1) + along**2
        to_circles = np.where((inside > 0) & (along > 0), along - np.sqrt(inside.clip(0)), np.inf)
        ranges = np.hstack([to_boxes, to_circles]).min(1) + self._rng.normal(0, _RANGE_NOISE, len(rays))
        return Scan(_ANGLES, np.where(ranges < _RANGE, ranges, np.inf))

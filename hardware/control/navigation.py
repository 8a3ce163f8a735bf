"""Drives the base: a route around what is known and seen, followed slowly, waiting for whatever is in the way."""

from collections.abc import Callable, Generator

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from hardware.body.settings import BaseSettings, Table
from hardware.devices.mobile_base import RADIUS, Base, Laser, Scan
from hardware.runtime.arrays import Array
from hardware.runtime.clock import Clock
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle, Worker
from hardware.safety.stop_latch import StopLatch

DOCK = np.zeros(3)
_CELL = 0.1  # metres, of the planning grid
_GRID_MARGIN = 2.5  # metres of grid around the start and the goal
_COMFORT = 0.25  # metres: a route that passes nearer to an obstacle costs more
_NEAR_COST = 100  # for each metre nearer than that
_COLLISION_COST = 1e4
_FASTEST_TURN = 1.0  # rad/s
_ARRIVED = 0.015  # metres from the goal
_PASSING = 0.12  # metres: within twice this of a waypoint, the base steers for the next
_STOPPING = 0.2  # metres kept free ahead
_CREEP = 0.03  # m/s, just before the goal
_SPEED_GAIN = 2  # m/s for each metre to the waypoint
_NEIGHBOURS = [(0, 1), (1, 0), (1, 1), (1, -1)]
_DOCKED_HEADING = 0.03  # radians
_SIDE_MARGIN = 0.02  # metres
_BLOCKED = 0.02  # metres of free way, under which the base is waiting
_TURN_ON_THE_SPOT = 0.6  # radians of heading error at which the base stops moving forward
_TURN_GAIN = 3  # rad/s for each radian of heading error
_FACING = 0.015  # radians of heading error that are accepted


def route(start: Array, goal: Array, laser_points: Array, table: Table, within: float) -> Array:
    """Waypoints (n, 2) from the start to `within` metres of the goal, by Dijkstra's algorithm on a grid.

    The table is added to the obstacles, since the laser cannot see its top.
    """
    low = np.minimum(start, goal) - _GRID_MARGIN
    shape = tuple(((np.maximum(start, goal) + _GRID_MARGIN - low) / _CELL).astype(int).tolist())
    places = np.indices(shape).reshape(2, -1).T * _CELL + low
    occupied = table.holds(places).reshape(shape)
    cells = np.rint((laser_points - low) / _CELL).astype(int)
    occupied[tuple(cells[((cells >= 0) & (cells < shape)).all(1)].T)] = True
    clearance = np.ravel(distance_transform_edt(~occupied, _CELL) if occupied.any() else np.full(shape, _GRID_MARGIN))
    cell_cost = 1 + _NEAR_COST * (RADIUS + _COMFORT - clearance).clip(0) + _COLLISION_COST * (clearance < RADIUS)
    index = np.arange(len(places)).reshape(shape)
    here = np.concatenate([index[:-1, 1:-1].ravel()] * len(_NEIGHBOURS))
    there = np.concatenate([index[:-1, 1:-1].ravel() + row * shape[1] + column for row, column in _NEIGHBOURS])
    costs = np.linalg.norm(places[here] - places[there], axis=1) * (cell_cost[here] + cell_cost[there])
    first = np.linalg.norm(places - start, axis=1).argmin()
    gaps = np.linalg.norm(places - goal, axis=1)
    graph = coo_array((costs, (here, there)), (len(places),) * 2)
    cost, previous = dijkstra(graph, False, first, return_predecessors=True)
    path = [int(np.where(gaps <= max(within, _CELL), cost, np.inf).argmin())]
    while path[-1] != first:
        path.append(previous[path[-1]])
    return places[path[::-1]] if within else np.vstack([places[path[::-1]], goal])


def _wrapped(angle: float) -> float:
    return float((angle + np.pi) % (2 * np.pi) - np.pi)


class Navigator:
    """Its methods are generators that take one step for each tick, and raise Failure."""

    def __init__(
        self,
        base: Base,
        laser: Laser,
        latch: StopLatch,
        clock: Clock,
        planner: Worker,
        table: Table,
        settings: BaseSettings,
    ) -> None:
        self.base = base
        self.settings = settings
        self._laser = laser
        self._latch = latch
        self._clock = clock
        self._planner = planner
        self._table = table

    def scan(self) -> Scan:
        if not (scan := self._laser.scan()):
            raise Failure("My laser shows nothing, so I will not drive.")
        return scan

    @property
    def docked(self) -> bool:
        pose = self.base.pose()
        return bool(np.linalg.norm(pose[:2]) < 2 * _ARRIVED and abs(_wrapped(pose[2])) < _DOCKED_HEADING)

    def _drive(self, speed: float, turn: float) -> tuple[Handle[None], bool]:
        """Every wheel command passes here: it is held to the limits, and never drives forward into an obstacle.

        Returns the motion, and whether an obstacle makes the base wait.
        """
        ahead, beside = self.scan().points().T
        free = (ahead - RADIUS)[(ahead > 0) & (np.abs(beside) < RADIUS + _SIDE_MARGIN)].min(initial=np.inf) - _STOPPING
        allowed = float(np.clip(min(speed, free), 0, self.settings.speed))
        rolling = self._latch.admit(
            lambda: self.base.roll(allowed, float(np.clip(turn, -_FASTEST_TURN, _FASTEST_TURN)))
        )
        return rolling, speed > 0 and free < _BLOCKED

    def _steer(self, control: Callable[[Array], tuple[float, float] | None]) -> Generator[None, None, None]:
        rolling = None
        moved = self._clock.now()
        try:
            while (wanted := control(self.base.pose())) is not None:
                if not self._latch.holding:
                    rolling, waiting = self._drive(*wanted)
                    moved = moved if waiting else self._clock.now()
                    if self._clock.now() > moved + self.settings.patience:
                        raise Failure("Something is in my way.")
                yield
        finally:
            if rolling:
                rolling.cancel()

    def along(self, places: Array, until: float = np.inf) -> Generator[None, None, None]:
        waiting = list(places)

        def control(pose: Array) -> tuple[float, float] | None:
            while len(waiting) > 1 and np.linalg.norm(waiting[0] - pose[:2]) < 2 * _PASSING:
                waiting.pop(0)
            offset = waiting[0] - pose[:2]
            if np.linalg.norm(offset) < _ARRIVED or self._clock.now() > until:
                return None
            error = _wrapped(np.arctan2(offset[1], offset[0]) - pose[2])
            speed = _CREEP + _SPEED_GAIN * float(np.linalg.norm(offset))
            return speed * max(0.0, 1 - abs(error) / _TURN_ON_THE_SPOT), _TURN_GAIN * error

        yield from self._steer(control)

    def face(self, heading: float) -> Generator[None, None, None]:
        yield from self._steer(
            lambda pose: (0.0, _TURN_GAIN * error) if abs(error := _wrapped(heading - pose[2])) > _FACING else None
        )

    def go(self, goal: Array, within: float = 0.0, until: float = np.inf) -> Generator[None, None, None]:
        """Drives to the goal's x and y, and then turns to its heading if it has one."""
        pose = self.base.pose()
        scan = self.scan()
        planning = self._planner.start(lambda: route(pose[:2], goal[:2], scan.points(pose), self._table, within))
        while not planning.done():
            yield
        yield from self.along(planning.result(), until)
        if len(goal) == 3:
            yield from self.face(float(goal[2]))

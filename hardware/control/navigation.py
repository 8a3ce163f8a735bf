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
_CELL, _AROUND = 0.1, 2.5
_TURN, _ARRIVED, _PASSING, _STOPPING = 1.0, 0.015, 0.12, 0.2
_NEIGHBOURS = [(0, 1), (1, 0), (1, 1), (1, -1)]


def route(start: Array, goal: Array, echoes: Array, table: Table, within: float) -> Array:
    """Places (n, 2) from the start to within some distance of the goal. The laser cannot see a table top."""
    low = np.minimum(start, goal) - _AROUND
    shape = tuple(((np.maximum(start, goal) + _AROUND - low) / _CELL).astype(int).tolist())
    places = np.indices(shape).reshape(2, -1).T * _CELL + low
    taken, cells = table.holds(places).reshape(shape), np.rint((echoes - low) / _CELL).astype(int)
    taken[tuple(cells[((cells >= 0) & (cells < shape)).all(1)].T)] = True
    room = np.ravel(distance_transform_edt(~taken, _CELL) if taken.any() else np.full(shape, _AROUND))
    toll, index = (
        1 + 100 * (RADIUS + 0.25 - room).clip(0) + 1e4 * (room < RADIUS),
        np.arange(len(places)).reshape(shape),
    )
    here = np.concatenate([index[:-1, 1:-1].ravel()] * len(_NEIGHBOURS))
    there = np.concatenate([index[:-1, 1:-1].ravel() + row * shape[1] + column for row, column in _NEIGHBOURS])
    costs = np.linalg.norm(places[here] - places[there], axis=1) * (toll[here] + toll[there])
    first, gaps = np.linalg.norm(places - start, axis=1).argmin(), np.linalg.norm(places - goal, axis=1)
    cost, previous = dijkstra(
        coo_array((costs, (here, there)), (len(places),) * 2), False, first, return_predecessors=True
    )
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
        self.base, self.settings = base, settings
        self._laser, self._latch, self._clock, self._planner, self._table = laser, latch, clock, planner, table

    def scan(self) -> Scan:
        if not (scan := self._laser.scan()):
            raise Failure("My laser shows nothing, so I will not drive.")
        return scan

    @property
    def docked(self) -> bool:
        pose = self.base.pose()
        return bool(np.linalg.norm(pose[:2]) < 2 * _ARRIVED and abs(_wrapped(pose[2])) < 0.03)

    def _roll(self, speed: float, turn: float) -> tuple[Handle[None], bool]:
        """The only way to the wheels: within the limits, and never forward into anything. Also gives whether it waits."""
        ahead, beside = self.scan().points().T
        free = (ahead - RADIUS)[(ahead > 0) & (np.abs(beside) < RADIUS + 0.02)].min(initial=np.inf) - _STOPPING
        allowed = float(np.clip(min(speed, free), 0, self.settings.speed))
        rolling = self._latch.admit(lambda: self.base.roll(allowed, float(np.clip(turn, -_TURN, _TURN))))
        return rolling, speed > 0 and free < 0.02

    def _steer(self, control: Callable[[Array], tuple[float, float] | None]) -> Generator[None, None, None]:
        rolling, moved = None, self._clock.now()
        try:
            while (wanted := control(self.base.pose())) is not None:
                if not self._latch.holding:
                    rolling, waiting = self._roll(*wanted)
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
            return (0.03 + 2 * float(np.linalg.norm(offset))) * max(0.0, 1 - abs(error) / 0.6), 3 * error

        yield from self._steer(control)

    def face(self, heading: float) -> Generator[None, None, None]:
        yield from self._steer(
            lambda pose: (0.0, 3 * error) if abs(error := _wrapped(heading - pose[2])) > 0.015 else None
        )

    def go(self, goal: Array, within: float = 0.0, until: float = np.inf) -> Generator[None, None, None]:
        """To a place, and then to its heading if it has one."""
        pose, scan = self.base.pose(), self.scan()
        planning = self._planner.start(lambda: route(pose[:2], goal[:2], scan.points(pose), self._table, within))
        while not planning.done():
            yield
        yield from self.along(planning.result(), until)
        if len(goal) == 3:
            yield from self.face(float(goal[2]))

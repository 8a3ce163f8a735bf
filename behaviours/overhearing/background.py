"""The base of the jobs of Attend, which keep the robot from counting as idle."""

from typing import TypeVar

from behaviours.nodes.leaves import Job
from behaviours.state.events import Error

T = TypeVar("T")


class Background(Job[T]):
    def fail(self, reason: str) -> None:
        self.board.emit(Error(reason))

    def initialise(self) -> None:
        self.board.overhearing.busy = True
        super().initialise()

    def release(self) -> None:
        self.board.overhearing.busy = False

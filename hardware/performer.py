"""Carrying an object along a path: by the arm, or by a dry run."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

from hardware.arrays import Array
from hardware.handles import Handle
from hardware.relief import Relief

PlanT = TypeVar("PlanT")


class Failure(Exception):
    """Why an object cannot be moved, or was not. The message is said aloud, with `{it}` for the object."""


class Slipped(Failure):
    """The fingers closed on nothing, and the arm has gone back. Another try may work."""


@dataclass(frozen=True, eq=False)
class Task:
    """`paths` are the ways that would do, best first. Each is (n, 4): the load's centre, and how far it has turned."""

    load: Relief
    paths: tuple[Array, ...]
    obstacles: tuple[Relief, ...]
    ends_held: bool


class Performer(Protocol[PlanT]):
    def plan(self, task: Task) -> PlanT:
        """Slow, and moves nothing. Raises Failure."""

    def start(self, plan: PlanT) -> Handle[Array]:
        """The result is the pose that the load should now have. It raises Failure."""

    def route(self, plan: PlanT) -> Array:
        """Points (n, 3) that the fingertips will pass through, to show."""

    def held(self) -> Relief | None:
        """What is in the hand, where it is now."""

    def stowed(self) -> bool:
        """Whether the arm is parked, so that the base may move."""

    def body(self) -> Array:
        """Spheres (n, 4) that cover the robot, so that it does not take itself for an object."""

    def let_go(self) -> None:
        """Note that the hand is empty, because the load fell or was taken."""

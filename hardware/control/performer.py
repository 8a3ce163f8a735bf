"""The interface for carrying an object along a path, which the arm and the dry run both implement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from hardware.body.height_map import HeightMap
from hardware.body.task import Task
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle, finished

PlanT = TypeVar("PlanT")


@dataclass(frozen=True, eq=False)
class SweptVolume:
    """Spheres (n, 4): where the robot and its load are or have just been, and where they have yet to pass."""

    own: Array
    ahead: Array


class Performer(Protocol[PlanT]):
    @property
    def reach(self) -> float:
        """How far from the arm's base a load can be put."""

    @property
    def sweeping(self) -> bool:
        """Whether the arm is moving along a path, as opposed to only the fingers."""

    def plan(self, task: Task) -> PlanT:
        """Slow, and moves nothing. Raises Failure."""

    def plan_parking(self, obstacles: Sequence[HeightMap]) -> PlanT:
        """Plans taking the empty hand out of the way. Slow, and moves nothing. Raises Failure."""

    def start(self, plan: PlanT) -> Handle[Array | None]:
        """The result is the pose that the load, if any, should now have. It raises Failure."""

    def wake(self) -> Handle[None]:
        """The first motion after the motors are enabled."""

    def underway(self) -> SweptVolume | None:
        """The volume that the current motion sweeps, or None if nothing moves. Slow."""

    def route(self, plan: PlanT) -> Array:
        """Points (n, 3) that the fingertips will pass through, to show."""

    def held(self) -> HeightMap | None:
        """What is in the hand, where it is now."""

    def stowed(self) -> bool:
        """Whether the arm is parked, so that the base may move."""

    def body(self) -> Array:
        """Spheres (n, 4) that cover the robot, so that it does not take itself for an object."""

    def let_go(self) -> None:
        """Note that the hand is empty, because the load fell or was taken."""


class Armless:
    """The performer of a robot that only looks and talks, and the base of others that have no arm."""

    reach = float("inf")
    sweeping = False

    def plan(self, task: Task) -> Task:
        raise Failure("No arm is connected to me.")

    def plan_parking(self, obstacles: Sequence[HeightMap]) -> Task:
        raise Failure("I have no arm to park.")

    def start(self, plan: Task) -> Handle[Array]:
        return finished(plan.load.pose)

    def wake(self) -> Handle[None]:
        return finished(None)

    def underway(self) -> None:
        return None

    def route(self, plan: Task) -> Array:
        return plan.paths[0][:, :3]

    def held(self) -> HeightMap | None:
        return None

    def stowed(self) -> bool:
        return not self.held()

    def body(self) -> Array:
        return np.empty((0, 4))

    def let_go(self) -> None:
        pass

"""The head, which shows what the robot is speaking about."""

from typing import Protocol

from hardware.arrays import Array
from hardware.handles import Handle


class Head(Protocol):
    def look_at(self, point: Array | None) -> Handle[None]:
        """None is the person."""

"""What the arm is asked to do with one object."""

from dataclasses import dataclass

from hardware.body.height_map import HeightMap
from hardware.runtime.arrays import Array


@dataclass(frozen=True, eq=False)
class Task:
    """`paths` are the acceptable paths, best first. Each is (n, 4): the load's centre, and how far it has turned."""

    load: HeightMap
    paths: tuple[Array, ...]
    obstacles: tuple[HeightMap, ...]
    ends_held: bool

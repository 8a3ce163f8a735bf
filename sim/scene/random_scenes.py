"""Random things and tables, with the words that a simulated person has for them."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar, get_args

import numpy as np

from hardware.body.settings import Table
from sim.scene.description import Prop, Scene, Shape

T = TypeVar("T")
SHAPES: tuple[Shape, ...] = get_args(Shape)
USUAL_SIZES = {
    "box": (0.065, 0.065, 0.065),
    "ball": (0.06, 0.06, 0.06),
    "can": (0.055, 0.055, 0.1),
    "cup": (0.06, 0.06, 0.075),
    "bottle": (0.055, 0.055, 0.16),
    "bowl": (0.13, 0.13, 0.05),
    "duck": (0.08, 0.06, 0.07),
    "teddy": (0.08, 0.06, 0.1),
}
# The ranges of hue in degrees, saturation and value that each word covers.
COLOURS = {
    "red": ((-12, 10), (0.72, 1), (0.6, 1)),
    "orange": ((21, 37), (0.72, 1), (0.85, 1)),
    "yellow": ((48, 66), (0.62, 1), (0.8, 1)),
    "green": ((95, 155), (0.55, 1), (0.4, 0.9)),
    "blue": ((202, 240), (0.58, 1), (0.55, 1)),
    "purple": ((263, 295), (0.5, 0.95), (0.45, 0.85)),
    "pink": ((320, 350), (0.25, 0.58), (0.9, 1)),
    "brown": ((18, 34), (0.55, 0.85), (0.3, 0.58)),
    "black": ((0, 360), (0, 0.2), (0.02, 0.18)),
    "grey": ((0, 360), (0, 0.07), (0.36, 0.66)),
    "white": ((0, 360), (0, 0.06), (0.88, 1)),
}
# How each size word scales width and height.
SIZES = {
    "big": (1.35, 1.35),
    "small": (0.72, 0.72),
    "tall": (1, 1.4),
    "short": (1, 0.7),
    "wide": (1.35, 1),
    "narrow": (0.72, 1),
}
_SIZE_SPREAD = 0.08  # standard deviation of the log of an object's scale
_ASPECT_SPREAD = 0.04  # the same, for width and height separately
_OBLONG_CHANCE = 0.4  # that a box is not a cube
_TRIES_A_SPOT = 30


@dataclass(frozen=True)
class Sample:
    prop: Prop
    colour: str
    size: str | None

    @property
    def noun(self) -> str:
        return str(self.prop.shape)


def pick(rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def sample(
    rng: np.random.Generator,
    name: str,
    at: tuple[float, float],
    shape: Shape | None = None,
    colour: str | None = None,
    size: str | None = None,
) -> Sample:
    shape, colour = shape or pick(rng, SHAPES), colour or pick(rng, list(COLOURS))
    hue, saturation, value = (rng.uniform(*limits) for limits in COLOURS[colour])
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value))
    width, height = SIZES.get(size or "", (1, 1))
    scale = np.exp(rng.normal(0, _SIZE_SPREAD) + rng.normal(0, _ASPECT_SPREAD, 2)) * (width, height)
    scale = np.full(3, scale[0]) if shape == "ball" else scale[[0, 0, 1]]
    if shape == "box" and rng.random() < _OBLONG_CHANCE:
        scale = scale * np.exp(rng.normal(0, [0.25, 0.2, 0.2]))
    x, y, z = np.round(scale * USUAL_SIZES[shape], 4).tolist()
    prop = Prop(id=name, shape=shape, colour=(red, green, blue), size=(x, y, z), at=at, yaw=rng.uniform(-np.pi, np.pi))
    return Sample(prop, colour, size)


def places(rng: np.random.Generator, count: int, table: Table, apart: float = 0.17) -> list[tuple[float, float]]:
    """Spots in the middle of the table, where the arm works easily."""
    low, high = np.transpose([table.x, table.y]) + np.array([[0.16, 0.18], [-0.18, -0.18]])
    while True:
        spots: list[tuple[float, float]] = []
        for x, y in rng.uniform(low, high, (_TRIES_A_SPOT * count, 2)).round(3).tolist():
            if all(np.hypot(x - a, y - b) >= apart for a, b in spots):
                spots.append((x, y))
            if len(spots) == count:
                return spots


def tableful(rng: np.random.Generator, count: int, table: Table, twins: float = 0.35) -> list[Sample]:
    """`twins` is the chance that a thing has the shape of the one before it, which makes commands ambiguous."""
    things: list[Sample] = []
    for index, at in enumerate(places(rng, count, table)):
        shape = things[-1].prop.shape if things and rng.random() < twins else pick(rng, SHAPES)
        free = [c for c in COLOURS if not any(t.prop.shape == shape and t.colour == c for t in things)]
        things.append(sample(rng, f"o{index}", at, shape, pick(rng, free)))
    return things


def scene_of(things: list[Sample]) -> Scene:
    return Scene(objects=tuple(thing.prop for thing in things))

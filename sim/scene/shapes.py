"""Every solid in the simulator is a union of convex parts, and a part is the hull of some points."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from hardware.body.convex_hulls import CUBE, Mesh, hull, joined, lathe
from hardware.runtime.arrays import Array
from sim.scene.description import Prop

_STAVES = 20  # convex pieces in a vessel's wall


def _ellipsoid(centre: Sequence[float], radii: Sequence[float], rings: int = 9) -> Array:
    """An ellipsoid, cut flat where it would go below zero so that it can stand."""
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, rings)
    angles = np.linspace(0, 2 * np.pi, 2 * rings - 2, endpoint=False)
    points = lathe(np.column_stack([np.cos(latitudes), np.sin(latitudes)]), angles) * radii + centre
    return np.maximum(points, [-np.inf, -np.inf, 0])


def _vessel(foot: float, wall: float, floor: float) -> list[Array]:
    """A floor and a ring of wall pieces. The rim has radius 1 and height 1."""
    staves = np.linspace(0, 2 * np.pi, _STAVES + 1)
    profile = [(foot, 0), (foot - wall, 0), (1, 1), (1 - wall, 1)]
    return [lathe([(foot, 0), (foot, floor)]), *(lathe(profile, staves[i : i + 2]) for i in range(_STAVES))]


@cache
def _outline(shape: str) -> list[Array]:
    """A shape's parts, at any scale."""
    return {
        "box": lambda: [CUBE],
        "ball": lambda: [_ellipsoid((0, 0, 1), (1, 1, 1), 17)],
        "can": lambda: [lathe([(1, 0), (1, 0.97), (0.94, 1)])],
        "cup": lambda: _vessel(0.82, 0.14, 0.08),
        "bowl": lambda: _vessel(0.7, 0.07, 0.1),
        "bottle": lambda: [lathe([(1, 0), (1, 0.62), (0.85, 0.7), (0.4, 0.8)]), lathe([(0.4, 0.78), (0.4, 1)])],
        "duck": lambda: [
            _ellipsoid((-0.02, 0, 0.24), (0.43, 0.5, 0.34), 11),
            _ellipsoid((0.19, 0, 0.74), (0.21, 0.28, 0.26)),
            _ellipsoid((0.4, 0, 0.7), (0.1, 0.14, 0.05), 5),
            _ellipsoid((-0.38, 0, 0.48), (0.12, 0.16, 0.16), 5),
        ],
        "teddy": lambda: [
            _ellipsoid((0, 0, 0.24), (0.35, 0.5, 0.36), 11),
            _ellipsoid((0, 0, 0.74), (0.26, 0.35, 0.22)),
            _ellipsoid((0, 0.32, 0.7), (0.1, 0.12, 0.07), 5),
            *(_ellipsoid((side * 0.21, 0, 0.92), (0.1, 0.08, 0.08), 5) for side in (-1, 1)),
            *(_ellipsoid((side * 0.37, 0.05, 0.4), (0.13, 0.19, 0.16), 7) for side in (-1, 1)),
            *(_ellipsoid((side * 0.28, 0.24, 0.07), (0.15, 0.26, 0.11), 7) for side in (-1, 1)),
        ],
    }[shape]()


@cache
def _unscaled_meshes(shape: str) -> list[Mesh]:
    return [hull(part) for part in _outline(shape)]


def parts(prop: Prop) -> list[Mesh]:
    """A plain shape's parts, stretched to its size, about the centre of its bounding box."""
    meshes = _unscaled_meshes(prop.shape)
    everything = joined(meshes)[0]
    low, high = everything.min(0), everything.max(0)
    return [((vertices - (low + high) / 2) / (high - low) * prop.extent, faces) for vertices, faces in meshes]


def as_obj(meshes: Sequence[Mesh]) -> str:
    """Wavefront text with an object for each part. PyBullet collides with the convex hull of each object."""
    lines = []
    start = 1
    for vertices, faces in meshes:
        lines.append(f"o part{start}")
        lines += [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in vertices.tolist()]
        lines += [f"f {a} {b} {c}" for a, b, c in (faces + start).tolist()]
        start += len(vertices)
    return "\n".join(lines) + "\n"

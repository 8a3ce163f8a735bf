"""A prop as a rigid body: its collision shape, its mass and its centre of mass."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from hardware.body.convex_hulls import Mesh, centroid, hull
from hardware.runtime import native_libraries as native
from hardware.runtime.arrays import Array, turning
from sim.physics.convex_decomposition import convex_parts
from sim.physics.surfaces import Drawn, look_of
from sim.scene import shapes
from sim.scene.description import Prop
from sim.scene.scans import KEPT_SCANS, Scan

with native.quiet():
    import pybullet as bullet

_SHAPE_DENSITY = 300.0  # kg per cubic metre of a plain shape's bounding box
_SCAN_DENSITY = 350.0  # kg per cubic metre of a scan's solid, between a box of cereal and wood
_LIGHTEST = 0.04  # kg
_HEAVIEST = 1.0  # kg
_SOLES = (0.0015, 0.003, 0.005)  # metres of a scan's underside that are made flat: the least on which it stands
_STEADY = 0.002  # metres by which the centre of mass must be inside the sole
_MOST_CORNERS = 60  # a part with more is thinned out
_ROUND = 1e-4  # metres by which the sides of a sphere may differ
_LOW_CENTRE = 0.15  # share of its height by which a plain shape's centre of mass is under its middle
_LATERAL_FRICTION = 0.8
_SPINNING_FRICTION = 0.002
_ROLLING_FRICTION = 0.001


@dataclass(eq=False)
class Body:
    """`balance` is the offset from the bounding box's centre to the centre of mass, by which PyBullet places a body."""

    prop: Prop
    look: Drawn
    size: Array
    handle: int
    balance: Array
    peak: float = 0.0


def _thinned(points: Array) -> Array:
    """The furthest point in each of some directions."""
    if len(points) <= _MOST_CORNERS:
        return points
    around = turning(np.radians(np.arange(0, 360, 15)))[..., 0]
    slopes = np.radians([-88, -70, -45, -20, 0, 20, 45, 70, 88])
    directions = np.array([[*(np.cos(slope) * flat), np.sin(slope)] for slope in slopes for flat in around])
    return points[np.unique((points / (np.ptp(points, axis=0) + 1e-9) @ directions.T).argmax(0))]


def _with_sole(parts: list[Array], bottom: float, balance: Array) -> list[Array]:
    """Gives the parts a flat underside. Scanners round it off, so without this a scan would rock or roll."""

    def stands(depth: float) -> bool:
        sole = points[points[:, 2] < bottom + depth, :2]
        return len(sole) > 2 and (ConvexHull(sole, qhull_options="QJ").equations @ [*balance[:2], 1]).max() < -_STEADY

    points = np.concatenate(parts)
    depth = next(filter(stands, _SOLES), _SOLES[0])
    soles = [part[part[:, 2] < bottom + depth] * [1, 1, 0] + [0, 0, bottom] for part in parts]
    return [np.vstack(pair) for pair in zip(parts, soles, strict=True)]


@lru_cache(KEPT_SCANS)
def _solid(scan: Scan, size: tuple[float, ...]) -> tuple[list[Mesh], float, Array]:
    """A scan's convex parts at a size, its mass, and its centre of mass."""
    half = np.divide(size, 2)
    parts = [part * size / scan.size for part in convex_parts(scan)]
    volumes = [ConvexHull(part).volume for part in parts]
    balance = np.average([centroid(part) for part in parts], axis=0, weights=volumes)
    standing = _with_sole([part.clip(-half, half) for part in parts], -half[2], balance)
    return [hull(_thinned(part), "QJ") for part in standing], _SCAN_DENSITY * sum(volumes), balance


def create(call: Callable[..., Any], prop: Prop, physics: bool, folder: Path) -> Body:
    """`call` calls a function of PyBullet, which reads meshes from `folder`. With no physics, every shape is a box."""
    size = prop.extent
    balance = np.zeros(3)
    mass = _SHAPE_DENSITY * size.prod()
    if prop.shape == "box" or not physics:
        shape = call("createCollisionShape", bullet.GEOM_BOX, halfExtents=size / 2)
    elif prop.shape == "ball" and np.ptp(size) < _ROUND:
        shape = call("createCollisionShape", bullet.GEOM_SPHERE, radius=size[0] / 2)
    else:
        if scan := prop.scan:
            parts, mass, balance = _solid(scan, tuple(size))
        else:
            parts = shapes.parts(prop)
            balance[2] = 0.0 if prop.shape in ("ball", "can") else -_LOW_CENTRE * size[2]
        (folder / "prop.obj").write_text(shapes.as_obj([(vertices - balance, faces) for vertices, faces in parts]))
        shape = call("createCollisionShape", bullet.GEOM_MESH, fileName=str(folder / "prop.obj"))
    handle = call("createMultiBody", float(np.clip(mass, _LIGHTEST, _HEAVIEST)), shape)
    call("changeDynamics", handle, -1, lateralFriction=_LATERAL_FRICTION, spinningFriction=_SPINNING_FRICTION)
    if prop.shape == "ball":
        call("changeDynamics", handle, -1, rollingFriction=_ROLLING_FRICTION)
    return Body(prop, look_of(prop), size, handle, balance)

"""Convex solids, each stored as the points whose convex hull it is."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from scipy.spatial import ConvexHull

from hardware.runtime.arrays import Array

Mesh = tuple[Array, Array]  # vertices and triangles
CUBE = np.array(list(product((-0.5, 0.5), repeat=3)))
_SLICE = 0.05  # metres of a solid's length that one sphere covers, at most


def lathe(profile: Sequence[tuple[float, float]] | Array, angles: Array | None = None) -> Array:
    """Sweep (radius, z) points about the z axis."""
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False) if angles is None else angles
    return np.array([[r * np.cos(angle), r * np.sin(angle), z] for r, z in profile for angle in angles])


def hull(points: Array, options: str | None = None) -> Mesh:
    return points, ConvexHull(points, qhull_options=options).simplices


def centroid(points: Array) -> Array:
    """The centre of volume of the hull of the points."""
    inside = points.mean(0)
    corners = points[ConvexHull(points).simplices] - inside
    return inside + np.average(corners.sum(1) / 4, axis=0, weights=np.abs(np.linalg.det(corners)))


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """Several meshes as one."""
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
    triangles = [faces + start for (_, faces), start in zip(meshes, starts, strict=False)]
    return np.concatenate([vertices for vertices, _ in meshes]), np.concatenate(triangles)


def cover(points: Array) -> Array:
    """Spheres (n, 4) that hold the hull of the points: one for each slice across its length."""
    corners = points[ConvexHull(points).simplices]
    starts = corners.reshape(-1, 3)
    ends = np.roll(corners, 1, axis=1).reshape(-1, 3)
    axis = np.linalg.eigh(np.cov(starts.T))[1][:, -1]
    first = starts @ axis
    last = ends @ axis
    cuts = np.linspace(first.min(), first.max(), int(np.ptp(first) / _SLICE) + 2)
    spheres = []
    for low, high in pairwise(cuts):
        inside = (np.maximum(first, last) >= low) & (np.minimum(first, last) <= high)
        shares = ((np.array([[low], [high]]) - first) / (last - first + 1e-12)).clip(0, 1)[:, inside, None]
        extremes = (starts[inside] + shares * (ends - starts)[inside]).reshape(-1, 3)
        middle = (extremes.min(0) + extremes.max(0)) / 2
        spheres.append([*middle, np.linalg.norm(extremes - middle, axis=1).max()])
    return np.array(spheres)

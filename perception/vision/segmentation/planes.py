"""Planes in a cloud, by RANSAC. Open3D's runs on several threads, and gives another plane each time despite its seed."""

import numpy as np

from hardware.runtime.arrays import Array

_MOST_SCORED = 500  # points that each candidate plane is scored on
_UNDER = 4  # tolerances below a plane, beyond which a point counts against it
_UNDER_PENALTY = 3  # inliers that each such point cancels
_TOLERANCE = 0.005  # metres
_TRIALS = 200


def fitted(points: Array) -> tuple[Array, Array]:
    """The least-squares plane: its middle, and its axes as rows, with the normal last."""
    return points.mean(0, dtype=float), np.linalg.eigh(np.cov(points.T))[1].T[::-1]


def inliers(points: Array, tolerance: float, trials: int, lowest: bool = False) -> Array:
    """Whether each point is on the plane that holds the most. For the `lowest`, points under a plane count against it."""
    first, second, third = points[np.random.default_rng(0).integers(len(points), size=(3, trials))]
    normals = np.cross(second - first, third - first)
    lengths = np.linalg.norm(normals, axis=1)
    normals /= np.copysign(np.maximum(lengths, 1e-12), normals[:, 2])[:, None]
    offsets = (normals * first).sum(1)
    voters = points[:: 1 + len(points) // _MOST_SCORED]
    heights = voters @ normals.T - offsets
    votes = np.count_nonzero(np.abs(heights) < tolerance, 0)
    if lowest:
        votes -= _UNDER_PENALTY * np.count_nonzero(heights < -_UNDER * tolerance, 0)
    best = np.where(lengths > 0, votes, -np.inf).argmax()
    return np.abs(points @ normals[best] - offsets[best]) < tolerance


def largest_plane(points: Array) -> tuple[Array, Array]:
    return fitted(points[inliers(points, _TOLERANCE, _TRIALS)])

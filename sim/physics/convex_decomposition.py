"""Approximate convex decomposition of a scan, by V-HACD, since PyBullet moves only convex parts."""

import hashlib
import io
from contextlib import suppress
from functools import lru_cache
from zipfile import BadZipFile

import numpy as np
import vhacdx
from platformdirs import user_cache_path
from scipy.spatial import ConvexHull

from hardware.runtime.arrays import Array
from sim.scene.scans import KEPT_SCANS, Scan

_DENT = 0.06  # share of a scan's width: a shallower hollow is ignored
_DENTED = 0.05  # share of the hull's area: a scan with less of it over hollows is taken as convex
_THINNEST = 0.003  # of a part, as a share of the scan's length
_VHACD = {
    "maxConvexHulls": 96,  # with fewer, the wall of a bowl is several millimetres too thick
    "resolution": 50_000,
    "maxRecursionDepth": 8,
    "minimumVolumePercentErrorAllowed": 4,
    "asyncACD": False,
}


def _is_convex(scan: Scan) -> bool:
    """Whether nearly all rays cast inwards from the scan's hull meet its surface within a short distance."""
    vertices = scan.mesh[0]
    hull = ConvexHull(vertices)
    normals = hull.equations[:, :3]
    corners = vertices[hull.simplices]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    dent = _DENT * np.median(np.ptp(vertices @ np.linalg.eigh(np.cov(vertices.T))[1], axis=0))
    rays = np.hstack([corners.mean(1) + dent * normals, -normals]).astype(np.float32)
    dented = scan.raycaster.cast_rays(rays, nthreads=1)["t_hit"].numpy() > 2 * dent
    return bool(np.average(dented, weights=areas) < _DENTED)


def _thickened(points: Array, least: float) -> Array:
    """Thickens a flat part to `least`, since one that lies on a single face of the mesh has no volume."""
    for axis in np.linalg.eigh(np.cov(points.T))[1].T:
        if np.ptp(points @ axis) < least:
            points = np.vstack([points - axis * least / 2, points + axis * least / 2])
    return points


@lru_cache(KEPT_SCANS)
def convex_parts(scan: Scan) -> list[Array]:
    """The points that each part is the hull of. A decomposition is kept in the user's cache folder."""
    vertices, triangles = scan.mesh
    if _is_convex(scan):
        return [vertices[ConvexHull(vertices).vertices]]
    name = hashlib.sha256(vertices.tobytes() + triangles.tobytes() + repr(_VHACD).encode()).hexdigest()
    file = user_cache_path("heedful") / "convex-parts" / f"{name}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile):
        return list(np.load(io.BytesIO(file.read_bytes())).values())
    faces = np.insert(triangles, 0, 3, axis=1).ravel().astype(np.uint32)  # each starts with its number of corners
    parts = [
        _thickened(points, _THINNEST * scan.size.max()) for points, _ in vhacdx.compute_vhacd(vertices, faces, **_VHACD)
    ]
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez(file, *parts)
    return parts

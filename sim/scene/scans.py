"""A mesh file with its own colours, read once."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from hardware.body.convex_hulls import Mesh
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem
from hardware.runtime.open3d_import import o3d

KEPT_SCANS = 100  # in the cache
_THINNEST = 1e-4  # of a mesh, as a share of its length


def raycaster(mesh: Mesh) -> Any:
    scene = o3d.t.geometry.RaycastingScene(nthreads=1)
    scene.add_triangles(mesh[0].astype(np.float32), mesh[1].astype(np.uint32))
    return scene


@dataclass(frozen=True, eq=False)
class Scan:
    """The mesh lies about the centre of its bounding box.

    With a `texture`, `paint` holds each vertex's (u, v) in it. With none, it holds each vertex's colour.
    """

    mesh: Mesh
    paint: Array
    texture: Array | None

    @cached_property
    def size(self) -> Array:
        return np.ptp(self.mesh[0], axis=0)

    @cached_property
    def raycaster(self) -> Any:
        return raycaster(self.mesh)

    @cached_property
    def mean_colour(self) -> Array:
        return self.colours(self.paint).mean(0)

    def colours(self, paint: Array) -> Array:
        """The colours (n, 3) for values of `paint`. A texture repeats, and its v runs upwards."""
        if self.texture is None:
            return paint
        height, width = self.texture.shape[:2]
        columns, rows = (np.where((paint < 0) | (paint > 1), paint % 1, paint) * [width - 1, height - 1]).round().T
        return self.texture[height - 1 - rows.astype(int), columns.astype(int)]


def read_scan(path: Path, coloured: bool, y_up: bool) -> Scan:
    """Raises Problem. A file that has changed is read again."""
    return _read(path, coloured, y_up, path.stat().st_mtime_ns if path.is_file() else 0)


@lru_cache(KEPT_SCANS)
def _read(path: Path, coloured: bool, y_up: bool, _changed: int) -> Scan:
    from hardware.body.mesh_files import read_pieces  # here, since trimesh is slow to import
    from sim.scene.textures import painted

    vertices, triangles, paint, texture = painted(path, read_pieces(path, coloured))
    if y_up:
        vertices = vertices[:, [0, 2, 1]] * [1, -1, 1]
    used = vertices[np.unique(triangles)]
    low, high = used.min(0), used.max(0)
    spread = np.linalg.svd(used - used.mean(0), compute_uv=False)
    if len(used) < 4 or spread[-1] <= _THINNEST * spread[0]:
        raise Problem(f"mesh {path}: flat, so it holds no solid; give it a thickness")
    return Scan((vertices.clip(low, high) - (low + high) / 2, triangles), paint, texture)

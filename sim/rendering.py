"""Pictures of the simulated room, by casting rays. It needs no display, and no access to the physics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hardware.arrays import Array, turning
from hardware.camera import Frame, Lens
from hardware.geometry import o3d
from hardware.settings import Table
from hardware.solids import CUBE, Mesh, hull
from sim.scene import Prop
from sim.shapes import joined, parts

_SUN = np.array([0.35, -0.45, 0.82], np.float32)
_SKY = (226, 231, 237)
TABLE_HEIGHT = 0.74


@dataclass(frozen=True, eq=False)
class Surface:
    """A mesh of one colour, in the world's frame."""

    mesh: Mesh
    colour: Sequence[float]


def standing(prop: Prop) -> Surface:
    vertices, triangles = joined(parts(prop))
    flat = vertices[:, :2] @ turning(prop.yaw).T + prop.at
    return Surface((np.column_stack([flat, vertices[:, 2] + prop.size[2] / 2]), triangles), prop.colour)


def slabs(table: Table) -> list[tuple[Array, Array, Sequence[float]]]:
    """Centre, size and colour of the table top, the arm's stand and the floor."""
    top = np.array([np.ptp(table.x), np.ptp(table.y), 0.04])
    return [
        (table.centre - [0, 0, 0.02], top, (214, 190, 156)),
        (np.array([0, 0, -TABLE_HEIGHT / 2]), np.array([0.32, 0.32, TABLE_HEIGHT]), (84, 90, 100)),
        (np.array([0, 0, -TABLE_HEIGHT - 0.05]), np.array([30, 30, 0.1]), _SKY),
    ]


def furniture(table: Table) -> list[Surface]:
    legs = [
        (np.array([x, y, -TABLE_HEIGHT / 2 - 0.01]), np.array([0.04, 0.04, TABLE_HEIGHT - 0.02]), (84, 90, 100))
        for x in np.add(table.x, [0.05, -0.05])
        for y in np.add(table.y, [0.05, -0.05])
    ]
    return [Surface(hull(CUBE * size + centre), colour) for centre, size, colour in [*slabs(table), *legs]]


def _covered(surfaces: Sequence[Surface], lens: Lens) -> tuple[list[Surface], Array]:
    """The surfaces that are in the picture, and the pixels that they may fall on."""
    shown, mask = [], np.zeros((lens.height, lens.width), bool)
    for surface in surfaces:
        pixels, depth = lens.project(surface.mesh[0])
        (left, top), (right, bottom) = (pixels.min(0) - 1).clip(0), (pixels.max(0) + 2).clip(0)
        window = mask[top:bottom, left:right] if depth.min() > 0 else mask
        if window.size:
            window[:] = True
            shown.append(surface)
    return shown, mask


def render_over(background: Frame, surfaces: Sequence[Surface]) -> Frame:
    """Draw in front of a picture of what never moves, casting only the rays that can matter."""
    lens, colour, depth = background.lens, background.colour.copy(), background.depth.copy()
    shown, mask = _covered(surfaces, lens)
    if shown:
        paint, distance = _cast(shown, lens.eye, lens.rays[mask], shadows=False)
        nearer = (distance > 0) & ((distance < depth[mask]) | (depth[mask] == 0))
        mask[mask] = nearer
        colour[mask], depth[mask] = paint[nearer], distance[nearer]
    return Frame(colour, depth, lens)


def render(surfaces: Sequence[Surface], lens: Lens, shadows: bool = False) -> Frame:
    return Frame(*_cast(surfaces, lens.eye, lens.rays, shadows), lens)


def _cast(surfaces: Sequence[Surface], eye: Array, directions: Array, shadows: bool) -> tuple[Array, Array]:
    vertices, triangles = joined([surface.mesh for surface in surfaces])
    scene = o3d.t.geometry.RaycastingScene(nthreads=1)
    scene.add_triangles(vertices.astype(np.float32), triangles.astype(np.uint32))
    rays = np.empty((*directions.shape[:-1], 6), np.float32)
    rays[..., :3], rays[..., 3:] = eye, directions
    hits = scene.cast_rays(rays, nthreads=1 + (directions.ndim == 3))  # a whole picture is worth a second thread
    depth = np.nan_to_num(hits["t_hit"].numpy(), posinf=0)
    face = np.minimum(hits["primitive_ids"].numpy(), len(triangles))  # a miss has the largest id

    # Shading is flat, so it is worked out once for each triangle.
    corners = vertices[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals *= np.sign(((eye - corners[:, 0]) * normals).sum(1))[:, None]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-15
    paint = np.repeat([s.colour for s in surfaces], [len(s.mesh[1]) for s in surfaces], axis=0)

    def shaded(sun: float) -> Array:
        brightness = 0.62 + 0.12 * normals[:, 2] + sun * (normals @ _SUN).clip(0)
        return np.vstack([paint * brightness[:, None], _SKY]).clip(0, 255).astype(np.uint8)[face]

    colour = shaded(0.32)
    if shadows:
        rays[..., :3] += rays[..., 3:] * (depth[..., None] - 0.002)
        rays[..., 3:] = _SUN
        colour = np.where(scene.test_occlusions(rays).numpy()[..., None], shaded(0.1), colour)
    return colour, depth

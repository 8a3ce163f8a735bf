"""Pictures of the simulated room, by casting rays. It needs no display, and no access to the physics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hardware.body.convex_hulls import CUBE, hull, joined
from hardware.body.settings import Table
from hardware.devices.camera import Frame, Lens
from hardware.runtime.arrays import Array
from sim.physics.surfaces import Drawn, Placed, Surface
from sim.scene.scans import raycaster

_SUN = np.array([0.35, -0.45, 0.82], np.float32)
_SKY = (226, 231, 237)
_NOTHING = Surface((np.zeros((3, 3)), np.array([[0, 1, 2]])), _SKY)  # a triangle with no area
_MANY_RAYS = 100_000  # more than this are worth a second thread
_IN_SUN = 0.32  # strength of the sunlight
_IN_SHADOW = 0.1
TABLE_HEIGHT = 0.74  # metres
_AMBIENT = 0.62
_SKYLIGHT = 0.12  # added on a face that looks up
_SHADOW_BIAS = 0.002  # metres off a surface that its shadow ray starts, so that it does not hit that surface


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


def _covered(surfaces: Sequence[Drawn], lens: Lens) -> tuple[list[Drawn], Array]:
    """The surfaces that are in the picture, and the pixels that they may fall on."""
    shown = []
    mask = np.zeros((lens.height, lens.width), bool)
    for surface in surfaces:
        pixels, depth = lens.project(surface.outline)
        (left, top) = (pixels.min(0) - 1).clip(0)
        (right, bottom) = (pixels.max(0) + 2).clip(0)
        window = mask[top:bottom, left:right] if depth.min() > 0 else mask
        if window.size:
            window[:] = True
            shown.append(surface)
    return shown, mask


def render_over(background: Frame, surfaces: Sequence[Drawn]) -> Frame:
    """Draw in front of a picture of what never moves, casting only the rays that can matter."""
    lens = background.lens
    colour = background.colour.copy()
    depth = background.depth.copy()
    shown, mask = _covered(surfaces, lens)
    if shown:
        paint, distance = _cast(shown, lens.eye, lens.rays[mask], shadows=False)
        nearer = (distance > 0) & ((distance < depth[mask]) | (depth[mask] == 0))
        mask[mask] = nearer
        colour[mask] = paint[nearer]
        depth[mask] = distance[nearer]
    return Frame(colour, depth, lens)


def render(surfaces: Sequence[Drawn], lens: Lens, shadows: bool = False) -> Frame:
    return Frame(*_cast(surfaces, lens.eye, lens.rays, shadows), lens)


def _brightness(corners: Array, eye: Array, sun: Array) -> Array:
    """The flat shading of triangles (n, 3, 3), under each strength of the sun: (suns, n, 1)."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals *= np.sign(((eye - corners[:, 0]) * normals).sum(1))[:, None]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-15
    return (_AMBIENT + _SKYLIGHT * normals[:, 2] + np.outer(sun, (normals @ _SUN).clip(0)))[..., None]


def _cast_plain(surfaces: Sequence[Surface], eye: Array, rays: Array, sun: Array) -> tuple[Array, Array, Any]:
    """Colours under each strength of the sun, distances, and the raycaster."""
    vertices, triangles = mesh = joined([surface.mesh for surface in surfaces])
    scene = raycaster(mesh)
    hits = scene.cast_rays(rays, nthreads=1 + (len(rays) > _MANY_RAYS))
    face = np.minimum(hits["primitive_ids"].numpy(), len(triangles))  # a miss has the largest id
    paint = np.repeat([s.colour for s in surfaces], [len(s.mesh[1]) for s in surfaces], axis=0)
    shaded = np.insert(paint * _brightness(vertices[triangles], eye, sun), len(triangles), _SKY, axis=1)
    return shaded.clip(0, 255).astype(np.uint8).take(face, axis=1), hits["t_hit"].numpy(), scene


def _draw_scan(placed: Placed, eye: Array, rays: Array, sun: Array, colours: Array, depth: Array) -> None:
    """Draw into `colours` and `depth`, where the scan is nearer."""
    scan = placed.scan
    near = placed.within_reach(eye, rays[:, 3:])
    if not len(near):
        return
    hits = scan.raycaster.cast_rays(placed.own_rays(rays[near]), nthreads=1)
    nearer = hits["t_hit"].numpy() < depth[near]
    corners = scan.mesh[1][hits["primitive_ids"].numpy()[nearer]]
    u, v = hits["primitive_uvs"].numpy()[nearer].T
    paint = np.einsum("cn,nck->nk", [1 - u - v, u, v], scan.paint[corners])
    colour = scan.colours(paint) if placed.colour is None else placed.colour
    colours[:, near[nearer]] = (colour * _brightness(placed.in_world(scan.mesh[0][corners]), eye, sun)).clip(0, 255)
    depth[near[nearer]] = hits["t_hit"].numpy()[nearer]


def _cast(surfaces: Sequence[Drawn], eye: Array, directions: Array, shadows: bool) -> tuple[Array, Array]:
    rays = np.empty((directions.size // 3, 6), np.float32)
    rays[:, :3] = eye
    rays[:, 3:] = directions.reshape(-1, 3)
    sun = np.array([_IN_SUN, _IN_SHADOW] if shadows else [_IN_SUN])
    scans = [surface for surface in surfaces if isinstance(surface, Placed)]
    plain = [surface for surface in surfaces if isinstance(surface, Surface)]
    colours, depth, scene = _cast_plain(plain or [_NOTHING], eye, rays, sun)
    for placed in scans:
        _draw_scan(placed, eye, rays, sun, colours, depth)
    colour, depth = colours[0], np.nan_to_num(depth, posinf=0)
    if shadows:
        rays[:, :3] += rays[:, 3:] * (depth[:, None] - _SHADOW_BIAS)
        rays[:, 3:] = _SUN
        shadowed = scene.test_occlusions(rays).numpy()
        for placed in scans:
            shadowed |= placed.scan.raycaster.test_occlusions(placed.own_rays(rays)).numpy()
        colour = np.where(shadowed[:, None], colours[1], colour)
    return colour.reshape(directions.shape), depth.reshape(directions.shape[:-1])

"""What the simulated cameras can draw: meshes of one colour, and scans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.body.convex_hulls import CUBE, Mesh, joined
from hardware.runtime.arrays import Array
from sim.scene.description import Prop
from sim.scene.scans import Scan
from sim.scene.shapes import parts


@dataclass(frozen=True, eq=False)
class Surface:
    """A mesh of one colour."""

    mesh: Mesh
    colour: Sequence[float]

    @property
    def outline(self) -> Array:
        """Points whose hull holds it."""
        return self.mesh[0]

    def moved(self, rotation: Array, position: Array) -> "Surface":
        return Surface((self.mesh[0] @ rotation.T + position, self.mesh[1]), self.colour)


@dataclass(frozen=True, eq=False)
class Placed:
    """A scan, stretched and turned by `matrix`, about `centre`. With no `colour` it shows its own.

    A scan has many triangles, so rays are taken into its frame, where its raycaster is built only once.
    """

    scan: Scan
    colour: Sequence[float] | None
    matrix: Array
    centre: Array

    @property
    def mesh(self) -> Mesh:
        return self.in_world(self.scan.mesh[0]), self.scan.mesh[1]

    @property
    def outline(self) -> Array:
        """Points whose hull holds it."""
        return self.in_world(CUBE * self.scan.size)

    def moved(self, rotation: Array, position: Array) -> "Placed":
        return Placed(self.scan, self.colour, rotation @ self.matrix, rotation @ self.centre + position)

    def in_world(self, points: Array) -> Array:
        return points @ self.matrix.T + self.centre

    def own_rays(self, rays: Array) -> Array:
        """Origins and directions (n, 6) in the scan's frame. Distances along them stay the same."""
        inverse = np.linalg.inv(self.matrix).T
        return np.hstack([(rays[:, :3] - self.centre) @ inverse, rays[:, 3:] @ inverse]).astype(np.float32)

    def within_reach(self, eye: Array, directions: Array) -> Array:
        """The indices of the rays that pass through its bounding sphere."""
        radius = np.linalg.norm(self.matrix @ self.scan.size) / 2
        towards = self.centre - eye
        along = (directions @ towards.astype(np.float32)) ** 2 / np.einsum("ij,ij->i", directions, directions)
        return np.flatnonzero(towards @ towards - along <= radius**2)


Drawn = Surface | Placed


def look_of(prop: Prop) -> Drawn:
    """The prop about the centre of its bounding box."""
    if scan := prop.scan:
        return Placed(scan, prop.colour, np.diag(prop.extent / scan.size), np.zeros(3))
    return Surface(joined(parts(prop)), prop.mean_colour.tolist())


def standing(prop: Prop) -> Drawn:
    return look_of(prop).moved(Rotation.from_euler("z", prop.yaw).as_matrix(), np.append(prop.at, prop.extent[2] / 2))

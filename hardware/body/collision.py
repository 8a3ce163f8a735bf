"""Whether the arm, the hand or what it carries would touch anything."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hardware.body.arm_model import ArmModel
from hardware.body.height_map import HeightMap
from hardware.body.settings import ArmSettings, PersonZone, Zone
from hardware.runtime.arrays import Array

COLLISION = "something"
_RESTING = 0.004  # metres: a load whose underside is this near a surface stands on it


@dataclass(frozen=True)
class Workspace:
    """An arm, and the zones that it must never enter."""

    arm_model: ArmModel
    settings: ArmSettings
    person: PersonZone
    keep_out: Sequence[Zone]

    def trespassed(self, spheres: Array) -> str | None:
        """The spoken name of the forbidden zone that the spheres enter, or None."""
        centres = spheres[..., :3]
        radii = spheres[..., 3]
        if (np.linalg.norm(centres[..., :2] - self.person.at, axis=-1) - self.person.radius < radii).any():
            return "the person's place"
        for number, zone in enumerate(self.keep_out, 1):
            if (np.linalg.norm(centres - centres.clip(*zone.corners), axis=-1) < radii).any():
                return f"keep-out zone {number}"
        return None

    def free(self, joints: Array, gap: float, obstacles: Sequence[HeightMap]) -> bool:
        return self.hindrance(joints, gap, obstacles) is None

    def hindrance(self, joints: Array, gap: float, obstacles: Sequence[HeightMap]) -> str | None:
        """What is in the way: COLLISION, else the name of a forbidden zone, else None."""
        spheres = self.arm_model.spheres(joints, gap)
        moving = self.arm_model.moving(spheres)
        collides = (
            (moving[..., 2] < moving[..., 3]).any()
            or hits(moving, obstacles, self.settings.clearance)
            or self.arm_model.hits_itself(spheres)
        )
        return COLLISION if collides else self.trespassed(moving)


def hits(spheres: Array, obstacles: Sequence[HeightMap], clearance: float) -> bool:
    """Whether any sphere comes within `clearance` of an obstacle."""
    flat = spheres.reshape(-1, 4)
    for obstacle in obstacles:
        reach = flat[:, 3] + clearance
        beside = np.linalg.norm(flat[:, :2] - obstacle.centre[:2], axis=1) < reach + obstacle.radius
        near = flat[beside & (flat[:, 2] < reach + obstacle.columns[:, 2].max())]
        offsets = near[:, None, :3] - obstacle.columns
        offsets[..., 2] = offsets[..., 2].clip(0)
        if (np.linalg.norm(offsets, axis=-1) < near[:, 3:] + clearance).any():
            return True
    return False


def load_hits(load: HeightMap, poses: Array, obstacles: Sequence[HeightMap], clearance: float) -> bool:
    """Whether the load, at any of the poses (n, 4), comes too near something that is higher than its underside."""
    undersides = poses[:, 2] - load.height / 2 + _RESTING
    for obstacle in obstacles:
        beside = np.linalg.norm(poses[:, :2] - obstacle.centre[:2], axis=1) < load.radius + obstacle.radius + clearance
        near = beside & (undersides < obstacle.top)
        higher = obstacle.columns[:, 2] > undersides[near, None]
        if (higher & (load.outside(obstacle.columns, poses[near]) < clearance)).any():
            return True
    return False

"""Whether the arm, the hand or what it carries would touch anything."""

from collections.abc import Sequence

import numpy as np

from hardware import barrett, pa10
from hardware.arrays import Array
from hardware.relief import Relief

_COLUMN = np.array([[0, 0, z, 0.125] for z in (0.05, 0.14, 0.23, pa10.SHOULDER)])
_UPPER, _LOWER = np.linspace(0, 1, 7)[1:, None], np.linspace(0, 1, 9)[1:, None]
_LIMB_RADII = np.array([0.09] * len(_UPPER) + [0.07] * len(_LOWER))
_HAND = len(_COLUMN) + len(_LIMB_RADII)
_RESTING = 0.004  # a load whose underside is this near a surface stands on it


def body(joints: Array, gap: float) -> Array:
    """Spheres that cover the robot at each of the joint vectors (n, 7): (n, spheres, 4), the hand's last."""
    frames = pa10.frames(joints)
    shoulder, elbow, wrist = (frames[:, None, joint, :3, 3] for joint in (0, 2, 4))
    limbs = np.concatenate([shoulder + _UPPER * (elbow - shoulder), elbow + _LOWER * (wrist - elbow)], 1)
    hand = barrett.spheres(gap)
    placed = hand[:, :3] @ frames[:, 6, :3, :3].mT + frames[:, None, 6, :3, 3]
    centres = np.concatenate([np.tile(_COLUMN[:, :3], (len(joints), 1, 1)), limbs, placed], 1)
    radii = np.concatenate([_COLUMN[:, 3], _LIMB_RADII, hand[:, 3]])
    return np.dstack([centres, np.tile(radii, (len(joints), 1))])


def hits_itself(spheres: Array) -> bool:
    """The joint limits keep neighbouring links apart, which leaves the wrist and hand against the first links."""
    near, far = spheres[:, : len(_COLUMN) + 3, None], spheres[:, None, _HAND - 2 :]
    return bool((np.linalg.norm(near[..., :3] - far[..., :3], axis=-1) < near[..., 3] + far[..., 3]).any())


def hits_table(spheres: Array) -> bool:
    moving = spheres[:, len(_COLUMN) :]
    return bool((moving[..., 2] < moving[..., 3]).any())


def hits(spheres: Array, obstacles: Sequence[Relief], clearance: float) -> bool:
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


def load_hits(load: Relief, poses: Array, obstacles: Sequence[Relief], clearance: float) -> bool:
    """Whether the load, at any of the poses (n, 4), comes too near something that is higher than its underside."""
    undersides = poses[:, 2] - load.height / 2 + _RESTING
    for obstacle in obstacles:
        beside = np.linalg.norm(poses[:, :2] - obstacle.centre[:2], axis=1) < load.radius + obstacle.radius + clearance
        near = beside & (undersides < obstacle.top)
        higher = obstacle.columns[:, 2] > undersides[near, None]
        if (higher & (load.outside(obstacle.columns, poses[near]) < clearance)).any():
            return True
    return False

"""Kinematics of the Mitsubishi PA-10-7C. At all zeros it points straight up."""

import numpy as np
from eaik.IK_DH import DhRobot

from hardware.arrays import Array

JOINTS = ("S1", "S2", "S3", "E1", "E2", "W1", "W2")
SHOULDER, UPPER_ARM, FOREARM, WRIST = 0.317, 0.450, 0.480, 0.070
LIMITS = np.radians([177, 90, 174, 137, 255, 165, 180])  # the tightest that any published description gives
SPEEDS = np.array([1.0, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0])
ACCELERATIONS = np.array([1.67, 1.67, 3.33, 3.33, 3.33, 3.33, 3.33])

_TWISTS = np.radians([-90, 90, -90, 90, -90, 90, 0])
_OFFSETS = np.array([SHOULDER, 0, UPPER_ARM, 0, FOREARM, 0, WRIST])
# With S3 held at zero the other six joints have a closed form.
_SOLVER = DhRobot(_TWISTS, np.zeros(7), _OFFSETS, [(2, 0.0)])


def frames(joints: Array) -> Array:
    """The Denavit-Hartenberg frame after each joint, in the base frame: (..., 7) to (..., 7, 4, 4)."""
    cos, sin = np.cos(joints), np.sin(joints)
    links = np.zeros((*joints.shape, 4, 4))
    links[..., 0, :3] = np.stack([cos, -sin * np.cos(_TWISTS), sin * np.sin(_TWISTS)], -1)
    links[..., 1, :3] = np.stack([sin, cos * np.cos(_TWISTS), -cos * np.sin(_TWISTS)], -1)
    links[..., 2, 1:] = np.stack([np.sin(_TWISTS), np.cos(_TWISTS), _OFFSETS], -1)
    links[..., 3, 3] = 1
    for joint in range(1, 7):
        links[..., joint, :, :] = links[..., joint - 1, :, :] @ links[..., joint, :, :]
    return links


def flange(joints: Array) -> Array:
    return frames(joints)[..., -1, :, :]


def solve(base_from_flange: Array, near: Array) -> Array | None:
    """The exact solution within the limits that is closest to `near`, or None if there is none."""
    solutions = _SOLVER.IK(base_from_flange)
    exact = np.asarray(solutions.Q).reshape(-1, 7)[~np.asarray(solutions.is_LS, bool)]
    exact = near + (exact - near + np.pi) % (2 * np.pi) - np.pi
    exact = np.where(np.abs(exact) > LIMITS, exact - 2 * np.pi * np.sign(exact), exact)
    allowed = exact[(np.abs(exact) <= LIMITS).all(1)]
    return allowed[np.abs(allowed - near).sum(1).argmin()] if len(allowed) else None


def pointing_down(poses: Array) -> Array:
    """Flange frames (..., 4, 4) for x, y, z and yaw. The fingers close along the yaw's direction."""
    cos, sin = np.cos(poses[..., 3]), np.sin(poses[..., 3])
    result = np.zeros((*poses.shape[:-1], 4, 4))
    result[..., 0, 0], result[..., 0, 1], result[..., 1, 0], result[..., 1, 1] = -cos, -sin, -sin, cos
    result[..., 2, 2], result[..., 3, 3] = -1, 1
    result[..., :3, 3] = poses[..., :3]
    return result


def downward_pose(joints: Array) -> Array:
    """The flange's x, y, z and yaw. The yaw is not wrapped, so that it tells how far W2 can still turn."""
    frame = flange(joints)
    yaw, unwrapped = np.arctan2(-frame[1, 0], -frame[0, 0]), joints[0] - joints[6]
    return np.append(frame[:3, 3], yaw + 2 * np.pi * np.round((unwrapped - yaw) / (2 * np.pi)))


PARKED = np.array([0.0, -0.12, 0.0, 1.98, 0.0, np.pi - 1.86, 0.0])  # pointing down, behind all that the camera watches

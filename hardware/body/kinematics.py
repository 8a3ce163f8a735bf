"""Kinematics of a chain of revolute joints. A pose is the flange's x, y, z and yaw while it points down."""

from collections.abc import Sequence

import numpy as np

from hardware.body.urdf import Joint
from hardware.runtime.arrays import Array, unit

_STRIDE = np.array([0.15, 0.15, 0.15, 0.7])  # metres and radians that the target moves between two Newton steps
_MOST_ITERATIONS = 10  # Newton steps at the final target
_TOLERANCE = 1e-6  # metres and radians
_LONGEST_STEP = 0.5  # radians of any joint in one Newton step
_DAMPING = 1e-6  # keeps a step finite near a singularity
_SAME_POSTURE = 0.05  # radians by which any joint may differ


def pointing_down(poses: Array) -> Array:
    """Flange frames (..., 4, 4). The fingers close along the yaw's direction."""
    cos = np.cos(poses[..., 3])
    sin = np.sin(poses[..., 3])
    result = np.zeros((*poses.shape[:-1], 4, 4))
    result[..., 0, 0] = -cos
    result[..., 0, 1] = -sin
    result[..., 1, 0] = -sin
    result[..., 1, 1] = cos
    result[..., 2, 2] = -1
    result[..., 3, 3] = 1
    result[..., :3, 3] = poses[..., :3]
    return result


def _cross(one: Array, other: Array) -> Array:
    return one[..., [1, 2, 0]] * other[..., [2, 0, 1]] - one[..., [2, 0, 1]] * other[..., [1, 2, 0]]


class KinematicChain:
    """`path` leads from the base to the flange. The `locked` joints, counted from 1, stay at their parked angles."""

    def __init__(self, path: Sequence[Joint], mount: Array, tool: Array, parked: Array, locked: Sequence[int]) -> None:
        moving = list[Joint]()
        origins = list[Array]()
        offset = mount
        for joint in path:
            offset = offset @ joint.origin
            if joint.kind != "fixed":
                moving = [*moving, joint]
                origins = [*origins, offset]
                offset = np.eye(4)
        self.names = tuple(joint.name for joint in moving)
        self.parked = parked
        self._tool = offset @ tool
        self.lower, self.upper, self.speeds, self.efforts = np.array(
            [(joint.lower, joint.upper, joint.speed, joint.effort) for joint in moving]
        ).T
        self._axes = unit(np.array([joint.axis for joint in moving]))
        self._free = ~np.isin(np.arange(len(moving)) + 1, locked)
        # Rodrigues' formula makes each joint's transform a fixed part, plus one in the sine and one in the cosine.
        skew = np.zeros((len(moving), 4, 4))
        skew[:, :3, :3] = np.cross(np.eye(3), self._axes[:, None])
        self._terms = np.array(origins) @ np.array([np.eye(4) + skew @ skew, skew, -skew @ skew])
        self._upright = self._directions(self.frames(parked))[:, 2]
        self._parked_yaw = self._wrapped_yaw(self.flange(parked))

    def frames(self, joints: Array) -> Array:
        """The frame of the link that each joint carries: (..., n) to (..., n, 4, 4)."""
        angles = joints[..., None, None]
        links = self._terms[0] + np.sin(angles) * self._terms[1] + np.cos(angles) * self._terms[2]
        for joint in range(1, len(self.names)):
            links[..., joint, :, :] = links[..., joint - 1, :, :] @ links[..., joint, :, :]
        return links

    def flange_after(self, frames: Array) -> Array:
        return frames[..., -1, :, :] @ self._tool

    def flange(self, joints: Array) -> Array:
        return self.flange_after(self.frames(joints))

    def allows(self, joints: Array) -> bool:
        return bool(((joints >= self.lower) & (joints <= self.upper)).all())

    def _directions(self, frames: Array) -> Array:
        return (frames[..., :3, :3] @ self._axes[..., None])[..., 0]

    @staticmethod
    def _wrapped_yaw(flange: Array) -> float:
        return float(np.arctan2(-flange[1, 0], -flange[0, 0]))

    def pose(self, joints: Array) -> Array:
        """The yaw is not wrapped, so that it tells how far the wrist can still turn."""
        flange = self.flange(joints)
        yaw = self._wrapped_yaw(flange)
        unwrapped = self._parked_yaw + self._upright @ (joints - self.parked)
        return np.append(flange[:3, 3], yaw + 2 * np.pi * np.round((unwrapped - yaw) / (2 * np.pi)))

    def works_from(self, joints: Array) -> bool:
        """Whether the arm points down, in the posture that it keeps between the parked pose and the table."""
        solved = self.solve(self.pose(joints)[None], self.parked)
        return solved is not None and bool(np.abs(solved[0] - joints).max() < _SAME_POSTURE)

    def _newton_step(self, joints: Array, goals: Array) -> tuple[Array, float]:
        """One damped least-squares step for each row of joints, and the largest error before the step."""
        frames = self.frames(joints)
        flange = self.flange_after(frames)
        axes = self._directions(frames)
        turn = _cross(flange[:, :3, :3].mT, goals[:, :3, :3].mT).sum(1) / 2
        error = np.concatenate([goals[:, :3, 3] - flange[:, :3, 3], turn], 1)
        jacobian = np.concatenate([_cross(axes, flange[:, None, :3, 3] - frames[..., :3, 3]), axes], 2)
        jacobian *= self._free[:, None]
        step = (jacobian @ np.linalg.solve(jacobian.mT @ jacobian + _DAMPING * np.eye(6), error[..., None]))[..., 0]
        return joints + step / np.maximum(1, np.abs(step).max(1, keepdims=True) / _LONGEST_STEP), np.abs(error).max()

    def solve(self, poses: Array, start: Array) -> Array | None:
        """Inverse kinematics: joints within the limits for all the poses (n, 4), or None.

        The target moves from `start` to each pose in small strides, so every solution keeps the posture of `start`.
        """
        here = self.pose(start)
        joints = np.tile(start, (len(poses), 1))
        for share in np.linspace(0, 1, int(np.abs((poses - here) / _STRIDE).max()) + 2)[1:-1]:
            joints, _ = self._newton_step(joints, pointing_down(here + share * (poses - here)))
        goals = pointing_down(poses)
        for _ in range(_MOST_ITERATIONS):
            joints, error = self._newton_step(joints, goals)
            if error < _TOLERANCE:
                return joints if self.allows(joints) else None
        return None

"""Time scaling: turns a path into a trajectory that keeps the joint limits and the hand's speed limit."""

import numpy as np

from hardware.body.arm_model import ArmModel
from hardware.devices.arm import Trajectory
from hardware.runtime.arrays import Array

_CORNERING = 0.2  # seconds added for each radian of a bend, so that smoothing does not flatten a small figure
_LAG = 1.0  # seconds by which an arm may be behind its trajectory, or overrun a cancel
_RAMP = 0.35  # seconds to reach full speed
_STEP = 0.04  # seconds between the points that are sent
_LEAST_HALF_WIDTH = 0.1  # metres from the hand's axis to the points whose speed is limited
_OPEN_GAP = 0.1  # metres between the fingers, at which their depth is taken
_LEAST_MOVE = 1e-4  # metres: a shorter step has no direction
_SLACK = 1.001  # keeps rounding errors from breaking a limit


def hand_travel(arm_model: ArmModel, joints: Array) -> Array:
    """How far the fastest part of the hand goes in each step of the path."""
    half = max(_LEAST_HALF_WIDTH, arm_model.fingers.widest / 2)
    points = np.array([[x, 0, z, 1] for x in (-half, half) for z in (0, arm_model.fingers.depth_at(_OPEN_GAP))]).T
    return np.linalg.norm(np.diff(arm_model.chain.flange(joints) @ points, axis=0), axis=1).max(1)


def overspeed(arm_model: ArmModel, trajectory: Trajectory, hand_speed: float) -> float:
    """By what factor the trajectory must be slowed to keep every limit; at most 1 if it keeps them."""
    steps = np.diff(trajectory.times)
    speeds = np.diff(trajectory.joints, axis=0) / steps[:, None]
    spans = np.convolve(steps, [0.5, 0.5])[:, None]
    accelerations = np.diff(np.pad(speeds, ((1, 1), (0, 0))), axis=0) / spans
    return max(
        (np.abs(speeds) / arm_model.chain.speeds).max(),
        np.sqrt((np.abs(accelerations) / arm_model.accelerations).max()),
        (hand_travel(arm_model, trajectory.joints) / steps).max() / hand_speed,
    )


def _bends(places: Array) -> Array:
    """The angle by which the hand changes its direction at each step."""
    steps = np.diff(places, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    moving = np.flatnonzero(lengths > _LEAST_MOVE)
    directions = steps[moving] / lengths[moving, None]
    bends = np.zeros(len(steps))
    bends[moving[1:]] = np.arccos((directions[1:] * directions[:-1]).sum(1).clip(-1, 1))
    return np.convolve(bends, [0.5, 0.5])[1:]


def remainder(
    arm_model: ArmModel, trajectory: Trajectory, joints: Array, elapsed: float, hand_speed: float
) -> Trajectory:
    """The rest of an interrupted trajectory, from `joints`, where the arm stopped after `elapsed` seconds."""
    near_in_time = np.abs(trajectory.times - min(elapsed, trajectory.duration)) < _LAG
    reached = np.where(near_in_time, np.linalg.norm(trajectory.joints - joints, axis=1), np.inf).argmin()
    ahead = trajectory.joints[min(int(reached) + 1, len(trajectory.joints) - 1) :]
    return timed(arm_model, np.vstack([joints, ahead]), hand_speed)


def timed(arm_model: ArmModel, joints: Array, hand_speed: float) -> Trajectory:
    """Run the path at full speed, then average over a window of time, which eases the ends and rounds the corners."""
    hand_times = hand_travel(arm_model, joints) / hand_speed
    joint_times = (np.abs(np.diff(joints, axis=0)) / arm_model.chain.speeds).max(1)
    needed = np.maximum(hand_times, joint_times)
    cornering = _CORNERING * _bends(arm_model.chain.flange(joints)[:, :3, 3])
    reached = np.append(0, np.cumsum(needed + cornering + 1e-9))
    window = round(_RAMP / _STEP)
    moments = np.arange(-window + 1, reached[-1] / _STEP + window) * _STEP
    kernel = np.full(window, 1 / window)
    smooth = np.column_stack([np.convolve(np.interp(moments, reached, angles), kernel, "valid") for angles in joints.T])
    draft = Trajectory(np.arange(len(smooth)) * _STEP, smooth)
    return Trajectory(draft.times * max(1.0, overspeed(arm_model, draft, hand_speed)) * _SLACK, smooth)

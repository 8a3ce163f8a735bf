"""Finds the camera's pose from a ball that the hand holds in several poses, and then the table."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy import ndimage
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from hardware.body.settings import CameraSettings, Table
from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array
from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem
from perception.vision.features import colour_gap, lab
from perception.vision.segmentation.planes import largest_plane

FEWEST_POSES = 8
_BALL_COLOUR_GAP = 30.0  # the greatest colour_gap from the ball's colour
_FEWEST_PIXELS = 60
_SPHERE_TOLERANCE = 0.003  # metres: the median distance of the ball's points from the fitted sphere
_WORST_RESIDUAL = 0.005  # metres
_WORST_UNCERTAINTY = 0.002  # the standard deviation of the fit in its least certain direction
_MOST_TILT = np.radians(1)  # of the table against the arm's base
_TABLE_SEARCH_HEIGHT = 0.3  # metres above and below the arm's base
_LEAST_POSE_SPREAD = 0.1  # metres: the second singular value of the hand's positions
_LEAST_NOISE = 0.0005  # metres
_FEWEST_TABLE_POINTS = 1000
_PLANE_SAMPLES = 20000
_ON_TABLE = 0.005  # metres from the table's plane
_EDGE_QUANTILES = [0.0005, 0.9995]  # of the table's points, which give its edges
Row = tuple[float, float, float, float]


class Calibration(Checked):
    """`height` is that of the arm's base over the table. `rig` stands for the arm and camera that it was made with."""

    format: Literal[1] = 1
    rig: str
    world_from_camera: tuple[Row, Row, Row, Row]
    height: Annotated[float, Field(ge=-_TABLE_SEARCH_HEIGHT, le=_TABLE_SEARCH_HEIGHT)]
    table: Table
    residual: float


def ball_in(frame: Frame, settings: CameraSettings) -> Array | None:
    """Its centre, in the frame's own coordinates. None unless exactly one ball of that colour and size shows."""
    radius = settings.ball_radius
    found = []
    alike = colour_gap(lab(frame.colour), lab(np.array(settings.ball_colour))) < _BALL_COLOUR_GAP
    labels, _ = ndimage.label(ndimage.binary_erosion(alike) & (frame.depth > 0))
    for label in np.flatnonzero(np.bincount(labels.ravel())[1:] >= _FEWEST_PIXELS) + 1:
        points = frame.points[labels == label]
        middle = np.median(points, axis=0)
        behind = middle + 0.7 * radius * (middle - frame.lens.eye) / np.linalg.norm(middle - frame.lens.eye)
        fit = least_squares(
            lambda centre, points: np.linalg.norm(points - centre, axis=1) - radius,
            behind,
            loss="soft_l1",
            f_scale=0.002,
            args=[points],
        )
        if np.median(np.abs(fit.fun)) < _SPHERE_TOLERANCE and np.ptp(points, axis=0).max() > radius:
            found.append(fit.x)
    return found[0] if len(found) == 1 else None


def camera_pose(balls: Array, flanges: Array) -> tuple[Array, float]:
    """The camera's pose in the flanges' frame, and the root mean square residual. Where in the hand the ball sits
    is found too, which takes poses that differ in tilt."""

    def misses(guess: Array) -> Array:
        held = flanges[:, :3, :3] @ guess[6:] + flanges[:, :3, 3]
        return (Rotation.from_rotvec(guess[:3]).apply(balls) + guess[3:6] - held).ravel()

    places = flanges[:, :3, 3]
    if len(balls) < FEWEST_POSES or np.linalg.svd(places - places.mean(0))[1][1] < _LEAST_POSE_SPREAD:
        raise Problem(f"calibration needs at least {FEWEST_POSES} poses, spread over the table")
    turn = Rotation.align_vectors(places - places.mean(0), balls - balls.mean(0))[0]
    fit = least_squares(misses, [*turn.as_rotvec(), *places.mean(0) - turn.apply(balls.mean(0)), 0, 0, 0])
    residual = float(np.sqrt(3 * np.square(fit.fun).mean()))
    if residual > _WORST_RESIDUAL:
        remedy = "check that the ball cannot slip, that the arm stood still, and the arm's lengths in the config"
        raise Problem(f"the poses disagree by {1000 * residual:.1f} mm; {remedy}")
    if max(residual, _LEAST_NOISE) / np.sqrt(3) > _WORST_UNCERTAINTY * np.linalg.svd(fit.jac)[1][-1]:
        raise Problem(
            "the poses leave it in doubt; take more, and tilt the hand by 20 degrees or more to several sides"
        )
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_rotvec(fit.x[:3]).as_matrix()
    pose[:3, 3] = fit.x[3:6]
    return pose, residual


def calibrate(frames: Sequence[Frame], balls: Array, flanges: Array, expected: Table, rig: str) -> Calibration:
    """The frames and balls are in the camera's own coordinates, and the flanges in those of the arm's base."""
    pose, residual = camera_pose(balls, flanges)
    seen = np.concatenate([frame.measured(3) for frame in frames])
    seen = seen @ pose[:3, :3].T + pose[:3, 3]
    seen = seen[expected.holds(seen) & (np.abs(seen[:, 2]) < _TABLE_SEARCH_HEIGHT)]
    if len(seen) < _FEWEST_TABLE_POINTS:
        raise Problem("the camera sees no table where the config has it; check `table`")
    middle, axes = largest_plane(seen[:: 1 + len(seen) // _PLANE_SAMPLES])
    if (tilt := np.arccos(min(1.0, abs(axes[2, 2])))) > _MOST_TILT:
        raise Problem(
            f"the table is tilted by {np.degrees(tilt):.1f} degrees against the arm's base; level one of them"
        )
    table_top = seen[np.abs((seen - middle) @ axes[2]) < _ON_TABLE, :2]
    x, y = np.quantile(table_top, _EDGE_QUANTILES, axis=0).T.round(3).tolist()
    pose[2, 3] -= middle[2]
    found = {"world_from_camera": pose.tolist(), "height": -middle[2], "table": {"x": x, "y": y}}
    return Calibration.model_validate({"rig": rig, "residual": residual, **found})

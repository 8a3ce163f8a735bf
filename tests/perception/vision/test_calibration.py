import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from app.config.home import Home
from app.config.load import load_config
from app.config.options import Setup
from app.tools.calibrate import run_calibration
from hardware.devices.camera import Lens
from hardware.runtime.errors import Problem
from perception.vision.calibration import camera_pose


@pytest.mark.parametrize(("robot", "eye"), [("sim", (1.05, 0.2, 0.9)), ("sim-panda", (1.1, -0.3, 0.95))])
def test_the_cameras_pose_is_found_to_3_mm_and_a_third_of_a_degree_in_noise(tmp_path, robot, eye):
    config = load_config(None, [f"robot={robot}", f"sim.camera_at={list(eye)}", "sim.depth_noise=0.002"])
    found, true = (
        run_calibration(Setup(config, Home(tmp_path), 1)),
        Lens.aimed(eye, (0.6, 0, 0), 1, 1, 1).world_from_camera,
    )
    pose = np.array(found.world_from_camera)
    assert np.linalg.norm(pose[:3, 3] - eye) < 0.003
    assert np.degrees(Rotation.from_matrix(pose[:3, :3].T @ true[:3, :3]).magnitude()) < 0.3
    assert abs(found.height) < 0.003 and found.residual < 0.002
    assert (*found.table.x, *found.table.y) == pytest.approx((0.25, 0.95, -0.55, 0.55), abs=0.015)


def poses(rng, tilt):
    flanges = np.tile(np.eye(4), (12, 1, 1))
    flanges[:, :3, :3] = Rotation.from_euler("zyx", rng.uniform(-1, 1, (12, 3)) * [1, tilt, tilt]).as_matrix()
    flanges[:, :3, 3] = rng.uniform(-0.25, 0.25, (12, 3))
    turn, eye = Rotation.random(rng=rng), rng.normal(size=3)
    return turn.inv().apply(flanges[:, :3, :3] @ [0.01, 0.02, 0.2] + flanges[:, :3, 3] - eye), flanges, eye


@given(st.integers(0, 10_000))
def test_any_pose_is_recovered_exactly_from_exact_measurements(seed):
    balls, flanges, eye = poses(np.random.default_rng(seed), 0.6)
    assert camera_pose(balls, flanges)[0][:3, 3] == pytest.approx(eye, abs=1e-5)


def test_poses_that_cannot_be_trusted_are_refused():
    balls, flanges, _ = poses(rng := np.random.default_rng(0), 0.6)
    with pytest.raises(Problem, match="at least 8"):
        camera_pose(balls[:7], flanges[:7])
    with pytest.raises(Problem, match="disagree"):
        camera_pose(balls + rng.normal(0, 0.01, balls.shape), flanges)
    with pytest.raises(Problem, match="tilt the hand"):
        camera_pose(*poses(rng, 0.01)[:2])

import numpy as np
import pybullet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware import barrett, pa10, urdf

poses = st.tuples(*(st.floats(-limit * 0.99, limit * 0.99) for limit in pa10.LIMITS)).map(np.array)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "robot.urdf"
    path.write_text(urdf.describe())
    client = pybullet.connect(pybullet.DIRECT)
    yield pybullet.loadURDF(str(path), useFixedBase=True, physicsClientId=client), client
    pybullet.disconnect(client)


def test_it_points_straight_up_at_zero():
    assert pa10.flange(np.zeros(7))[:3, 3] == pytest.approx([0, 0, 1.317])


@given(poses)
def test_the_kinematics_agree_with_pybullet_on_the_urdf(model, joints):
    robot, client = model
    for index, angle in enumerate(joints):
        pybullet.resetJointState(robot, index, angle, physicsClientId=client)
    position, orientation = pybullet.getLinkState(robot, 6, 0, 1, physicsClientId=client)[4:6]
    assert pa10.flange(joints)[:3, 3] == pytest.approx(position, abs=1e-5)
    assert pa10.flange(joints)[:3, :3].ravel() == pytest.approx(pybullet.getMatrixFromQuaternion(orientation), abs=1e-5)


@given(st.floats(0.4, 0.75), st.floats(-0.4, 0.4), st.floats(0.2, 0.45), st.floats(-1.5, 1.5))
def test_inverse_kinematics_is_exact_and_within_limits(x, y, z, yaw):
    joints = pa10.solve(pa10.pointing_down(np.array([x, y, z, yaw])), pa10.PARKED)
    assert pa10.downward_pose(joints) == pytest.approx([x, y, z, yaw], abs=1e-6)
    assert (np.abs(joints) <= pa10.LIMITS).all()


def test_a_pose_out_of_reach_has_no_solution():
    assert pa10.solve(pa10.pointing_down(np.array([1.2, 0, 0.2, 0])), pa10.PARKED) is None


@given(st.floats(0, 0.25))
def test_a_finger_gap_converts_both_ways(gap):
    assert barrett.gap_at(barrett.angle_for(gap)) == pytest.approx(gap, abs=1e-4)

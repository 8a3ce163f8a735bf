from contextlib import closing

import numpy as np
import pybullet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.config.load import load_config
from app.wiring.sim_devices import world_of
from hardware.body import barrett_hand as barrett
from hardware.body import urdf
from hardware.body.convex_hulls import cover
from hardware.runtime.errors import Problem

seeds = st.integers(0, 10_000)


@pytest.fixture(scope="module", params=["pa10", "panda"])
def world(request):
    with closing(world_of(load_config(None, [f"arm.model={request.param}"]))) as world:
        yield world


def test_the_pa10_points_straight_up_at_zero_and_its_lengths_are_settings(pa10):
    assert pa10.chain.flange(np.zeros(7))[:3, 3] == pytest.approx([0, 0, 1.317])
    older = load_config(None, ["arms.pa10.lengths=[0.315, 0.45, 0.5, 0.08]"]).arm_model()
    assert older.chain.flange(np.zeros(7))[2, 3] == pytest.approx(1.345)


@given(seeds)
def test_the_kinematics_agree_with_pybullet_and_the_spheres_hide_the_whole_robot(world, seed):
    arm_model, rng = world.arm_model, np.random.default_rng(seed)
    joints, gap = rng.uniform(arm_model.chain.lower, arm_model.chain.upper), rng.uniform(0, arm_model.fingers.widest)
    world.mirror(joints, gap)
    pose, flange = world.poses()[1][world._links.index(arm_model.flange)], arm_model.chain.flange(joints)
    assert flange[:3, 3] == pytest.approx(pose[:3], abs=1e-5)
    assert flange[:3, 2] == pytest.approx(pybullet.getMatrixFromQuaternion(pose[3:])[2::3], abs=1e-5)
    points = np.concatenate([surface.mesh[0][::3] for surface in world.surfaces()[: len(arm_model.solids)]])
    spheres = arm_model.spheres(joints[None], gap)[0]
    assert ((np.linalg.norm(points[:, None] - spheres[:, :3], axis=-1) - spheres[:, 3]).min(1) < 0.008).mean() > 0.99


@given(st.floats(0.4, 0.65), st.floats(-0.3, 0.3), st.floats(0.2, 0.4), st.floats(-1.5, 1.5))
def test_inverse_kinematics_is_exact_and_within_limits(world, x, y, z, yaw):
    chain = world.arm_model.chain
    (joints,) = chain.solve(np.array([[x, y, z, yaw]]), chain.parked)
    assert chain.pose(joints) == pytest.approx([x, y, z, yaw], abs=1e-5)
    assert chain.flange(joints)[2, 2] == pytest.approx(-1)
    assert chain.allows(joints)


def test_a_pose_out_of_reach_has_no_solution(world):
    assert world.arm_model.chain.solve(np.array([[1.2, 0, 0.2, 0]]), world.arm_model.chain.parked) is None


def test_an_arm_folded_onto_itself_is_a_collision(pa10):
    assert pa10.hits_itself(pa10.spheres(np.array([[0, 0.9, 0, 2.39, 0, 1.2, 0]]), 0.1))
    assert not pa10.hits_itself(pa10.spheres(np.zeros((1, 7)), 0.1))


@given(seeds)
def test_a_cover_holds_every_point_of_the_hull(seed):
    rng = np.random.default_rng(seed)
    corners = rng.normal(size=(12, 3)) * rng.uniform(0.01, 0.2, 3)
    points, spheres = rng.dirichlet(np.full(12, 0.1), 200) @ corners, cover(corners)
    assert ((np.linalg.norm(points[:, None] - spheres[:, :3], axis=-1) - spheres[:, 3]).min(1) < 1e-9).all()


@given(st.floats(0, 0.25))
def test_a_finger_gap_converts_both_ways(gap):
    assert barrett.gap_at(barrett.angle_for(gap)) == pytest.approx(gap, abs=1e-4)


@given(st.integers(0, 3000), st.integers(1, 40))
def test_a_urdf_with_a_piece_missing_is_read_or_refused_but_never_crashes(pa10, start, length):
    text = pa10.description.text
    try:
        urdf.parse(text[:start] + text[start + length : 3200].rpartition("</link>")[0] + "</link></robot>")
    except Problem as problem:
        assert "URDF" in str(problem)


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("flange=panda_link2", "5 or more"),
        ("parked=[0, 0, 0]", "panda_joint7"),
        ("parked=[0, 0, 0, -1, 0, 2, 0]", "pointing down"),
        ("urdf=none.urdf", "none.urdf"),
    ],
)
def test_an_arm_that_is_described_wrongly_is_refused(setting, named):
    with pytest.raises(Problem, match=named):
        load_config(None, ["robot=sim-panda", f"arms.panda.{setting}"]).arm_model()


def test_each_joints_limits_come_from_the_urdf_and_the_tighter_ones_count():
    chain = load_config(None, ["robot=sim-panda"]).arm_model().chain
    assert len(chain.lower) == len(chain.upper) == len(chain.speeds) == 7
    assert (chain.lower[3], chain.upper[3], chain.speeds[6]) == (-3.0718, -0.0698, 2.61)

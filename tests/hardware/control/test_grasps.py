"""Where the fingers go, for outlines that are drawn by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware.body import barrett_hand as barrett
from hardware.body.hand_geometry import ParallelFingers
from hardware.body.height_map import HeightMap
from hardware.control.grasps import grasps
from hardware.runtime.arrays import turning

GRIPPER = ParallelFingers(widest=0.08, tips=0.112, length=0.046, thickness=0.018, palm=(0.208, 0.064, 0.092))
X, Y = np.mgrid[-0.2:0.2:0.002, -0.2:0.2:0.002].reshape(2, -1)
RADIUS = np.hypot(X, Y)
hands, yaws = st.sampled_from([barrett, GRIPPER]), st.floats(-3, 3)


def block(x, y, length, width, height):
    return height * ((np.abs(X - x) < length / 2) & (np.abs(Y - y) < width / 2))


def height_map(*heights, yaw=0.0):
    tops = np.max(heights, axis=0)
    return HeightMap.of(np.column_stack([np.column_stack([X, Y]) @ turning(yaw).T, tops])[tops > 0], 0.0)


@settings(max_examples=12)
@given(hands, yaws)
def test_a_hammer_is_taken_across_its_handle_near_its_balance(fingers, yaw):
    hammer = height_map(block(0, 0, 0.3, 0.026, 0.025), block(0.135, 0, 0.03, 0.12, 0.03), yaw=yaw)
    best = grasps(hammer, fingers)[0]
    assert best.flange[:2] @ turning(yaw) == pytest.approx([0.04, 0], abs=0.012)
    assert abs(np.cos(best.flange[3] - yaw)) < 0.15
    assert best.width == pytest.approx(0.026, abs=0.006)


@settings(max_examples=12)
@given(hands, yaws)
def test_fingers_go_down_to_the_table_but_not_into_it(fingers, yaw):
    found = grasps(height_map(block(0, 0, 0.14, 0.014, 0.01), yaw=yaw), fingers)
    assert found
    for grasp in found:
        for pose, gap in ((grasp.entry, grasp.opening), (grasp.flange, grasp.snug), (grasp.flange, grasp.width)):
            assert 0.001 < pose[2] - fingers.spheres(gap)[:, 2:].sum(1).max() < 0.003


def test_a_vessel_that_is_wider_than_the_hand_is_taken_by_its_rim_and_not_its_handle():
    mug = height_map(
        0.08 * ((RADIUS > 0.04) & (RADIUS < 0.046)), 0.005 * (RADIUS < 0.046), block(0.06, 0, 0.03, 0.012, 0.07)
    )
    best = grasps(mug, GRIPPER)[0]
    assert np.linalg.norm(best.flange[:2]) == pytest.approx(0.043, abs=0.003)
    assert best.width < 0.01
    assert grasps(mug, barrett)[0].width == pytest.approx(0.09, abs=0.006)


@pytest.mark.parametrize(
    "heights",
    [
        block(0, 0, 0.1, 0.1, 0.1),
        block(0, 0, 0.1, 0.05, 0.004),
        (0.004 + 0.5 * (RADIUS - 0.08).clip(0)) * (RADIUS < 0.125),
    ],
    ids=["a wide block, even by a corner", "a card", "a plate"],
)
def test_there_is_no_grasp_for(heights):
    assert not grasps(height_map(heights), GRIPPER)

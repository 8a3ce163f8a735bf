import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.body.time_scaling import timed


@given(st.integers(0, 10_000), st.floats(0.05, 0.25))
def test_a_timed_path_keeps_its_ends_and_every_speed_limit(pa10, seed, hand_speed):
    path = pa10.chain.parked + np.cumsum(np.random.default_rng(seed).normal(0, 0.03, (30, 7)), axis=0)
    trajectory = timed(pa10, path, hand_speed)
    steps = np.diff(trajectory.times)[:, None]
    assert trajectory.joints[[0, -1]] == pytest.approx(path[[0, -1]])
    assert (np.abs(np.diff(trajectory.joints, axis=0)) / steps <= pa10.chain.speeds).all()
    flange = pa10.chain.flange(trajectory.joints)[:, :3, 3]
    assert np.linalg.norm(np.diff(flange, axis=0) / steps, axis=1).max() <= hand_speed

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_t

from hardware.devices.audio import Audio
from hardware.devices.mobile_base import parse_scan
from learning.user_goals.evidence import Evidence, Goal
from learning.user_goals.network import GoalNetwork
from learning.user_goals.training import Labelled, discrete_network, train
from perception.people.leg_detector import front_features
from perception.speech.snr import snr_db
from sim.physics.floor_plan import Room

evidences = st.builds(
    Evidence,
    st.sampled_from(Goal),
    st.none() | st.floats(-1.6, 2.5).map(lambda value: np.array([value])),
    st.none() | st.floats(0, 25),
    laser=st.none()
    | st.tuples(st.floats(0.3, 3), st.floats(0.3, 3), st.floats(1.2, 2), st.floats(0, 0.18)).map(np.array),
)


@pytest.fixture(scope="module")
def trained():
    rng = np.random.default_rng(0)
    answers = [Labelled(Evidence(Goal(rng.integers(3))), Goal(rng.integers(3)), rng.random() < 0.7) for _ in range(60)]
    return train(answers, GoalNetwork.shipped()), discrete_network(answers)


@given(evidences)
def test_the_posterior_matches_brute_force_enumeration(trained, evidence):
    network, graph = trained

    def density(leaf, states, sizes, value):
        if value is None:
            return 1
        model, size = network.leaves[leaf][np.ravel_multi_index(states, sizes)], np.size(value)
        return multivariate_t(model.mean[:size], model.covariance[:size, :size], df=12).pdf(value)

    odds, heard = np.zeros(3), int(evidence.recognised)
    for goal, user, reliable in product(range(3), range(2), range(2)):
        states = {"UG": goal, "U": user, "DR": reliable, "ORR": heard}
        odds[goal] += (
            np.prod([table.get_value(**{name: states[name] for name in table.variables}) for table in graph.get_cpds()])
            * density("Lik", (goal, reliable, heard), (3, 2, 3), evidence.likelihood)
            * density("SNR", (goal, reliable, heard), (3, 2, 3), evidence.snr)
            * density("LS", (goal, user, heard), (3, 2, 3), evidence.laser)
        )
    assert network.judge(evidence).goals == pytest.approx(odds / odds.sum(), abs=1e-9)


@given(st.floats(6, 35), st.integers(0, 99))
def test_the_snr_of_a_burst_in_noise_is_found(decibels, seed):
    samples = np.random.default_rng(seed).normal(0, 0.01, 32000)
    samples[12000:20000] *= 10 ** (decibels / 20)
    assert snr_db(Audio(samples, 16000)) == pytest.approx(decibels, abs=1.5)


def test_legs_are_told_from_furniture_at_the_same_distance(config):
    room = Room(config.table, np.random.default_rng(0), config.person.at)
    legs = front_features(room.scan())
    room.people, room.boxes = [], [*room.boxes, (1.25, -0.5, 1.6, 0.5)]
    assert (legs[3] > 0.15, front_features(room.scan())[3]) == (True, 0)


def test_a_scan_may_count_its_angles_from_zero_and_have_no_echoes():
    scan = parse_scan(b'{"angle_min": 0, "angle_increment": 1.5708, "range_max": 5, "ranges": [1, null, 9, 2]}', "scan")
    assert scan.points().round(2).tolist() == [[0, -2], [1, 0]]


@given(st.sampled_from(list(Goal)), st.floats(-1e6, 1e6), st.booleans())
def test_impossible_or_missing_evidence_still_gives_a_distribution(recognised, extreme, laser):
    evidence = Evidence(recognised, np.array([extreme]), extreme, laser=np.full(4, extreme) if laser else None)
    assert GoalNetwork.shipped().judge(evidence).goals.sum() == pytest.approx(1)

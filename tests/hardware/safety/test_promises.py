"""The guard's promises, each by its name. tests/app/wiring/test_real_devices.py holds those that need a wire."""

import threading
from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest

from hardware.body.collision import Workspace
from hardware.body.height_map import HeightMap
from hardware.body.settings import Zone
from hardware.body.time_scaling import timed
from hardware.devices.arm import Trajectory
from hardware.runtime.clock import SteppedClock
from hardware.runtime.errors import Failure, Fault
from hardware.runtime.jobs import Routine
from hardware.safety.guard import Guard
from hardware.safety.stop_latch import StopLatch


class Bench:
    """An arm that does only what the test makes it do."""

    def __init__(self, config, pa10):
        self.at, self.sent, self.stale = pa10.chain.parked, [], False
        self.latch, self.clock = StopLatch(), SteppedClock()
        self.workspace = Workspace(pa10, config.arm, config.person, ())
        self.swing = timed(pa10, np.linspace(self.at, self.at + np.eye(7)[0], 30), 0.25)

    def joints(self):
        if self.stale:
            raise Fault("stale")
        return self.at

    def gap(self):
        return 0.1

    def follow(self, trajectory):
        self.sent.append(Future())
        return self.sent[-1]

    def start(self, trajectory=None, obstacles=()):
        guard = Guard(self, self, self.latch, self.clock, self.workspace)
        routine = Routine(guard.follow(trajectory or self.swing, 0.1, obstacles))
        routine.done()
        return routine


@pytest.fixture
def bench(config, pa10):
    return Bench(config, pa10)


def refused(routine):
    assert routine.done()
    with pytest.raises(Failure) as failure:
        routine.result()
    return str(failure.value)


def test_a_stop_latches_bypasses_the_tree_and_needs_an_explicit_reset(bench):
    bench.start()
    thread = threading.Thread(target=bench.latch.trip, args=["test"])
    thread.start()
    thread.join()
    assert bench.sent[0].cancelled() and not bench.latch.release()
    assert "halted" in refused(bench.start())
    bench.latch.request_reset()
    assert bench.latch.release()
    assert not bench.start().done()


def test_a_stop_overrules_an_earlier_request_to_reset():
    latch = StopLatch()
    latch.trip("first")
    latch.request_reset()
    latch.trip("second")
    assert not latch.release()


def test_limits_collisions_and_hand_speed_are_checked_along_the_whole_path_before_it_is_sent(bench, pa10):
    swing, slowly = bench.swing, np.array([0, 1000.0])
    middle = pa10.chain.flange(swing.joints[len(swing.joints) // 2])[:3, 3]
    assert "limits" in refused(bench.start(Trajectory(swing.times / 1.2, swing.joints)))
    for end in (pa10.chain.upper + 0.01, np.full(7, np.nan)):
        assert "limits" in refused(bench.start(Trajectory(slowly, np.array([bench.at, end]))))
    post = HeightMap(middle + np.random.default_rng(0).uniform(-0.005, 0.005, (20, 3)), 0)
    assert "run into" in refused(bench.start(obstacles=[post]))
    for change in (
        {"keep_out": [Zone(x=(middle[0], middle[0] + 0.01), y=(middle[1], middle[1] + 0.01))]},
        {"keep_out": [], "person": bench.workspace.person.model_copy(update={"at": tuple(middle[:2] * 1.5)})},
    ):
        bench.workspace = replace(bench.workspace, **change)
        assert "run into" in refused(bench.start())
    assert not bench.sent


def test_a_goal_times_out_at_its_duration_and_a_tenth_and_half_a_second(bench):
    motion = bench.start()
    bench.clock.advance(1.1 * bench.swing.duration + 0.49)
    assert not motion.done()
    bench.clock.advance(0.02)
    assert refused(motion) and bench.sent[0].cancelled() and "in time" in bench.latch.reason


def test_a_path_starts_at_the_measured_joints(bench):
    bench.at = bench.at + np.eye(7)[3] * 0.011
    assert "not where my plan begins" in refused(bench.start())


@pytest.mark.parametrize("arrives", [True, False])
def test_success_is_judged_from_the_measured_joints(bench, arrives):
    motion = bench.start()
    bench.sent[0].set_result(None)
    assert not motion.done()
    bench.at = bench.swing.joints[-1] + (0.009 if arrives else 0.011)
    bench.clock.advance(100)
    assert motion.done()
    assert bench.latch.reason == (None if arrives else "something held the arm back")


def test_stale_joints_stop_the_motion_and_it_never_resumes_unasked(bench):
    motion, bench.stale = bench.start(), True
    assert refused(motion) and bench.sent[0].cancelled()
    bench.stale = False
    assert "halted" in refused(bench.start())


def test_cancelling_late_or_twice_is_harmless():
    def steps():
        yield
        return 7

    routine = Routine(steps())
    assert [routine.done(), routine.done()] == [False, True]
    routine.cancel()
    routine.cancel()
    assert routine.result() == 7

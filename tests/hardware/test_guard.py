import threading
from concurrent.futures import Future

import numpy as np
import pytest

from hardware import pa10
from hardware.arm import Trajectory
from hardware.guard import GuardedArm, Latch
from hardware.handles import Routine
from hardware.performer import Failure
from hardware.timing import timed

SWING = timed(np.linspace(pa10.PARKED, pa10.PARKED + 0.1, 10), 0.25)


class IdleArm:
    def joints(self):
        return pa10.PARKED

    def follow(self, trajectory):
        return Future()


def test_a_stop_from_another_thread_cancels_the_motion_and_latches():
    latch = Latch()
    arm = GuardedArm(IdleArm(), latch, 0.25)
    motion = arm.follow(SWING)
    thread = threading.Thread(target=latch.trip, args=["test"])
    thread.start()
    thread.join()
    assert motion.cancelled()
    assert not latch.release()
    with pytest.raises(Failure):
        arm.follow(SWING)
    latch.request_reset()
    assert latch.release()
    assert not arm.follow(SWING).cancelled()


def test_a_stop_overrules_an_earlier_request_to_reset():
    latch = Latch()
    latch.trip("first")
    latch.request_reset()
    latch.trip("second")
    assert not latch.release()


@pytest.mark.parametrize(
    "trajectory",
    [
        Trajectory(SWING.times / 3, SWING.joints),
        Trajectory(SWING.times, SWING.joints + 0.05),
        Trajectory(np.array([0, 1000.0]), np.array([pa10.PARKED, pa10.LIMITS + 0.01])),
        Trajectory(np.array([0, 10.0]), np.array([pa10.PARKED, np.full(7, np.nan)])),
    ],
    ids=["too fast", "starts elsewhere", "past a limit", "not a number"],
)
def test_an_unsafe_trajectory_is_never_sent(trajectory):
    with pytest.raises(Failure):
        GuardedArm(IdleArm(), Latch(), 0.25).follow(trajectory)


def test_cancelling_late_or_twice_is_harmless():
    def steps():
        yield
        return 7

    routine = Routine(steps())
    assert [routine.done(), routine.done()] == [False, True]
    routine.cancel()
    routine.cancel()
    assert routine.result() == 7

"""What each device must do, asked alike of the simulated one and of each real driver at the wire."""

import time
from contextlib import ExitStack, closing

import numpy as np
import pytest

from app.config.calibration import calibration_of
from app.config.load import load_config
from app.wiring.real_devices import Wiring
from app.wiring.sim_devices import Simulation
from hardware.body.time_scaling import timed
from hardware.devices.camera import GLIMPSE
from hardware.devices.head import aim
from hardware.devices.mobile_base import HOLD
from hardware.runtime.clock import WallClock
from hardware.safety.stop_latch import StopLatch
from sim.scene.description import Scene
from tests.support.playing import prop, scene
from tests.support.rig.lab import MOBILE, PANDA, Lab

pytestmark = pytest.mark.realtime
RIGS = {"sim": (0, ()), "sim with a gripper": (0, PANDA), "ROS 2 and the serial hand": (2, ()), "ROS 1": (1, PANDA)}


class Rig:
    def __init__(self, sim, devices, simulated):
        self.sim, self.world, self.devices, self._simulated = sim, sim.world, devices, simulated
        self.arm, self.hand = devices.limb

    def wait(self, seconds):
        (self.sim.advance if self._simulated else time.sleep)(seconds)

    def finish(self, motion):
        for _ in range(500):
            if motion.done():
                return motion.result()
            self.wait(0.02)
        raise TimeoutError

    def swing(self, angle):
        start = self.arm.joints()
        return timed(self.devices.arm_model, np.linspace(start, start + angle * np.eye(7)[0], 20), 0.25)


@pytest.fixture(scope="module", params=RIGS)
def rig(request, tmp_path_factory):
    version, settings = RIGS[request.param]
    with ExitStack() as stack:
        if not version:
            sim = stack.enter_context(closing(Simulation(load_config(None, settings), 0)))
            yield Rig(sim, sim.devices, simulated=True)
            return
        lab = stack.enter_context(Lab(tmp_path_factory.mktemp("lab"), version, (*settings, *MOBILE, "ros.stale=1")))
        lab.calibrate()
        stack.enter_context(lab.real_time())
        devices = Wiring(lab.setup.config, WallClock(), StopLatch(), stack).devices(calibration_of(lab.setup))
        time.sleep(1.5 if version == 1 else 0.3)  # for ROS to connect the topics
        yield Rig(lab.cell.sim, devices, simulated=False)


def test_an_arm_follows_a_trajectory_in_its_time_and_reports_its_joints(rig):
    motion = rig.arm.follow(path := rig.swing(0.2))
    rig.wait(path.duration / 3)
    assert not motion.done()
    rig.finish(motion)
    rig.wait(0.1)
    assert rig.arm.joints() == pytest.approx(path.joints[-1], abs=0.005)
    assert rig.world.arm.joints() == pytest.approx(path.joints[-1], abs=0.005)


def test_a_cancel_holds_the_arm_and_touches_no_later_goal(rig):
    first = rig.arm.follow(path := rig.swing(-1))
    rig.wait(0.5)
    first.cancel()
    rig.wait(0.4)
    held = rig.world.arm.joints()
    rig.wait(0.2)
    assert rig.world.arm.joints() == pytest.approx(held, abs=0.002)
    assert 0.02 < path.joints[0, 0] - held[0] < 0.7
    second = rig.arm.follow(path := rig.swing(0.1))
    first.cancel()
    rig.finish(second)
    second.cancel()
    assert rig.world.arm.joints() == pytest.approx(path.joints[-1], abs=0.005)


def test_a_hand_wakes_open_goes_to_a_gap_stops_at_a_cancel_and_stalls_on_a_thing(rig):
    rig.finish(rig.hand.wake())
    assert rig.hand.gap() >= rig.devices.arm_model.fingers.widest - 0.002
    closing_ = rig.hand.move(0.0)
    rig.wait(0.2)
    closing_.cancel()
    rig.wait(0.5)
    assert rig.world.hand.gap() > 0.03
    rig.finish(rig.hand.move(0.07))
    assert (rig.hand.gap(), rig.world.hand.gap()) == pytest.approx((0.07, 0.07), abs=0.003)
    arm_model = rig.devices.arm_model
    (down,) = arm_model.chain.solve(
        np.array([[0.55, 0, 0.04 + arm_model.fingers.depth_at(0.05), 0]]), arm_model.chain.parked
    )
    rig.world.mirror(down, 0.07)
    rig.world.add(Scene(**scene({**prop("red box", (0.55, 0)), "size": (0.05, 0.08, 0.06)})).objects[0])
    rig.finish(rig.hand.move(0.0))
    assert rig.hand.gap() == pytest.approx(0.05, abs=0.005)


def test_a_camera_shows_this_moment_in_colour_and_metres(rig):
    for name, channel in (("red box", 0), ("blue box", 2)):
        rig.world.lay(Scene(**scene(prop(name, (0.7, 0.2)))))
        rig.wait(0.3)
        (frame,) = rig.devices.camera.capture()
        ((column, row),), _ = frame.lens.project(np.array([[0.7, 0.2, 0.065]]))
        assert frame.points[row, column] == pytest.approx([0.7, 0.2, 0.065], abs=0.005)
        assert frame.colour[row, column].argmax() == channel
    assert np.median(np.abs(rig.devices.camera.glimpse() - frame.depth[::GLIMPSE, ::GLIMPSE])) < 0.003


def test_a_laser_sees_the_person_and_a_base_stops_by_itself(rig):
    base, points = rig.devices.base, rig.devices.laser.scan().points()
    assert np.linalg.norm(points - [1.25, 0.11], axis=1).min() < 0.03
    base.roll(-0.2, 0.5)
    rig.wait(0.02)
    for _ in range(int(4 * HOLD / 0.02)):
        rig.wait(0.02)
    assert not rig.sim.room.velocity.any()
    assert base.pose() == pytest.approx(rig.sim.room.pose(), abs=0.001)
    assert base.pose()[0] < -0.02 and base.pose()[2] > 0.05


def test_a_head_turns_to_a_point(rig, config):
    rig.finish(rig.devices.head.look_at(point := np.array([0.6, -0.2, 0])))
    assert rig.world.head.angles == pytest.approx(aim(config.head.at, point), abs=0.001)

"""`heedful calibrate`, and the file that it leaves in the home. It moves no real actuator."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace

import numpy as np

from app.config.calibration import rig_of
from app.config.documents import write_whole
from app.config.load import Config
from app.config.options import Setup
from hardware.devices.camera import Camera, Frame
from hardware.runtime.arrays import Array
from hardware.runtime.clock import WallClock
from hardware.runtime.errors import Fault, Problem
from hardware.safety.stop_latch import StopLatch
from perception.vision.calibration import FEWEST_POSES, Calibration, ball_in, calibrate

_STILL = 0.002  # radians that a joint may move while a picture is taken
_GUIDE = """Fix the ball in the hand. With the arm's own pendant, jog it to {} or more poses in the camera's view: spread
over the table, at two heights, and tilted by 20 degrees or more to several sides."""
_SETTLING = 0.3  # seconds for the arm to settle, and for the first joint state to arrive


def measure(config: Config, poses: Iterable[None], joints: Callable[[], Array], camera: Camera) -> Calibration:
    chain = config.arm_model().chain
    frames = list[Frame]()
    balls = list[Array]()
    flanges = list[Array]()
    for _ in poses:
        try:
            before = joints()
            frame = camera.capture()[0]
            moved = np.abs(joints() - before).max() > _STILL
        except Fault as fault:
            print(f"Not taken: {fault.reason}. `heedful doctor` can tell why.", file=sys.stderr)
            continue
        frame = replace(frame, lens=replace(frame.lens, world_from_camera=np.eye(4)))
        if moved or (ball := ball_in(frame, config.camera)) is None:
            why = (
                "the arm was moving" if moved else "I do not see one ball of camera.ball_colour and camera.ball_radius"
            )
            print(f"Not taken: {why}.", file=sys.stderr)
            continue
        frames = [*frames, frame]
        balls = [*balls, ball]
        flanges = [*flanges, chain.flange(before)]
        print(f"Pose {len(balls)} taken.", file=sys.stderr)
    return calibrate(frames, np.array(balls), np.reshape(flanges, (-1, 4, 4)), config.table, rig_of(config))


def _by_hand() -> Iterator[None]:
    print(_GUIDE.format(FEWEST_POSES), file=sys.stderr)
    while True:
        print('Press Enter to take a pose, or type "done": ', end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()) or line.strip().lower() == "done":
            return
        time.sleep(_SETTLING)
        yield


def run_calibration(setup: Setup) -> Calibration:
    """A simulated robot knows its camera's pose already, so there the result is only shown."""
    config = setup.config
    if not config.real:
        from app.wiring.sim_devices import Simulation
        from sim.people.operator import jog

        with closing(Simulation(config, setup.seed)) as sim:
            poses = jog(sim.world, config.camera, np.random.default_rng(setup.seed))
            return measure(config, poses, sim.world.arm.joints, sim.camera)
    from app.wiring.real_devices import Wiring

    if not config.has_real_arm:
        raise Problem("calibration needs an arm and a live camera; set ros.arm and camera.driver")
    with ExitStack() as stack:
        wiring = Wiring(config, WallClock(), StopLatch(), stack)
        found = measure(config, _by_hand(), wiring.joints(), wiring.camera())
    write_whole(setup.home.calibration, found.model_dump_json(indent=1))
    return found

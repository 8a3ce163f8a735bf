"""A whole lab for the real drivers: the cell behind a bridge and a serial line, in real time or in lockstep."""

import threading
import time
from concurrent.futures import wait
from contextlib import ExitStack, closing, contextmanager

from app.config.calibration import rig_of
from app.config.home import Home
from app.config.load import load_config
from app.config.options import Setup
from app.wiring.open_robot import open_robot
from hardware.runtime.clock import SteppedClock
from perception.vision.calibration import Calibration
from sim.scene.description import Scene
from tests.support.playing import Player, scene
from tests.support.rig.bh8 import Firmware
from tests.support.rig.cell import Cell
from tests.support.rig.ros1 import Bridge1
from tests.support.rig.ros2 import Bridge2

MOBILE = ("ros.scan=/scan", "ros.velocity=/cmd_vel", "ros.touch=/touch", "ros.head=/head")
PANDA = ("arm.model=panda", "hand.driver=ros")


class Lab(ExitStack):
    def __init__(self, folder, version=2, settings=(), shrink=1):
        super().__init__()
        self.cell, self.home = Cell(load_config(None, settings), version, shrink), Home(folder / "home")
        self.callback(self.cell.sim.close)
        self.bridge = self.enter_context(closing(Bridge1(self.cell, folder) if version == 1 else Bridge2(self.cell)))
        self.hand = self.enter_context(closing(Firmware(self.cell)))
        wiring = ("robot=real", "camera.driver=ros", f"ros.version={version}", f"ros.port={self.bridge.port}")
        self.settings = (*wiring, f"hand.port={self.hand.port}", *settings)
        self.options = [word for setting in self.settings for word in ("--set", setting)]
        self.setup = Setup(load_config(None, self.settings), self.home, 0)

    def lay(self, *things):
        """The fingers stay as the driver last saw them."""
        world = self.cell.world
        with self.cell.lock:
            gap = world.hand.gap()
            world.lay(Scene(**scene(*things)))
            world.hand.place(gap)

    def calibrate(self):
        """With the true pose, in place of an operator's half hour."""
        pose, config = self.cell.sim.camera.lens.world_from_camera.tolist(), self.setup.config
        found = Calibration(rig=rig_of(config), world_from_camera=pose, height=0, table=config.table, residual=0)
        self.home.calibration.write_text(found.model_dump_json())

    @contextmanager
    def real_time(self):
        ending = threading.Event()

        def run():
            last = time.monotonic()
            while not ending.wait(0.02):
                before, last = last, time.monotonic()
                self.cell.advance(last - before)
                self.bridge.pump()
                self.hand.pump()

        (thread := threading.Thread(target=run, daemon=True)).start()
        try:
            yield
        finally:
            ending.set()
            thread.join()

    def step(self, seconds):
        self.bridge.drain()
        self.bridge.pump(pictures=False)
        self.cell.advance(seconds)
        self.bridge.pump(pictures=False)
        self.bridge.drain()
        self.hand.pump()
        if not (self.hand.motion or self.cell.running()):
            time.sleep(0.003)  # the serial driver's thread has no part in the lockstep

    def _settle(self, robot):
        robot.parts.listener.settle()
        for marker in [worker.start(lambda: None) for worker in (robot.parts.looker, robot.parts.thinker)]:
            while not wait([marker], 0.004).done:
                self.bridge.pump(pictures=True)
                self.bridge.drain()

    @contextmanager
    def robot(self, hearing=None, **devices):
        """In lockstep, which is several times as fast as real time."""
        clock = SteppedClock()
        with open_robot(self.setup, clock, hearing=hearing, **devices) as robot:
            robot.pass_time, robot.settle = self.step, lambda: self._settle(robot)
            person = Player(robot, clock)
            person.script.step = 0.06
            yield person

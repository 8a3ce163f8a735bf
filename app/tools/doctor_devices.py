"""The doctor's checks of a real robot's devices."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from typing import TypeVar

import numpy as np

from app.config.calibration import calibration_of
from app.config.options import Setup
from app.wiring.real_devices import UNCALIBRATED, Wiring
from hardware.drivers.barrett_serial import SerialHand
from hardware.drivers.ros.mobile_base import RosBase, RosLaser
from hardware.runtime.clock import WallClock
from hardware.runtime.errors import Fault, Problem
from hardware.safety.stop_latch import StopLatch
from perception.vision.segmentation.tabletop import CannotSee, table_plane

T = TypeVar("T")
_DRIFT = 0.005  # metres by which a corner of the table may be off its calibrated height
_TIMEOUT = 2  # seconds
_POLL_INTERVAL = 0.05  # seconds
_LEAST_DEPTH = 0.2  # share of the pixels that must have a depth


def _wait_for(read: Callable[[], T | None], remedy: str) -> T:
    """Polls until `read` gives a value. Raises Problem with the remedy if none comes in time."""
    deadline = time.monotonic() + _TIMEOUT
    while time.monotonic() < deadline:
        with suppress(Fault):
            if (value := read()) is not None:
                return value
        time.sleep(_POLL_INTERVAL)
    raise Problem(remedy)


class _Checks:
    def __init__(self, setup: Setup, stack: ExitStack) -> None:
        self._setup = setup
        self._config = setup.config
        self._ros = setup.config.ros
        self._clock = WallClock()
        self._wiring = Wiring(setup.config, self._clock, StopLatch(), stack)
        self.linked = False

    def bridge(self) -> str:
        self.linked = self._wiring.bridge.up
        return f"{self._ros.host}:{self._ros.port} answers"

    def joints(self) -> str:
        states = self._wiring.states
        chain = self._config.arm_model().chain
        topic = self._ros.joint_states
        _wait_for(
            lambda: states.seen or None, f"nothing comes on {topic}; start the arm's driver, and check ros.joint_states"
        )
        remedy = f"must be those on {topic}, which has {', '.join(sorted(states.seen))}; change them under `arms`"
        angles = _wait_for(lambda: states.of(chain.names), f"the names {', '.join(chain.names)} {remedy}")
        if not chain.allows(angles):
            raise Problem(
                f"{angles.round(2).tolist()} is past the limits; the driver must send radians. Or jog the arm back"
            )
        return f"{', '.join(chain.names)} are at {angles.round(2).tolist()}"

    def hand(self) -> str:
        with closing(SerialHand(self._config.hand)) as hand:
            try:
                hand.ask("FGET P")
            except Fault:
                remedy = "switch it on, check hand.port and hand.baud, and join the group dialout"
                raise Problem(f"no BarrettHand answers on {self._config.hand.port}; {remedy}") from None
        return f"it answers on {self._config.hand.port}"

    def camera(self) -> str:
        calibration = calibration_of(self._setup)
        try:
            frame = self._wiring.camera(np.array(calibration.world_from_camera) if calibration else None).capture()[0]
        except Fault as fault:
            raise Problem(f"{fault.reason}; check its cable, and `camera` and its three topics in the config") from None
        if (frame.depth > 0).mean() < _LEAST_DEPTH:
            raise Problem("most of its picture has no depth; move it to about a metre from the table")
        if calibration:
            points, plane = frame.measured(1), np.ones(3)
            with suppress(CannotSee):
                plane = table_plane(points[calibration.table.holds(points)])
            corners = np.array([[x, y, 1] for x in calibration.table.x for y in calibration.table.y])
            if np.abs(corners @ plane).max() > _DRIFT:
                raise Problem("it or the table has moved since the calibration; run `heedful calibrate` again")
        return f"{frame.lens.width} by {frame.lens.height}, {(frame.depth > 0).mean():.0%} with depth"

    def calibration(self) -> str:
        if not (found := calibration_of(self._setup)):
            raise Problem(UNCALIBRATED)
        return f"its residual is {1000 * found.residual:.1f} mm"

    def laser(self) -> str:
        topic = str(self._ros.scan)
        laser = RosLaser(self._wiring.bridge, topic, self._ros, self._clock)
        return f"{len(_wait_for(laser.scan, f'nothing comes on {topic}; check ros.scan').points())} echoes"

    def odometry(self) -> str:
        base = RosBase(self._wiring.bridge, str(self._ros.velocity), self._ros, self._clock)
        _wait_for(base.pose, f"nothing comes on {self._ros.odometry}; check ros.odometry")
        return "it arrives"


def device_checks(setup: Setup, stack: ExitStack) -> Iterator[tuple[str, Callable[[], str]]]:
    """The checks that the config calls for. Those that need the bridge are left out if it does not answer."""
    checks = _Checks(setup, stack)
    ros = setup.config.ros
    over_ros = setup.config.camera.driver == "ros"
    if any((ros.arm, ros.scan, ros.velocity, ros.touch, ros.head, ros.commands, ros.events, over_ros)):
        yield "bridge", checks.bridge
    wanted = {
        "joints": ros.arm and checks.linked,
        "hand": ros.arm and setup.config.hand.driver == "barrett",
        "camera": checks.linked or not over_ros,
        "calibration": setup.config.camera.driver != "frames",
        "laser": ros.scan and checks.linked,
        "odometry": ros.velocity and checks.linked,
    }
    yield from ((name, getattr(checks, name)) for name, needed in wanted.items() if needed)

"""Connects the real devices that the config names. Nothing here moves one."""

import json
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cached_property, partial
from typing import Any, NoReturn

import numpy as np

from app.config.load import Config
from app.wiring.devices import Devices
from behaviours.state.events import Commanded, ConceptHeard, Event, Notice
from hardware.body.arm_model import ArmModel
from hardware.devices.arm import Arm, Hand
from hardware.devices.camera import Camera, Frame
from hardware.drivers.barrett_serial import SerialHand
from hardware.drivers.realsense import RealSense
from hardware.drivers.recorded_camera import RecordedCamera
from hardware.drivers.ros.bridge import LOST, Bridge
from hardware.drivers.ros.camera import RosCamera
from hardware.drivers.ros.mobile_base import RosBase, RosLaser, on_touch
from hardware.drivers.ros.motors import JointStates, NoHead, RosArm, RosGripper, RosHead
from hardware.runtime.arrays import Array
from hardware.runtime.clock import Clock
from hardware.runtime.errors import Failure, Fault
from hardware.runtime.plugins import create, is_plugin
from hardware.safety.stop_latch import StopLatch
from learning.language.config_commands import Order
from perception.vision.calibration import Calibration
from perception.vision.segmentation.table_finder import levelled
from perception.vision.segmentation.tabletop import CannotSee

UNCALIBRATED = "the camera is not calibrated for this arm. Run heedful calibrate"


class _Uncalibrated:
    def capture(self) -> NoReturn:
        raise Fault(UNCALIBRATED)

    glimpse = capture


class Wiring:
    """Each link is opened when a device first needs it, and closed with the stack."""

    def __init__(self, config: Config, clock: Clock, latch: StopLatch, stack: ExitStack) -> None:
        self._config, self._ros, self._clock, self._latch, self._stack = config, config.ros, clock, latch, stack

    def _link(self, lost: Callable[[], None] = lambda: None) -> Bridge:
        return self._stack.enter_context(closing(Bridge(self._ros, lost)))

    @cached_property
    def bridge(self) -> Bridge:
        return self._link(partial(self._latch.fail, LOST))

    @cached_property
    def states(self) -> JointStates:
        return JointStates(self.bridge, self._ros, self._clock)

    def _levelled(self, frame: Frame) -> Frame:
        """A frame with no table in it stays as it is, and the robot says that it cannot see."""
        with suppress(CannotSee):
            return levelled(frame, self._config.table, self._config.table.centre)
        return frame

    def camera(self, pose: Array | None = None) -> Camera:
        """Pictures have a link of their own, so that no joint state or cancel waits behind one."""
        settings, pose = self._config.camera, np.eye(4) if pose is None else pose
        if settings.driver == "frames":
            return RecordedCamera(settings.frames, self._levelled)
        if is_plugin(settings.driver):
            return self._closing(create(settings.driver, "camera.driver", ("capture", "glimpse"), pose))
        if settings.driver == "ros":
            return RosCamera(self._link(), self._ros, pose)
        return self._stack.enter_context(closing(RealSense(settings.serial, pose)))

    def _closing(self, device: Any) -> Any:
        """A user's own device is closed at the end, if it can be."""
        return self._stack.enter_context(closing(device)) if hasattr(device, "close") else device

    @cached_property
    def _own_limb(self) -> tuple[Arm, Hand]:
        limb = self._closing(create(self._config.arm.driver, "arm.driver", ("arm", "hand")))
        return limb.arm, limb.hand

    def joints(self) -> Callable[[], Array]:
        """Reads the arm's joints, and moves nothing."""
        if is_plugin(self._config.arm.driver):
            return self._own_limb[0].joints
        return partial(self.states.of, self._config.arm_model().chain.names)

    def _limb(self, arm_model: ArmModel) -> tuple[Arm, Hand] | None:
        if is_plugin(self._config.arm.driver):
            return self._own_limb
        if not (action := self._ros.arm):
            return None
        arm = RosArm((self.bridge, self._link()), action, self.states, arm_model.chain.names, self._latch.fail)
        self._stack.callback(arm.close)
        if self._config.hand.driver == "ros":
            return arm, RosGripper(self.bridge, self._ros.gripper, self._config.hand, arm_model.fingers.widest)
        return arm, self._stack.enter_context(closing(SerialHand(self._config.hand)))

    def _announcer(self, topic: str, wanted: Callable[[Event], bool]) -> Callable[[Event], None]:
        publish = self.bridge.publisher(topic, "std_msgs/String")

        def announce(event: Event) -> None:
            if wanted(event):
                publish({"data": json.dumps(event.as_json())})

        return announce

    def _obey(self, order: Order) -> str:
        if not self._ros.commands:
            raise Failure("Nothing is connected to me that can do that.")
        if not self.bridge.up:
            raise Fault(LOST)
        return "I have passed that on."

    def devices(self, calibration: Calibration | None) -> Devices:
        config, ros, clock = self._config, self._ros, self._clock
        arm_model, recorded = (
            config.arm_model(calibration.height if calibration else 0.0),
            config.camera.driver == "frames",
        )
        pose = np.array(calibration.world_from_camera) if calibration else None
        topics: list[tuple[str | None, Callable[[Event], bool]]] = [
            (ros.commands, lambda event: isinstance(event, Commanded) and not event.by_arm),
            # A notice holds the console's token.
            (
                ros.events,
                lambda event: not (isinstance(event, Notice) or (isinstance(event, ConceptHeard) and event.private)),
            ),
        ]
        return Devices(
            arm_model=arm_model,
            camera=self.camera(pose) if calibration or recorded else _Uncalibrated(),
            limb=self._limb(arm_model),
            head=RosHead(self.bridge, ros.head, config.head) if ros.head else NoHead(),
            base=RosBase(self.bridge, ros.velocity, ros, clock) if ros.velocity else None,
            laser=RosLaser(self.bridge, ros.scan, ros, clock) if ros.scan else None,
            obey=self._obey,
            on_touch=lambda touched: on_touch(self.bridge, ros.touch, touched) if ros.touch else None,
            listeners=[self._announcer(topic, wanted) for topic, wanted in topics if topic],
            unready=UNCALIBRATED if config.has_real_arm and not calibration else None,
        )

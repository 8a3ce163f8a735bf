"""The base, the laser and the touch sensor, through topics."""

import json
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.devices.mobile_base import HOLD, Scan, parse_scan
from hardware.drivers.ros.bridge import Bridge, Message
from hardware.drivers.ros.settings import RosSettings
from hardware.runtime.arrays import Array, turning
from hardware.runtime.clock import Clock
from hardware.runtime.errors import Fault
from hardware.runtime.jobs import Handle, resolve


class _LatestMessage:
    """A topic's first message, and its latest one for as long as that is fresh."""

    def __init__(self, bridge: Bridge, topic: str, kind: str, clock: Clock, stale: float) -> None:
        self._clock = clock
        self._stale = stale
        self.first: Message | None = None
        self._last: tuple[float, Message] = (-np.inf, {})
        bridge.subscribe(topic, kind, self._receive)

    def _receive(self, message: Message) -> None:
        self.first, self._last = self.first or message, (self._clock.now(), message)

    def fresh(self) -> Message | None:
        arrived, message = self._last
        return message if self._clock.now() - arrived <= self._stale else None


class RosLaser:
    def __init__(self, bridge: Bridge, topic: str, settings: RosSettings, clock: Clock) -> None:
        self._topic = topic
        self._latest = _LatestMessage(bridge, topic, "sensor_msgs/LaserScan", clock, settings.stale)

    def scan(self) -> Scan | None:
        message = self._latest.fresh()
        return parse_scan(json.dumps(message).encode(), self._topic) if message else None


def _planar(odometry: Message) -> Array:
    """The x, y and heading in an odometry message."""
    position, orientation = (odometry["pose"]["pose"][part] for part in ("position", "orientation"))
    heading = Rotation.from_quat([orientation[key] for key in "xyzw"]).as_euler("ZYX")[0]
    return np.array([position["x"], position["y"], heading])


class RosBase:
    """The room's origin is where it stands when heedful starts."""

    def __init__(self, bridge: Bridge, topic: str, settings: RosSettings, clock: Clock) -> None:
        self._bridge = bridge
        self._stamped = settings.stamped_velocity
        self._publish = bridge.publisher(
            topic, "geometry_msgs/TwistStamped" if self._stamped else "geometry_msgs/Twist"
        )
        self._odometry = _LatestMessage(bridge, settings.odometry, "nav_msgs/Odometry", clock, settings.stale)
        self._rolling: Future[None] | None = None

    def pose(self) -> Array:
        if not ((message := self._odometry.fresh()) and self._odometry.first):
            raise Fault("my wheels do not report where I am")
        start = _planar(self._odometry.first)
        moved = _planar(message) - start
        return np.append(moved[:2] @ turning(start[2]), moved[2])

    def _command(self, speed: float, turn: float) -> None:
        twist = {"linear": {"x": speed, "y": 0.0, "z": 0.0}, "angular": {"x": 0.0, "y": 0.0, "z": turn}}
        self._publish({"twist": twist} if self._stamped else twist)

    def roll(self, speed: float, turn: float) -> Handle[None]:
        earlier = self._rolling
        rolling = Future[None]()
        self._rolling = rolling
        if earlier:
            resolve(earlier)
        self._bridge.at_once(lambda: self._command(speed, turn))
        rolling.add_done_callback(lambda _: self._command(0.0, 0.0) if rolling is self._rolling else None)
        self._bridge.later(HOLD, lambda: resolve(rolling))
        return rolling


def on_touch(bridge: Bridge, topic: str, touched: Callable[[], None]) -> None:
    """Calls `touched` once for each press, however often the sensor repeats its message."""
    pressed = False

    def receive(message: Message) -> None:
        nonlocal pressed
        was, pressed = pressed, message["data"]
        if pressed and not was:
            touched()

    bridge.subscribe(topic, "std_msgs/Bool", receive)

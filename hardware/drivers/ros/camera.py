"""An RGB-D camera, through image topics. The depth must be registered to the colour."""

import base64
import threading
import time

import numpy as np

from hardware.devices.camera import GLIMPSE, NO_PICTURE, PATIENCE, Frame, Lens
from hardware.drivers.ros.bridge import Bridge, Message
from hardware.drivers.ros.settings import RosSettings
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Fault

_COLOURS = {"rgb8": [0, 1, 2], "rgba8": [0, 1, 2], "bgr8": [2, 1, 0], "bgra8": [2, 1, 0]}
_DEPTHS = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}  # each one's dtype and metres a unit
_LINGER = 3.0  # seconds for which a topic stays subscribed after it was last wanted
_THROTTLE = 60  # milliseconds between pictures, at least


def _pixels(image: Message, kind: str, channels: int) -> Array:
    """The image as an array (height, width, channels), without the padding of its rows."""
    dtype = np.dtype(kind).newbyteorder(">" if image.get("is_bigendian") else "<")
    rows = np.frombuffer(base64.b64decode(image["data"]), np.uint8).reshape(image["height"], image["step"])
    return rows[:, : image["width"] * channels * dtype.itemsize].view(dtype).reshape(image["height"], -1, channels)


def _unknown(image: Message) -> Fault:
    return Fault(f"the camera sends {image['encoding']}, and I read only {', '.join([*_COLOURS, *_DEPTHS])}")


def colour_in(image: Message) -> Array:
    if (encoding := image["encoding"]) not in _COLOURS:
        raise _unknown(image)
    return _pixels(image, "u1", len(encoding) - 1)[..., _COLOURS[encoding]]


def depth_in(image: Message) -> Array:
    if image["encoding"] not in _DEPTHS:
        raise _unknown(image)
    kind, metres = _DEPTHS[image["encoding"]]
    return np.nan_to_num(_pixels(image, kind, 1)[..., 0].astype(np.float32) * metres, posinf=0, neginf=0)


class _Feed:
    """Pictures are large, so a topic is subscribed to only while it is wanted."""

    def __init__(self, bridge: Bridge, topic: str, kind: str) -> None:
        self._bridge = bridge
        self._topic = topic
        self._kind = kind
        self._message: Message = {}
        self._arrived = threading.Event()
        self._wanted = 0.0
        self._subscribed = False

    def _receive(self, message: Message) -> None:
        self._message = message
        self._arrived.set()
        if time.monotonic() > self._wanted + _LINGER:
            self._bridge.unsubscribe(self._topic)
            self._subscribed = False

    def ask(self) -> None:
        self._wanted = time.monotonic()
        self._arrived.clear()
        if not self._subscribed:
            self._subscribed = True
            self._bridge.subscribe(self._topic, self._kind, self._receive, throttle_rate=_THROTTLE, queue_length=1)

    def next(self) -> Message:
        if not self._arrived.wait(PATIENCE):
            self._subscribed = False
            raise Fault(NO_PICTURE)
        return self._message


class RosCamera:
    def __init__(self, bridge: Bridge, settings: RosSettings, pose: Array) -> None:
        self._colour, self._depth = (_Feed(bridge, t, "sensor_msgs/Image") for t in (settings.colour, settings.depth))
        self._info = _Feed(bridge, settings.camera_info, "sensor_msgs/CameraInfo")
        self._pose = pose
        self._lens: Lens | None = None

    def capture(self) -> list[Frame]:
        self._colour.ask()
        self._depth.ask()
        if not self._lens:
            self._info.ask()
            info = self._info.next()
            matrix = np.reshape(info.get("K") or info["k"], (3, 3))  # ROS 2 writes it in lower case
            self._lens = Lens.of(matrix, info["width"], info["height"], self._pose)
        colour = colour_in(self._colour.next())
        depth = depth_in(self._depth.next())
        size = self._lens.rays.shape[:2]
        if {colour.shape[:2], depth.shape} != {size}:
            self._lens = None
            raise Fault("the camera's depth is not aligned with its colour")
        return [Frame(colour, depth, self._lens)]

    def glimpse(self) -> Array:
        self._depth.ask()
        return depth_in(self._depth.next())[::GLIMPSE, ::GLIMPSE]

"""An Intel RealSense camera, with its depth aligned to its colour."""

from contextlib import suppress
from typing import Any

import numpy as np

from hardware.devices.camera import GLIMPSE, NO_PICTURE, PATIENCE, Frame, Lens
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Fault, Problem

_SIZE = (640, 480)  # pixels
_RATE = 30  # frames a second
_WARM_UP = 5.0  # seconds for the first picture


class RealSense:
    """It is opened again at the next look after it was unplugged. `context` is librealsense's, with its devices."""

    def __init__(self, serial: str | None, pose: Array, context: Any = None) -> None:
        try:
            import pyrealsense2
        except ImportError:
            raise Problem("pyrealsense2 is missing: install heedful with its `realsense` extra") from None
        self._rs = pyrealsense2
        self._serial = serial
        self._pose = pose
        self._context = context or pyrealsense2.context('{"dds": false}')  # no search of the network
        self._align = pyrealsense2.align(pyrealsense2.stream.color)
        self._pipeline = None

    def _open(self) -> Any:
        rs = self._rs
        config = self._rs.config()
        if self._serial:
            config.enable_device(self._serial)
        config.enable_stream(rs.stream.depth, *_SIZE, rs.format.z16, _RATE)
        config.enable_stream(rs.stream.color, *_SIZE, rs.format.rgb8, _RATE)
        if not config.can_resolve(pipeline := rs.pipeline(self._context)):
            raise Fault(NO_PICTURE)
        pipeline.start(config)
        return pipeline

    def capture(self) -> list[Frame]:
        patience = PATIENCE if self._pipeline else _WARM_UP
        try:
            pipeline = self._pipeline = self._pipeline or self._open()
            pipeline.poll_for_frames()  # drops a queued frame, which would be out of date
            frames = self._align.process(pipeline.wait_for_frames(round(1000 * patience)))
            colour = frames.get_color_frame()
            depth = frames.get_depth_frame()
            intrinsics = colour.profile.as_video_stream_profile().intrinsics
            metres = np.asarray(depth.get_data()) * np.float32(depth.get_units())
        except RuntimeError:
            self.close()
            raise Fault(NO_PICTURE) from None
        matrix = np.array([[intrinsics.fx, 0, intrinsics.ppx], [0, intrinsics.fy, intrinsics.ppy], [0, 0, 1]])
        return [
            Frame(np.array(colour.get_data()), metres, Lens.of(matrix, intrinsics.width, intrinsics.height, self._pose))
        ]

    def glimpse(self) -> Array:
        return self.capture()[0].depth[::GLIMPSE, ::GLIMPSE]

    def close(self) -> None:
        pipeline, self._pipeline = self._pipeline, None
        if pipeline:
            with suppress(RuntimeError):
                pipeline.stop()

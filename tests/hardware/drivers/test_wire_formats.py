import base64
import time

import numpy as np
import pyrealsense2 as rs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.drivers.barrett_serial import read_reply
from hardware.drivers.realsense import RealSense
from hardware.drivers.recorded_camera import RecordedCamera, write_frame
from hardware.drivers.ros.camera import colour_in, depth_in
from hardware.runtime.errors import Fault
from sim.devices.cameras import SimCamera


@given(st.lists(st.integers(-100, 20000), min_size=1, max_size=4), st.integers(1, 32767), st.binary(max_size=60))
def test_the_hands_replies(values, status, noise):
    assert read_reply(f"123FGET P\n\r{' '.join(map(str, values))}\n\r=> ".encode()) == (0, values)
    assert read_reply(f"GM 900\n\rERR {status}\n\r=> ".encode()) == (status, [])
    assert read_reply(noise)[0] >= 0


def image(pixels, encoding, padding):
    rows = [row.tobytes() + bytes(padding) for row in pixels]
    shape = {
        "height": len(rows),
        "width": pixels.shape[1],
        "step": len(rows[0]),
        "is_bigendian": pixels.dtype.byteorder == ">",
    }
    return {**shape, "encoding": encoding, "data": base64.b64encode(b"".join(rows))}


@given(st.integers(0, 1000), st.integers(0, 7), st.sampled_from("<>"))
def test_each_encoding_of_a_ros_image_gives_the_same_picture(seed, padding, order):
    rng = np.random.default_rng(seed)
    colour, millimetres = rng.integers(256, size=(3, 5, 4), dtype=np.uint8), rng.integers(3, size=(3, 5)) * 700
    for encoding, channels in {
        "rgb8": [0, 1, 2],
        "bgr8": [2, 1, 0],
        "rgba8": [0, 1, 2, 3],
        "bgra8": [2, 1, 0, 3],
    }.items():
        assert (colour_in(image(colour[..., channels], encoding, padding)) == colour[..., :3]).all()
    metres = np.where(millimetres, millimetres / 1000, np.nan).astype(f"{order}f4")
    for depth in (image(millimetres.astype(f"{order}u2"), "16UC1", padding), image(metres, "32FC1", padding)):
        assert depth_in(depth) == pytest.approx(millimetres / 1000)
    with pytest.raises(Fault, match="yuv422"):
        colour_in(image(colour, "yuv422", 0))


def record(path, frame):
    """Through librealsense's own software device and recorder."""
    device, lens, streams = rs.software_device(), rs.intrinsics(), []
    lens.width, lens.height, lens.fx, lens.fy, (lens.ppx, lens.ppy) = 640, 480, 525, 525, frame.lens.principal
    depth = (frame.depth * 4000).round().astype(np.uint16)
    for number, (kind, form, pixels) in enumerate(
        [(rs.stream.depth, rs.format.z16, depth), (rs.stream.color, rs.format.rgb8, frame.colour)]
    ):
        stream, sensor = rs.video_stream(), device.add_sensor(kind.name.title())
        stream.type, stream.uid, stream.width, stream.height, stream.fps = kind, number, 640, 480, 30
        stream.bpp, stream.fmt, stream.intrinsics = pixels[0, 0].nbytes, form, lens
        streams.append((sensor, sensor.add_video_stream(stream, True), pixels))
    streams[0][0].add_read_only_option(rs.option.depth_units, 0.00025)
    same = rs.extrinsics()
    same.rotation, same.translation = np.eye(3).ravel().tolist(), [0, 0, 0]
    streams[0][1].register_extrinsics_to(streams[1][1], same)
    recorder = rs.recorder(str(path), device)
    for sensor, profile, _ in streams:
        sensor.open(profile)
        sensor.start(lambda _: None)
    for number in range(1, 16):
        for sensor, profile, pixels in streams:
            sent = rs.software_video_frame()
            sent.pixels, sent.bpp, sent.stride, sent.depth_units = (
                pixels,
                pixels[0, 0].nbytes,
                pixels[0].nbytes,
                0.00025,
            )
            sent.timestamp, sent.frame_number, sent.profile = number * 33.3, number, profile.as_video_stream_profile()
            sensor.on_video_frame(sent)
        time.sleep(0.033)
    for sensor, *_ in streams:
        sensor.stop()
        sensor.close()
    del recorder


@pytest.mark.realtime
def test_a_realsense_and_a_recording_show_what_the_simulated_camera_does(start, config, tmp_path):
    (seen,) = SimCamera(start("red box").robot.sim.world, config.sim, np.random.default_rng(0)).capture()
    write_frame(tmp_path / "frame", seen)
    record(tmp_path / "seen.db3", seen)
    context = rs.context('{"dds": false}')
    realsense = RealSense("no such serial", seen.lens.world_from_camera, context)
    with pytest.raises(Fault, match="shows nothing"):
        realsense.capture()
    playback, realsense = (
        context.load_device(str(tmp_path / "seen.db3")),
        RealSense(None, seen.lens.world_from_camera, context),
    )
    for camera in (realsense, RecordedCamera([tmp_path / "frame"])):
        (frame,) = camera.capture()
        assert (frame.colour == seen.colour).all()
        assert np.median(np.linalg.norm(frame.points - seen.points, axis=-1)) < 0.002
        assert camera.glimpse().shape == (120, 160)
    realsense.close()
    del playback

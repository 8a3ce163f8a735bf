"""Frames as folders: colour.png or colour.jpg, depth.png in millimetres, and camera.json."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from hardware.devices.camera import GLIMPSE, Frame, Lens
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem


def write_frame(folder: Path, frame: Frame) -> None:
    """camera.json is Open3D's pinhole intrinsics, with the camera's pose added."""
    folder.mkdir(parents=True, exist_ok=True)
    lens = frame.lens
    Image.fromarray(frame.colour).save(folder / "colour.png")
    Image.fromarray((frame.depth * 1000).round().clip(0, 65535).astype(np.uint16)).save(folder / "depth.png")
    matrix = [lens.focal, 0, 0, 0, lens.focal, 0, *lens.principal, 1]
    camera = {"width": lens.width, "height": lens.height, "intrinsic_matrix": matrix}
    (folder / "camera.json").write_text(json.dumps({**camera, "world_from_camera": lens.world_from_camera.tolist()}))


def read_frame(folder: Path) -> Frame:
    """With no pose in camera.json, the world's frame is the camera's own."""
    part = "camera.json"
    try:
        camera = json.loads((folder / part).read_bytes())
        matrix = np.array(camera["intrinsic_matrix"], float).reshape(3, 3)
        if matrix[2, :2].any():  # Open3D lists it by columns, and ROS by rows
            matrix = matrix.T
        size = [camera.get(side) for side in ("width", "height")]
        pose = np.array(camera.get("world_from_camera", np.eye(4)), float).reshape(4, 4)
        if not (np.isfinite(matrix).all() and np.isfinite(pose).all() and matrix.diagonal().min() > 0):
            raise ValueError
        part = "colour.png" if (folder / "colour.png").exists() else "colour.jpg"
        colour = np.array(Image.open(folder / part).convert("RGB"))
        part = "depth.png"
        depth = np.array(Image.open(folder / part))
    except (OSError, ValueError, KeyError, TypeError, Image.DecompressionBombError):
        raise Problem(
            f"{folder / part}: missing or unreadable; `heedful capture` writes a frame folder to compare with"
        ) from None
    if depth.shape != colour.shape[:2] or depth.dtype == np.uint8:
        raise Problem(f"{folder / part}: must be as large as the colour picture, with 16-bit millimetres")
    if any(stated not in (None, real) for stated, real in zip(size, depth.shape[::-1], strict=True)):
        raise Problem(
            f"{folder / 'camera.json'}: is for pictures of {size[0]} by {size[1]}, but these are {depth.shape[1]} by "
            f"{depth.shape[0]}; give the size and intrinsic matrix of these pictures"
        )
    return Frame(colour, depth.astype(np.float32) / 1000, Lens.of(matrix, depth.shape[1], depth.shape[0], pose))


class RecordedCamera:
    """Shows the frame folders in turn, one for each look, and then stays with the last."""

    def __init__(self, folders: Sequence[Path], placed: Callable[[Frame], Frame] = lambda frame: frame) -> None:
        """`placed` gives each frame the pose in which it is shown."""
        if not folders:
            raise Problem("camera.frames: list at least one frame folder; `heedful capture` writes them")
        self._frames = deque(placed(read_frame(folder)) for folder in folders)

    def capture(self) -> list[Frame]:
        return [self._frames.popleft() if len(self._frames) > 1 else self._frames[0]]

    def glimpse(self) -> Array:
        return self._frames[0].depth[::GLIMPSE, ::GLIMPSE]

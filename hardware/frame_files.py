"""Frames as folders: colour.png or colour.jpg, depth.png in millimetres, and camera.json."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from hardware.camera import Frame, Lens
from hardware.problems import Problem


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
        matrix = np.array(camera["intrinsic_matrix"], float).reshape(3, 3).T
        pose = np.array(camera.get("world_from_camera", np.eye(4)), float).reshape(4, 4)
        if not (np.isfinite(matrix).all() and np.isfinite(pose).all() and matrix[0, 0] > 0):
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
    lens = Lens(depth.shape[1], depth.shape[0], float(matrix[0, 0]), (float(matrix[0, 2]), float(matrix[1, 2])), pose)
    return Frame(colour, depth.astype(np.float32) / 1000, lens)

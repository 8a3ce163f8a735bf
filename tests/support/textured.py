"""Textured things for tests and benchmarks, from the meshes that come with PyBullet."""

from pathlib import Path

import numpy as np
import trimesh

_DATA = "package://pybullet_data"
FOOTBALL = {"id": "football", "mesh": f"{_DATA}/soccerball.obj", "size": [0.07, 0.07, 0.07], "at": None}
DUCK = {"id": "duck", "mesh": f"{_DATA}/duck.obj", "up": "y", "size": [0.1, 0.07, 0.09], "at": None, "yaw": 1.3}
DOMINO = {"id": "domino", "mesh": f"{_DATA}/domino/domino.obj", "size": [0.02, 0.06, 0.11], "at": None}


def mottled_ball(folder: Path, name: str, colours, seed: int = 0, diameter: float = 0.06) -> dict:
    """A ball in two colours, the first above and the second below, with the grain of a fruit's skin."""
    ball = trimesh.creation.icosphere(3, diameter / 2)
    paint = np.where(ball.vertices[:, 1:2] > 0, *np.array(colours))
    grain = np.random.default_rng(seed).normal(0, 18, paint.shape)
    ball.visual.vertex_colors = (paint + grain).clip(0, 255).astype(np.uint8)
    ball.export(file := folder / f"{name}.ply")
    return {"id": name, "mesh": str(file), "at": None}

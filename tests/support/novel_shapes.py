"""Meshes of things that are not in the starter set."""

import numpy as np

from hardware.body.convex_hulls import CUBE, hull, lathe
from sim.scene.shapes import as_obj


def _block(size, at):
    return CUBE * size + at


# Parts at any scale, and a size in metres.
NOVEL = {
    "stapler": (
        [
            _block((1, 0.3, 0.1), (0, 0, 0.05)),
            np.vstack([_block((0.1, 0.25, 0.1), (x, 0, z)) for x, z in ((-0.45, 0.15), (0.45, 0.45))]),
        ],
        (0.11, 0.035, 0.05),
    ),
    "cone": ([lathe([(1, 0), (0.05, 1)])], (0.07, 0.07, 0.09)),
    "wedge": ([CUBE[[0, 1, 2, 3, 4, 6]]], (0.08, 0.06, 0.05)),
    "mallet": ([_block((1, 0.15, 0.15), (0, 0, 0.2)), _block((0.3, 0.6, 0.4), (0.4, 0, 0.2))], (0.12, 0.065, 0.04)),
    "pyramid": ([np.vstack([CUBE[::2], [0, 0, 0.5]])], (0.075, 0.075, 0.06)),
    "mushroom": ([lathe([(0.4, 0), (0.4, 0.6)]), lathe([(1, 0.55), (0.8, 0.85), (0.3, 1)])], (0.075, 0.075, 0.07)),
    "stairs": ([_block((1, 1, h), (x, 0, h / 2)) for x, h in enumerate((1, 2, 3))], (0.09, 0.05, 0.075)),
    "cross": ([_block((3, 1, 1), (0, 0, 0)), _block((1, 3, 1), (0, 0, 0))], (0.09, 0.09, 0.03)),
}


def novel(name, folder, colour=(150, 150, 60), at=None, yaw=0.0):
    parts, size = NOVEL[name]
    (folder / f"{name}.obj").write_text(as_obj([hull(part) for part in parts]))
    return {"id": name, "mesh": str(folder / f"{name}.obj"), "colour": colour, "size": size, "at": at, "yaw": yaw}

"""Scene files."""

from pathlib import Path

from app.config.documents import read_as
from app.config.load import Config
from hardware.runtime.errors import Problem
from sim.scene.description import Scene

DEMO = Path(__file__).with_name("demo.yaml")


def read_scene(file: Path | None, config: Config) -> Scene | None:
    """With no file, the demo's table. A real robot has none."""
    if config.real:
        if file:
            raise Problem("--scene lays the simulated table, and this robot is real; leave it out")
        return None
    path = file or DEMO
    scene = read_as(Scene, path).beside(path.parent)
    try:
        scene.check_on(config.table)
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None
    return scene

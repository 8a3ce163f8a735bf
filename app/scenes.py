"""Scene files."""

from pathlib import Path

from app.documents import read_as
from hardware.problems import Problem
from hardware.settings import Table
from sim.scene import Scene

DEMO = Path(__file__).with_name("demo.yaml")


def read_scene(file: Path | None, table: Table) -> Scene:
    """With no file, the demo's table."""
    path = file or DEMO
    scene = read_as(Scene, path).beside(path.parent)
    try:
        scene.check_on(table)
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None
    return scene

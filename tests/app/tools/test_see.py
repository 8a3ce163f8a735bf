import json

import numpy as np
import open3d
import pytest
from PIL import Image

from app.tools.see import see
from hardware.drivers.recorded_camera import write_frame
from hardware.runtime.errors import Problem
from tests.support.playing import heedful, prop


@pytest.fixture
def frame(start):
    stack = prop("green box", (0.6, 0), 1.4), prop("red can", (0.6, 0), 0.8, above=0.092)
    touching = prop("yellow ball", (0.6, 0.2)), prop("blue can", (0.6, 0.262))
    return start(*stack, *touching, dry_run=False).robot.parts.camera.capture()[0]


@pytest.fixture
def mind(start):
    return start(home="other").robot.parts.mind


def test_stacked_and_touching_things_are_found_and_drawn(frame, tmp_path):
    write_frame(tmp_path / "table", frame)
    done = heedful(
        tmp_path / "home", "see", tmp_path / "table", "--json", "--labels", tmp_path / "l", "--draw", tmp_path / "d"
    )
    names = [thing["name"] for thing in json.loads(done.stdout)["objects"]]
    assert sorted(name.split()[0] for name in names) == ["blue", "green", "red", "yellow"]
    assert len(np.unique(Image.open(tmp_path / "l/table.png"))) == 5
    assert Image.open(tmp_path / "d/table.png").size == frame.depth.shape[::-1]


@pytest.mark.parametrize("suffix", ["pcd", "ply"])
def test_point_clouds_are_read(frame, tmp_path, mind, suffix):
    rays, known = (
        frame.lens.rays @ frame.lens.world_from_camera[:3, :3],
        (frame.depth > 0) & (np.arange(480)[:, None] > 100),
    )  # not the arm
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector((rays * frame.depth[..., None])[known]))
    cloud.colors = open3d.utility.Vector3dVector(frame.colour[known] / 255)
    open3d.io.write_point_cloud(str(path := tmp_path / f"table.{suffix}"), cloud)
    assert sorted(thing["name"].split()[0] for thing in see(path, mind, (), None, None)["objects"]) == [
        "blue",
        "green",
        "red",
        "yellow",
    ]


def test_a_frame_without_depth_is_not_an_empty_table(frame, tmp_path, mind):
    frame.depth[:] = 0
    write_frame(tmp_path / "dark", frame)
    with pytest.raises(Problem, match="cannot see"):
        see(tmp_path / "dark", mind, (), None, None)

"""Mesh files as things on the table: reading, showing and colliding."""

import json
from contextlib import closing

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from app.wiring.sim_devices import world_of
from hardware.body import urdf
from hardware.body.convex_hulls import CUBE, centroid
from hardware.runtime.errors import Problem
from sim.devices.cameras import SimCamera, SoloCamera
from sim.scene.description import Prop, Scene
from tests.support.playing import heedful, prop

RED, BLUE = (220, 20, 20), (20, 20, 220)
SIZE = (0.06, 0.1, 0.04)
# A box of four-cornered faces. Its texture lies on it as a map does: u along x, and v along y.
CORNERS = "".join(f"v {x} {y} {z}\n" for x, y, z in CUBE * SIZE + 1) + "".join(
    f"vt {u} {v}\n" for u, v, _ in CUBE + 0.5
)
SIDES = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
FACES = ["f " + " ".join(f"{corner}/{corner}" for corner in side.split()) + "\n" for side in SIDES]
OBJ = "mtllib box.mtl\n" + CORNERS + "usemtl paint\n" + "".join(FACES)
MTL = "newmtl paint\nKd 1 1 1\nmap_Kd box.png\n"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.physics.convex_decomposition.user_cache_path", lambda name: tmp_path / "cache")


@pytest.fixture
def world(config):
    with closing(world_of(config)) as world:
        yield world


@pytest.fixture
def box(tmp_path):
    """Red where y is greater, and blue where it is less."""
    Image.fromarray(np.repeat(np.uint8([[RED] * 16, [BLUE] * 16]), 8, axis=0)).save(tmp_path / "box.png")
    (tmp_path / "box.mtl").write_text(MTL)
    (tmp_path / "box.obj").write_text(OBJ)
    return tmp_path / "box.obj"


def lay(world, mesh, *others, **more):
    world.lay(Scene(objects=[{"id": "it", "mesh": mesh, "at": (0.6, 0), **more}, *others]))


def top_channels(world, config, camera=SimCamera):
    """The strongest channel on the box's top, at its end of greater y and at the other."""
    (frame,) = camera(world, config.sim, np.random.default_rng(0)).capture()
    pixels, _ = frame.lens.project(np.array([[0.6, 0.035, SIZE[2]], [0.6, -0.035, SIZE[2]]]))
    return [int(frame.colour[row, column].argmax()) for column, row in pixels]


@pytest.mark.parametrize("camera", [SimCamera, SoloCamera])
def test_a_scan_keeps_its_size_and_shows_its_texture(world, config, box, camera):
    lay(world, box)
    assert world.bodies[0].size == pytest.approx(SIZE)
    assert top_channels(world, config, camera) == [0, 2]
    lay(world, box, yaw=np.pi)
    assert top_channels(world, config, camera) == [2, 0]
    lay(world, box, colour=(20, 200, 20))
    assert top_channels(world, config, camera) == [1, 1]


@pytest.mark.parametrize("name", ["box.glb", "box.ply", "BOX.STL"])
def test_each_format_gives_the_same_thing(world, config, box, name):
    mesh = trimesh.load_mesh(box)
    if name == "box.ply":
        mesh.visual = trimesh.visual.ColorVisuals(vertex_colors=np.where(mesh.vertices[:, 1:2] > 1, RED, BLUE))
    mesh.export(box.with_name(name))
    lay(world, box.with_name(name))
    assert world.bodies[0].size == pytest.approx(SIZE, abs=1e-6)
    assert name == "BOX.STL" or top_channels(world, config) == [0, 2]


@pytest.mark.parametrize(
    ("obj", "mtl"),
    [
        ("\ufeff" + OBJ.replace("\n", "\r\n"), "\ufeff" + MTL.replace("\n", "\r\n")),
        (OBJ.replace("v ", "v  "), MTL.replace("box.png", ".\\box.png")),
        (OBJ, MTL.replace("box.png", "C:\\Users\\me\\box.png")),
        (OBJ, MTL.replace("box.png", "-s 1 1 1 box.png")),
        (OBJ.replace(FACES[1], f"usemtl plain\n{FACES[1]}usemtl paint\n"), MTL + "newmtl plain\nKd 0 1 0\n"),
    ],
    ids=["windows", "backslash", "another machine's path", "options", "two materials"],
)
def test_an_obj_as_programs_save_it(world, config, box, obj, mtl):
    box.write_bytes(obj.encode())
    box.with_suffix(".mtl").write_bytes(mtl.encode())
    lay(world, box)
    assert len(world.bodies[0].look.mesh[1]) == 12
    assert top_channels(world, config) == [0, 2]


def test_a_mesh_with_y_up_and_one_from_a_package(box):
    assert Prop(id="a", mesh=box, up="y", at=(0, 0)).extent == pytest.approx((0.06, 0.04, 0.1))
    red, green, blue = Prop(id="a", mesh="package://pybullet_data/duck.obj", at=(0, 0)).mean_colour
    assert min(red, green) > 2 * blue


def test_a_urdf_takes_four_cornered_faces(box):
    link = '<link name="a"><collision><geometry><mesh filename="box.obj"/></geometry></collision></link>'
    (solid,) = urdf.parse(f"<robot>{link}</robot>", box.with_name("arm.urdf")).solids
    assert np.ptp(solid.points, axis=0) == pytest.approx(SIZE)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("box.obj", None, "no such file"),
        ("box.obj", "", "empty"),
        ("box.obj", "<html>Not found</html>", "no faces"),
        ("box.obj", CORNERS, "no faces"),
        ("box.obj", CORNERS + "f 1 2 99\n", "damaged"),
        ("box.obj", CORNERS + FACES[0], "flat"),
        ("box.obj", OBJ.replace("v 0.97", "v nan", 1), "not a number"),
        ("box.obj", trimesh.creation.box((60, 100, 40)).export(file_type="obj"), "millimetres"),
        ("box.mtl", None, "box.mtl, which is missing"),
        ("box.png", None, "box.png, which is missing"),
        ("box.png", "not a picture", "box.png, which is damaged"),
    ],
    ids=range(11),
)
def test_a_wrong_file_is_named_with_its_cause(world, box, capfd, name, content, cause):
    if content is None:
        box.with_name(name).unlink()
    else:
        box.with_name(name).write_text(content)
    with pytest.raises(Problem, match=f"box.obj.*{cause}"):
        lay(world, box)
    assert capfd.readouterr() == ("", "")


@given(st.binary(min_size=1, max_size=200), st.sampled_from(["obj", "stl", "ply", "glb"]))
def test_garbage_is_refused(tmp_path_factory, content, suffix):
    (file := tmp_path_factory.mktemp("garbage") / f"junk.{suffix}").write_bytes(content)
    with pytest.raises(Problem, match="junk"):
        Prop(id="a", mesh=file, at=(0, 0)).extent  # noqa: B018


@given(st.tuples(*[st.floats(0.01, 1)] * 3))
def test_a_pyramid_balances_at_a_quarter_of_its_height(size):
    pyramid = np.vstack([CUBE[::2], [0, 0, 0.5]]) * size
    assert centroid(pyramid) == pytest.approx([0, 0, -size[2] / 4], abs=1e-9)


def test_a_round_scan_lies_still(world, tmp_path):
    egg = trimesh.creation.icosphere(3).apply_scale((0.036, 0.03, 0.03))
    egg.apply_transform(trimesh.transformations.euler_matrix(0.3, 0.4, 0)).export(tmp_path / "egg.stl")
    lay(world, tmp_path / "egg.stl")
    (before,) = world.truth()
    world.advance(3)
    assert world.truth()[0].at == pytest.approx(before.at, abs=0.002)


def test_a_ball_drops_into_a_mug_and_only_physics_decomposes_it(world, config, tmp_path):
    wall = [(0, 0), (0.04, 0), (0.04, 0.08), (0.036, 0.08), (0.036, 0.005), (0, 0.005)]
    trimesh.creation.revolve(wall).export(mug := tmp_path / "mug.stl")
    with closing(world_of(config, physics=False)) as dry:
        lay(dry, mug)
    assert not (tmp_path / "cache").exists()
    lay(world, mug, prop("red ball", (0.605, 0), size=[0.04] * 3, above=0.09))
    world.advance(2)
    assert world.truth()[1].at[2] < 0.033
    assert len(list((tmp_path / "cache").rglob("*.npz"))) == 1


def test_standard_output_holds_only_events(box, tmp_path):
    (junk := tmp_path / "junk.ply").write_text("junk")
    lines = [json.dumps({"scene": {"objects": [{"id": "a", "mesh": str(m), "at": [0.6, 0]}]}}) for m in (box, junk)]
    output = heedful(tmp_path / "home", "run", "--json", input="\n".join(lines)).stdout
    *_, laid, error, kept = map(json.loads, output.splitlines())
    assert "junk.ply" in error["message"]
    assert [thing["id"] for thing in laid["objects"]] == [thing["id"] for thing in kept["objects"]] == ["a"]

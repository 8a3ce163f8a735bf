"""Rooms made of boxes and cylinders, in noisy colours, through a camera whose pose is not given."""

from dataclasses import replace

import numpy as np
import open3d
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.wiring.real_devices import Wiring
from hardware.body.convex_hulls import CUBE, hull
from hardware.devices.camera import Frame, Lens
from hardware.drivers.recorded_camera import write_frame
from perception.vision.segmentation.table_finder import levelled
from perception.vision.tracker import Tracker
from perception.vision.uncalibrated_frames import read_cloud, things_in
from sim.physics.rendering import render
from sim.physics.surfaces import Surface

RED, GREEN, BLUE, WHITE, BLACK = (200, 40, 40), (40, 160, 60), (40, 70, 200), (230, 230, 230), (40, 40, 40)
NOBODY = np.empty((0, 4))
KINECT = Lens.aimed((1.25, 0, 0.6), (0.6, 0, 0), 640, 480, 525.0)


def box(x, y, size, colour, base=0.0):
    return Surface(hull(CUBE * size + [x, y, base + size[2] / 2]), colour)


def tube(x, y, radius, height, colour):
    ring = np.exp(1j * np.linspace(0, 2 * np.pi, 25))
    corners = [(x + radius * at.real, y + radius * at.imag, z) for at in ring for z in (0, height)]
    return Surface((np.array(corners), np.arange(48)[:, None] + np.arange(3)), colour)


TABLE = box(0.6, 0, (0.5, 0.6, 0.03), (190, 160, 120), -0.03)
FLOOR = box(0, 0, (8, 8, 0.1), (120, 120, 120), -0.84)
WALL = box(0.3, 0, (0.1, 5, 2), WHITE, -0.74)
CHAIR = [box(0.4, 0.6, (0.3, 0.3, 0.04), BLUE, -0.3), box(0.4, 0.46, (0.3, 0.02, 0.5), BLUE, -0.3)]
TWO = [box(0.6, -0.1, (0.06, 0.08, 0.1), RED), box(0.65, 0.1, (0.05, 0.05, 0.06), GREEN)]


def photo(*surfaces, lens=KINECT, grain=5, seed=0):
    frame, rng = render([TABLE, FLOOR, *surfaces], lens), np.random.default_rng(seed)
    colour = (frame.colour + rng.normal(0, grain, frame.colour.shape)).clip(0, 255).astype(np.uint8)
    depth = frame.depth + rng.normal(0, 0.001, frame.depth.shape) * frame.depth**2
    return Frame(colour, depth.round(3).astype(np.float32), replace(lens, world_from_camera=np.eye(4)))


def tops(frame, config):
    return sorted(thing.height_map.top for thing in things_in(frame, config.table)[0])


@pytest.mark.parametrize("room", [[], [WALL], CHAIR], ids=["floor", "wall", "chair"])
def test_only_what_stands_on_the_table_counts(config, room):
    assert tops(photo(*room, *TWO), config) == pytest.approx([0.06, 0.1], abs=0.006)
    assert tops(photo(*room), config) == []


@settings(max_examples=5, deadline=None, derandomize=True)
@given(eye=st.tuples(st.floats(1.1, 1.4), st.floats(-0.4, 0.4), st.floats(0.4, 0.9)))
def test_levelling_finds_the_cameras_height_and_puts_x_towards_it(eye):
    frame = photo(*TWO, lens=Lens.aimed(eye, (0.6, 0, 0), 320, 240, 262.0))
    found = levelled(frame, None, np.zeros(3)).lens.eye
    assert found[2] == pytest.approx(eye[2], abs=0.005)
    assert found[0] > 0.3


def test_a_run_on_frames_with_no_pose_sees_what_see_does(config, tmp_path):
    write_frame(tmp_path, frame := photo(WALL, *TWO))
    camera = config.camera.model_copy(update={"driver": "frames", "frames": [tmp_path]})
    frames = Wiring(config.model_copy(update={"camera": camera}), None, None, None).camera().capture()
    running, seen = Tracker(config.table).update(frames, NOBODY), things_in(frame, config.table)[0]
    assert len(seen) == 2
    places = np.array([thing.centre for thing in running]) - config.table.centre
    assert places == pytest.approx(np.array([thing.centre for thing in seen]), abs=0.004)


def test_one_frame_always_gives_the_same_labels(config):
    frame = photo(WALL, *TWO)
    assert len({things_in(frame, config.table)[1].tobytes() for _ in range(4)}) == 1


WHOLES = {
    "mug": [
        tube(0.6, 0, 0.04, 0.09, RED),
        tube(0.6, 0, 0.038, 0.089, WHITE),
        *(box(0.6, 0.052, (0.012, 0.026, 0.008), BLACK, base) for base in (0.02, 0.07)),
        box(0.6, 0.068, (0.012, 0.008, 0.058), BLACK, 0.02),
    ],
    "printed box": [box(0.6, 0.04 * n, (0.06, 0.04, 0.12), paint) for n, paint in enumerate([RED, WHITE, BLUE])],
    "hammer": [box(0.6, 0, (0.025, 0.22, 0.02), RED), box(0.6, 0.125, (0.11, 0.03, 0.04), BLACK)],
}


@pytest.mark.parametrize("name", WHOLES)
def test_one_thing_is_one_thing(config, name):
    assert len(tops(photo(*WHOLES[name]), config)) == 1


def test_touching_and_stacked_things_stay_apart(config):
    stack = box(0.6, 0, (0.15, 0.15, 0.05), RED), box(0.6, 0, (0.06, 0.06, 0.06), BLUE, 0.05)
    beside = box(0.62, 0.105, (0.06, 0.06, 0.14), GREEN)
    assert tops(photo(*stack, beside), config) == pytest.approx([0.05, 0.11, 0.14], abs=0.006)


def test_colour_completes_a_flat_thing_but_a_print_on_the_table_is_none(config):
    knife = box(0.6, -0.05, (0.02, 0.1, 0.01), BLACK), box(0.6, 0.05, (0.02, 0.1, 0.003), WHITE)
    (thing,), _ = things_in(photo(*knife, box(0.72, 0, (0.05, 0.05, 0.0001), RED), grain=1), config.table)
    assert thing.height_map.rectangle[2][0] == pytest.approx(0.2, abs=0.01)


def test_a_hole_in_the_depth_is_in_the_way_but_a_things_shadow_is_not(config):
    frame = photo(TWO[0])
    glass, solid = (render([surface], KINECT).depth > 0 for surface in (box(0.6, 0.1, (0.06, 0.06, 0.12), RED), TWO[0]))
    frame.depth[glass | (np.roll(solid, 15, 1) & ~solid)] = 0
    things, labels = things_in(frame, config.table)
    (unseen,) = [thing for thing in things if (labels[glass] == thing.id).mean() > 0.9]
    assert len(things) == 2
    assert unseen.height_map.top >= 0.12
    assert unseen.picture.mask.sum() > 0.9 * glass.sum()

    tracker = Tracker(config.table)
    first, second = (tracker.update([replace(frame, lens=KINECT)], NOBODY) for _ in range(2))
    assert [(thing.id, thing.picture) for thing in first] == [(thing.id, thing.picture) for thing in second]
    height_map = max(second, key=lambda thing: thing.centre[1]).height_map
    assert height_map.outside(np.array([[0.6, 0.1]]), height_map.pose[None])[0, 0] < 0


@pytest.mark.parametrize(
    ("lens", "voxel"), [(KINECT, 0.005), (Lens.aimed((1.25, 0, 0.6), (0.6, 0, 0), 512, 424, 365.0), 0.0001)]
)
def test_a_thinned_cloud_and_a_wide_lens_show_the_things(config, tmp_path, lens, voxel):
    frame = photo(*TWO, lens=lens)
    near = (frame.depth > 0) & (frame.depth < 2)
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(frame.points[near]))
    cloud.colors = open3d.utility.Vector3dVector(frame.colour[near] / 255)
    open3d.io.write_point_cloud(str(tmp_path / "table.ply"), cloud.voxel_down_sample(voxel))
    assert tops(read_cloud(tmp_path / "table.ply"), config) == pytest.approx([0.06, 0.1], abs=0.008)


def test_the_hidden_part_of_a_printed_thing_joins_it_when_it_shows(config):
    tracker, printed = Tracker(config.table), WHOLES["printed box"]
    (before,) = tracker.update([replace(photo(*printed[:1]), lens=KINECT)], NOBODY)
    (after,) = tracker.update([replace(photo(*printed, seed=1), lens=KINECT)], NOBODY)
    assert after.id == before.id
    assert after.picture.mask.sum() > 2 * before.picture.mask.sum()


def test_a_box_with_another_print_does_not_inherit_the_picture(config):
    tracker, printed = Tracker(config.table), WHOLES["printed box"]
    other = [*printed[:2], box(0.6, 0.08, (0.06, 0.04, 0.12), GREEN)]
    first, again, swapped = (
        tracker.update([replace(photo(*surfaces, seed=seed), lens=KINECT)], NOBODY)[0]
        for seed, surfaces in enumerate([printed, printed, other])
    )
    assert again.picture is first.picture
    assert swapped.picture is not first.picture

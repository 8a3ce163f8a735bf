from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.wiring.sim_devices import world_of
from hardware.body.height_map import HeightMap
from perception.vision.features import describe, lab
from perception.vision.segmentation.clusters import within
from perception.vision.segmentation.tabletop import CannotSee, table_plane
from perception.vision.tracker import Tracker
from sim.devices.cameras import SimCamera
from sim.scene.description import Scene
from tests.support.playing import prop, scene

NOBODY = np.empty((0, 4))
ARM = np.array([[0.4, 0, 0.5, 0.2]])


@pytest.fixture
def table(config):
    with closing(world_of(config)) as world:
        camera, tracker = SimCamera(world, config.sim, np.random.default_rng(0)), Tracker(config.table)
        yield world, lambda: tracker.update(camera.capture(), ARM), camera, tracker


def test_things_are_found_where_they_are_and_as_large(table):
    world, look, *_ = table
    world.lay(Scene(**scene("red box", "blue can", "green bowl", "yellow ball", "red bottle")))
    things = look()
    assert len(things) == 5
    for body in world.bodies:
        found = min(things, key=lambda thing: np.linalg.norm(thing.centre[:2] - body.prop.at))
        assert found.centre == pytest.approx(world.pose(body)[0], abs=0.006)


def test_identities_survive_moving_and_stacking_on_the_same_colour(table):
    world, look, *_ = table
    world.lay(Scene(**scene("red can", "red box", "blue ball")))
    can, box, ball = sorted(look(), key=lambda thing: thing.centre[1])
    world.put(world.bodies[0], np.array([0.7, 0.02, 0.115]), 0)
    world.put(world.bodies[2], np.array([0.5, -0.22, 0.03]), 0)
    heights = {thing.id: thing.centre[2] for thing in look()}
    assert heights == pytest.approx({can.id: 0.115, box.id: 0.0325, ball.id: 0.03}, abs=0.006)


def test_a_blind_camera_is_not_an_empty_table(table):
    _, look, camera, tracker = table
    assert look() == ()
    (frame,) = camera.capture()
    with pytest.raises(CannotSee):
        tracker.update([replace(frame, depth=frame.depth * 0)], NOBODY)


def test_lab_matches_published_values():
    assert lab(np.array([[255, 255, 255], [255, 0, 0]])) == pytest.approx(
        np.array([[100, 0, 0], [53.24, 80.09, 67.2]]), abs=0.1
    )


@given(st.floats(-3, 3), st.floats(0.3, 0.9))
def test_features_do_not_depend_on_place_or_heading(yaw, x):
    grid = np.mgrid[0:0.1:0.004, 0:0.05:0.004].reshape(2, -1).T
    wedge, colours = HeightMap(np.column_stack([grid, 0.02 + grid[:, 0] / 2]), 0.0), np.full((1, 3), 90)
    moved = wedge.moved(np.array([x, 0.1, wedge.centre[2], yaw]))
    assert describe(moved, colours) == pytest.approx(describe(wedge, colours), abs=0.06)


@given(st.integers(0, 10_000), st.integers(0, 40), st.integers(0, 8))
def test_a_point_is_within_the_spheres_if_any_one_holds_it(seed, count, balls):
    rng = np.random.default_rng(seed)
    points, spheres = rng.random((count, 3)), rng.random((balls, 4)) * [1, 1, 1, 0.5]
    held = np.linalg.norm(points[:, None] - spheres[:, :3], axis=-1) < spheres[:, 3] + 0.01
    assert within(points, spheres, 0.01).tolist() == held.any(1).tolist()


def test_one_cloud_always_gives_the_same_plane_and_a_few_points_give_none():
    points = np.random.default_rng(0).normal(0, [0.3, 0.3, 0.002], (5000, 3))
    assert len({tuple(table_plane(points)) for _ in range(5)}) == 1
    with pytest.raises(CannotSee):
        table_plane(points[:2])


def test_a_support_keeps_the_corner_that_its_load_hides(table):
    world, look, *_ = table
    support = prop("green box", (0.7, 0), size=[0.11, 0.11, 0.05], yaw=np.pi / 4)
    world.lay(Scene(**scene(support, prop("red box", (0.7, 0), size=[0.075, 0.075, 0.1], above=0.05, yaw=np.pi / 4))))
    height_map = min(look(), key=lambda thing: thing.height_map.base).height_map
    corner = np.array([[0.7 - 0.11 / np.sqrt(2), 0]])  # the furthest from the camera
    assert height_map.outside(corner, height_map.pose[None])[0, 0] < 0.01


def test_a_picture_lasts_while_its_thing_stands_or_is_moved(table):
    world, look, *_ = table
    world.lay(Scene(**scene("red can", "green box")))
    pictures = {thing.id: thing.picture for thing in look()}
    assert all(picture.mask.any() for picture in pictures.values())
    assert all(thing.picture is pictures[thing.id] for thing in look())
    world.put(world.bodies[0], world.pose(world.bodies[0])[0] + [0.05, -0.1, 0], 0)
    assert all(thing.picture is pictures[thing.id] for thing in look())


@pytest.mark.parametrize("other", ["red can", "red box", "yellow ball"])
def test_another_thing_in_the_same_place_has_its_own_picture(table, other):
    world, look, *_ = table
    world.lay(Scene(**scene(prop("red ball", (0.6, 0)))))
    (before,) = look()
    world.lay(Scene(**scene(prop(other, (0.6, 0)))))
    (after,) = look()
    assert after.picture is not before.picture

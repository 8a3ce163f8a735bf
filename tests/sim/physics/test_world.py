from contextlib import closing

import numpy as np
import pytest
from pydantic import ValidationError

from app.wiring.sim_devices import world_of
from hardware.body import convex_hulls as solids
from hardware.runtime.errors import Problem
from sim.scene import shapes
from sim.scene.description import Prop, Scene
from sim.scene.random_scenes import SHAPES
from tests.support.playing import prop, scene


@pytest.fixture
def world(config):
    with closing(world_of(config)) as world:
        yield world


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_fills_its_size_and_stands_still(world, shape):
    thing = Prop(**prop(f"red {shape}", (0.6, 0.1)))
    assert np.ptp(solids.joined(shapes.parts(thing))[0], axis=0) == pytest.approx(thing.size)
    world.lay(Scene(objects=[thing]))
    world.advance(2)
    assert world.truth()[0].at == pytest.approx((0.6, 0.1, thing.size[2] / 2), abs=0.002)


def test_a_mesh_file_is_a_thing(world, tmp_path):
    (tmp_path / "wedge.obj").write_text(shapes.as_obj([solids.hull(solids.CUBE[:-1])]))
    world.lay(Scene(**scene({**prop("red box"), "shape": None, "mesh": "wedge.obj"})).beside(tmp_path))
    assert len(world.bodies[0].look.mesh[0]) == 7


def test_a_bad_scene_leaves_the_table_as_it_was(world):
    world.lay(Scene(**scene("red cup")))
    with pytest.raises(Problem, match="nothing.obj"):
        world.lay(Scene(**scene({**prop("red box"), "shape": None, "mesh": "nothing.obj"})))
    with pytest.raises(ValidationError, match="its own"):
        Scene(**scene("red cup", "red cup"))
    assert [thing.id for thing in world.truth()] == ["red cup"]

"""Long, flat and hollow things, seen by the camera and lifted in physics."""

import pytest
import trimesh

from behaviours.state.events import Acted, Asked
from tests.support.playing import of, prop


def block(size, x=0.0):
    return trimesh.creation.box(size).apply_translation((x, 0, size[2] / 2))


SHAPES = {
    "hammer": block((0.28, 0.026, 0.024)) + block((0.03, 0.11, 0.03), 0.13),
    "ruler": block((0.15, 0.02, 0.01)),
    "bowl": trimesh.creation.revolve([(0, 0), (0.05, 0), (0.075, 0.055), (0.071, 0.055), (0.048, 0.004), (0, 0.004)]),
}


@pytest.fixture
def thing(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.physics.convex_decomposition.user_cache_path", lambda name: tmp_path / "cache")

    def thing(name):
        SHAPES[name].export(file := tmp_path / f"{name}.stl")
        return {"id": name, "mesh": file, "colour": (40, 80, 210), "at": (0.55, -0.1), "yaw": 0.7}

    return thing


def done(person, text):
    events = person.tell(text)
    (acted,) = of(Acted, person.tell("yes") if of(Asked, events) else events)
    return acted.ok


@pytest.mark.parametrize("robot", ["sim", "sim-panda"])
@pytest.mark.parametrize("name", SHAPES)
def test_it_is_lifted_and_put_down(start, thing, robot, name):
    person = start(thing(name), dry_run=False, settings=[f"robot={robot}"])
    height = person.truth()[name].at[2]
    assert done(person, "pick up the blue thing")
    assert person.truth()[name].held and person.truth()[name].at[2] > height + 0.1
    assert done(person, "put it down")
    assert person.truth()[name].at[2] == pytest.approx(height, abs=0.003)


def test_a_ball_goes_into_a_scanned_bowl(start, thing):
    person = start(thing("bowl"), prop("red ball", (0.55, 0.2)), dry_run=False)
    assert done(person, "put the red ball in the blue thing")
    assert person.truth()["red ball"].at == pytest.approx((0.55, -0.1, 0.04), abs=0.02)

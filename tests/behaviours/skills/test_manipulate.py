"""The whole robot in real physics, judged by the simulator's truth."""

import numpy as np
import pytest
from py_trees.common import Status

from app.config.home import Home
from app.config.options import Setup
from app.wiring.open_robot import open_robot
from behaviours.state.events import Acted, Refused, Said, Stopped
from hardware.runtime.clock import SteppedClock
from tests.support.playing import Player, of, prop, response


def flat(one, other):
    return np.subtract(one.at, other.at)[:2]


def test_each_verb_in_turn_on_one_table(start):
    person = start("red can", prop("green box", scale=1.35), "yellow duck", "blue bowl", dry_run=False)

    def do(text):
        assert getattr(answer := response(person.tell(text)), "ok", False), answer
        return person.truth().values()

    can, box, *_ = do("put the can on the box")
    assert can.at == pytest.approx((*box.at[:2], 0.138), abs=0.008)
    can, *_ = do("lift it")
    assert can.held
    assert can.at[2] > 0.2
    can, box, before, _ = do("put it down")
    assert (can.held, can.at[2]) == (False, pytest.approx(0.05, abs=0.003))
    *_, duck, _ = do("rotate the duck")
    assert abs(duck.yaw - before.yaw) == pytest.approx(np.pi / 2, abs=0.3)
    *_, duck, bowl = do("put the duck in the bowl")
    assert np.linalg.norm(flat(duck, bowl)) < 0.03
    assert response(person.tell("lift the bowl")).text == "Shall I first take the duck off the bowl?"


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("jump the ball over the bottle", lambda was, now, peak: was @ now < 0 and peak > 0.19),
        ("put the ball next to the bottle", lambda was, now, peak: 0.06 < np.linalg.norm(now) < 0.13),
        ("move the ball away from the bottle", lambda was, now, peak: np.linalg.norm(now) > np.linalg.norm(was) + 0.05),
    ],
    ids=["over", "closer", "away"],
)
def test_motions_about_a_landmark_leave_it_standing(start, text, check):
    person = start(prop("red ball", (0.55, -0.15)), prop("blue bottle", (0.6, 0.08)), dry_run=False)
    before = person.truth()
    assert response(person.tell(text)).ok
    ball, bottle = person.truth().values()
    assert check(flat(*before.values()), flat(ball, bottle), ball.peak)
    assert bottle.at == pytest.approx(before["blue bottle"].at, abs=0.002)


def test_a_thing_out_of_reach_is_reported(start):
    assert (
        response(start(prop("red cup", (0.9, 0.5)), dry_run=False).tell("lift the cup")).reason
        == "I cannot reach the cup."
    )


def test_a_blocked_thing_is_reported(start):
    walls = [
        prop(f"{x} {y} blue bottle", (0.6 + x, y)) for x in (-0.075, 0, 0.075) for y in (-0.075, 0, 0.075) if x or y
    ]
    person = start(
        prop("red can", (0.6, 0), 0.8), *({**wall, "size": (0.04, 0.04, 0.09)} for wall in walls), dry_run=False
    )
    assert "block" in response(person.tell("lift the red one")).reason


def test_a_dropped_thing_is_reported(start):
    person = start("red cup", "green box", dry_run=False)
    world = person.robot.sim.world

    def knock_it_loose():
        if person.robot.parts.performer.held() and world.pose(world.bodies[0])[0][2] > 0.1:
            world.put(world.bodies[0], np.array([0.8, -0.4, 0.04]), 0)

    person.script.each_tick = knock_it_loose
    events = person.tell("put the cup on the box")
    assert not response(events).ok
    assert of(Said, events)[-1].text == "I dropped the cup."
    assert person.robot.parts.performer.held() is None


@pytest.mark.parametrize("after", [0.5, 3.4, 5.5])
@pytest.mark.parametrize("stop", [{"stop": True}, {"say": "no, stop it"}], ids=["button", "word"])
def test_a_stop_holds_the_arm_until_a_reset_and_nothing_resumes(start, after, stop):
    person = start("red cup", "green box", dry_run=False)
    events = person.tell("put the cup on the box", then={"after": after, **stop})
    assert of(Stopped, events)
    assert not of(Acted, events)
    joints = person.robot.sim.world.arm.joints()
    assert isinstance(response(person.tell("put the cup on the box")), Refused)
    person.tell("reset")
    person.send(wait=3)
    assert person.robot.sim.world.arm.joints() == pytest.approx(joints, abs=0.005)
    assert response(person.tell("put the cup on the box")).ok


def test_an_exception_in_a_leaf_stops_the_arm(tmp_path, config):
    clock, motions = SteppedClock(), []

    def faulty():
        if robot.sim.world.arm.busy:
            motions.append(robot.sim.world.arm._motion)
            raise ZeroDivisionError
        return Status.RUNNING

    with pytest.raises(ZeroDivisionError), open_robot(Setup(config, Home(tmp_path), 0), clock) as robot:
        person = Player(robot, clock)
        person.lay("red cup")
        robot.root.children[0].update = faulty
        person.tell("lift the cup")
    assert motions[-1].cancelled()

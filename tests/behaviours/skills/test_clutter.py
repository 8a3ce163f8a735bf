"""Tables on which looks alone do not tell things apart, and tables that get in the way."""

import numpy as np
import pytest
from py_trees.common import Status

from behaviours.state.events import Acted, Asked, Said
from tests.support.playing import of, prop, response

# The person faces the robot, so their left is the robot's right, which is -y.
ROW = tuple(prop(f"{i} blue box", (0.6, y)) for i, y in enumerate((-0.3, -0.1, 0.1, 0.3)))
STACK = (
    prop("green box", (0.6, 0), 1.4),
    prop("red can", (0.6, 0), 0.8, above=0.092),
    prop("yellow ball", (0.6, 0.25)),
)


def lifted(person):
    return [name for name, thing in person.truth().items() if thing.held]


def agreeing(person, text):
    events = person.tell(text)
    return person.tell("yes") if getattr(events[-1], "kind", "") == "confirm" else events


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("the box furthest to my left", "0 blue box"),
        ("the box on your far left", "3 blue box"),
        ("the second blue box from my left", "1 blue box"),
        ("the box closest to the ball", "2 blue box"),
        ("the box that is not blue", "red box"),
    ],
)
def test_place_tells_identical_things_apart(start, words, meant):
    person = start(*ROW, prop("yellow ball", (0.72, 0.1)), prop("red box", (0.45, 0)))
    agreeing(person, f"pick up {words}")
    assert lifted(person) == [meant]


def test_identical_things_get_a_question_and_no_refusal(start):
    person = start(*ROW[1:3])
    question = response(person.tell("lift the box"))
    assert isinstance(question, Asked)
    assert "left" in question.text
    agreeing(person, "the one on my right")
    assert lifted(person) == ["2 blue box"]


def test_an_unsaid_viewpoint_is_asked_until_the_habit_is_known(start):
    person, asked = start(), []
    for _ in range(8):
        person.lay(*ROW[1:3])
        asked.append(isinstance(response(person.tell("lift the box on the left")), Asked))
        if asked[-1]:
            agreeing(person, "the one on my left")
        assert lifted(person) == ["1 blue box"]
    assert (asked[0], asked[-1]) == (True, False)


@pytest.mark.parametrize(("side", "way"), [("to my left of", (0, -1)), ("to your left of", (0, 1))])
def test_placing_by_side(start, side, way):
    person = start(prop("red can", (0.45, 0.25)), prop("blue bowl", (0.65, 0)), dry_run=False)
    assert response(agreeing(person, f"put the can {side} the bowl")).ok
    can, bowl = person.truth().values()
    assert np.subtract(can.at, bowl.at)[:2] @ way > 0.07


def test_steps_are_done_in_order(start):
    person = start("red can", prop("green box", scale=1.35), "yellow duck")
    events = person.tell("put the can on the box, then lift the duck")
    assert [event.action.verb for event in of(Acted, events)] == ["place-on", "raise"]


def test_a_correction_moves_on_to_the_thing_meant(start):
    person = start("red cup", "blue cup")
    person.tell("lift the red cup")
    for text in ("no, the blue one", "yes", "yes"):
        if not of(Asked, person.tell(text)):
            break
    assert lifted(person) == ["blue cup"]


def test_questions_about_the_table(start):
    person = start(*STACK, dry_run=False)
    (seen,) = of(Said, person.tell("what do you see?"))
    assert all(name in seen.text for name in ("green box", "red can", "yellow ball"))
    assert "is on the" in of(Said, person.tell("where is the can?"))[0].text
    assert "on your right" in of(Said, person.tell("where is the ball?"))[0].text
    person.lay()
    assert of(Said, person.tell("what do you see?"))[0].text == "The table is empty."


def test_what_lies_on_top_is_cleared_only_after_a_yes(start):
    person = start(*STACK, dry_run=False)
    assert response(person.tell("lift the box")).text == "Shall I first take the can off the box?"
    assert not of(Acted, person.tell("no"))
    person.tell("never mind")
    person.tell("lift the box")
    person.tell("yes")
    assert lifted(person) == ["green box"]
    assert person.truth()["red can"].at[2] == pytest.approx(0.04, abs=0.005)


def test_a_missed_grasp_is_tried_once_more(start):
    person = start(prop("red can", (0.6, 0)), dry_run=False)
    world, moved = person.robot.sim.world, []

    def snatch():
        if person.robot.board.motion.moving and not moved:
            moved.append(world.put(world.bodies[0], np.array([0.6, 0.25, 0.05]), 0))

    person.script.each_tick = snatch
    events = person.tell("lift the can")
    assert any("try again" in said.text for said in of(Said, events))
    assert response(events).ok
    assert lifted(person) == ["red can"]


def test_a_table_that_changes_during_planning_gets_a_new_plan(start):
    person = start(prop("red can", (0.6, 0)), dry_run=False)
    world, moved = person.robot.sim.world, []

    def nudge():
        if not moved and any(
            node.name == "Plan" and node.status is Status.RUNNING for node in person.robot.root.iterate()
        ):
            moved.append(world.put(world.bodies[0], np.array([0.6, 0.08, 0.05]), 0))

    person.script.each_tick = nudge
    events = person.tell("lift the can")
    assert moved
    assert [said.text for said in of(Said, events)] == ["OK."]
    assert lifted(person) == ["red can"]

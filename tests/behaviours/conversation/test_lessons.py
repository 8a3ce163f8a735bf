"""Teaching by dialogue, through the tree."""

import numpy as np
import pytest

from behaviours.state.events import Acted, Asked, Learned, Refused, Said, Watching
from learning.decision.episodes import Episode
from tests.support.novel_shapes import novel
from tests.support.playing import of, prop, response


def test_a_noun_is_learned_kept_and_used_in_questions(start, tmp_path):
    person = start("red cup")
    person.tell("hello")
    person.lay("red cup", novel("stapler", tmp_path))
    events = person.tell("this is a stapler")
    assert of(Learned, events)[0].name == "stapler"
    assert of(Said, events)[0].text.startswith("Stapler.")
    restarted = start("blue box", "red can", novel("stapler", tmp_path, yaw=1), novel("cone", tmp_path))
    assert response(restarted.tell("rotate the stapler")).action.object[:2] == pytest.approx((0.52, 0.25), abs=0.02)
    restarted.lay("blue box", novel("stapler", tmp_path))
    assert "the stapler" in response(restarted.tell("rotate the thing")).text


def test_it_asks_which_thing_is_being_named(start):
    person = start("red teddy", "blue duck")
    assert response(person.tell("this is called Elmo")).kind == "which"
    assert of(Learned, person.send(say="the red one"))
    assert of(Learned, person.tell("the blue duck is a quacker"))
    assert response(person.tell("put Elmo next to the quacker")).text == "put Elmo next to the quacker"


def test_a_made_up_name_is_recognised_in_speech(start, voice, tmp_path):
    person = start(novel("wedge", tmp_path))
    assert of(Learned, person.hear(voice.synthesise("Robot, this is a blicket.")))
    person.lay("red cup", novel("wedge", tmp_path), "blue box")
    assert response(person.hear(voice.synthesise("Robot, pick up the blicket."))).ok
    assert person.truth()["wedge"].held


def test_a_colour_carries_over_to_other_shapes_and_a_remark_is_checked(start):
    person = start({**prop("red ball"), "colour": (0, 150, 150)})
    assert of(Learned, person.tell("this is teal"))
    assert response(person.tell("this is great")).kind == "confirm"
    assert not of(Learned, person.send(say="no") + person.tell("this is not a cup") + person.tell("it is on the box"))
    person.lay("blue can", {**prop("red can"), "colour": (10, 145, 155)})
    assert response(person.tell("rotate the teal can")).action.object[:2] == pytest.approx((0.7, 0.02), abs=0.01)


def test_a_confirmed_near_word_is_remembered_until_it_is_objected_to(start):
    person = start("red cup", "blue duck")
    assert isinstance(response(person.tell("rotate the crockery")), Asked)
    assert of(Learned, person.send(say="yes"))[0].name == "crockery"
    assert person.robot.parts.mind.language.names["crockery"] == "cup"
    person.tell("that was wrong")
    assert "crockery" not in person.robot.parts.mind.language.names


def test_a_touch_makes_it_less_sure(start):
    person = start("red cup")
    before = response(person.tell("rotate the cup")).confidence
    assert of(Learned, person.send(touch=True))
    assert response(person.tell("rotate the cup")).confidence < before


def test_a_frozen_robot_learns_nothing(start):
    person = start("red cup", settings=["learning.frozen=true"])
    assert "learning.frozen" in response(person.tell("this is a stapler")).reason
    assert response(person.tell("rotate the cup")).ok
    assert not any(person.robot.parts.mind.memory.summaries().values())


def test_the_roles_of_bare_words_follow_the_usual_order_which_is_learned(start):
    person = start("red can", "blue duck")
    assert response(person.tell("move-closer can duck")).action.object[1] < 0
    before = person.robot.parts.mind.language.usualness("LMT")
    for _ in range(3):
        person.lay("red can", "blue duck")
        assert isinstance(response(person.tell("next to the duck, put the can")), Acted)
    assert person.robot.parts.mind.language.usualness("LMT") > before + 2


def test_a_watched_verb_is_performed_by_the_arm_from_another_start(start):
    person = start(prop("red can", (0.55, -0.1)), dry_run=False)
    assert of(Learned, person.tell("watch me: this is zigzag"))[0].name == "zigzag"
    person.lay(prop("blue box", (0.65, 0.05)), prop("red cup", (0.5, -0.3)))
    world, xs = person.robot.sim.world, []
    person.script.each_tick = lambda: xs.append(world.pose(world.bodies[0])[0][0] - 0.65)
    assert response(person.tell("zigzag the box")).ok
    assert person.truth()["blue box"].at[1] == pytest.approx(0.175, abs=0.03)
    sides = np.sign([x for x in xs if abs(x) > 0.015])
    assert np.count_nonzero(np.diff(sides)) == 3


def test_a_motionless_demonstration_gets_a_request_for_another(start):
    events = start("red can").tell("watch me: this is hover", show={"object": "red can", "path": [(0.5, -0.22, 0.05)]})
    assert "Nothing moved" in of(Watching, events)[1].text
    assert of(Refused, events)
    assert not of(Learned, events)


def test_in_practice_the_robot_commands_and_judges_what_it_sees(start):
    person = start("red can", "green box", "yellow duck", "blue ball", dry_run=False, settings=["learning.exercises=4"])
    events = person.tell("let's practise")
    assert all(event.text.startswith("Please") for event in of(Watching, events))
    episodes = list(person.robot.parts.mind.known(Episode).values())
    assert [episode.active for episode in episodes] == [True] * 4
    assert sum(episode.meant is not None for episode in episodes) >= 3


def test_the_head_turns_to_what_it_asks_about(start):
    person = start("red cup")
    person.tell("lift the shiny cup")
    person.send(wait=1)
    assert person.robot.sim.world.head.angles[0] == pytest.approx(np.arctan2(-0.22 - 0.45, 0.5 + 0.05), abs=0.02)

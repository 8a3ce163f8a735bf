"""Things that nobody has taught the robot, and things that it is shown once."""

import json

import numpy as np
import pytest

from behaviours.state.events import Acted, Asked, Refused, Said
from hardware.drivers.recorded_camera import write_frame
from learning.grounding.taught_words import TaughtWord
from perception.vision.siglip import Siglip
from tests.support.playing import heedful, of, response
from tests.support.textured import DUCK, FOOTBALL, mottled_ball

RED, WHITE, GREEN = (190, 30, 30), (240, 240, 240), (50, 150, 50)


def nearest(person, at):
    return min(person.truth().values(), key=lambda thing: np.hypot(*np.subtract(thing.at, at)[:2])).id


@pytest.mark.parametrize(
    ("phrase", "meant"),
    [
        ("the soccer ball", "football"),
        ("the black and white ball", "football"),
        ("the thing to kick", "football"),
        ("the rubber duck", "duck"),
        ("the toy for the bath", "duck"),
        ("the blue box", "blue box"),
    ],
)
def test_an_untaught_phrase_finds_its_thing(start, phrase, meant):
    person = start(FOOTBALL, DUCK, "blue box", "red can")
    assert nearest(person, response(person.tell(f"pick up {phrase}")).action.object) == meant


@pytest.mark.parametrize("phrase", ["hammer", "banana", "green soccer ball"])
def test_what_is_not_there_is_said_not_to_be(start, phrase):
    refusal = response(start(FOOTBALL, DUCK, "blue box").tell(f"pick up the {phrase}"))
    assert isinstance(refusal, Refused)
    assert refusal.reason == f"I see no {phrase}."


@pytest.mark.parametrize("rest", ["twice", "for five seconds", "with great care", "and throw it"])
def test_words_that_no_picture_bears_out_are_not_dropped(start, rest):
    assert not of(Acted, start(FOOTBALL, DUCK).tell(f"pick up the soccer ball {rest}"))


def test_two_of_a_kind_are_asked_about_and_told_apart_by_place(start):
    person = start(FOOTBALL, "red can", {**FOOTBALL, "id": "other", "yaw": 1.0})
    question = response(person.tell("pick up the soccer ball"))
    assert isinstance(question, Asked)
    assert nearest(person, response(person.tell("the one on my left")).action.object) == "football"


def test_it_says_the_names_that_it_is_sure_of(start):
    (said,) = of(Said, start(DUCK, "blue box").tell("what do you see"))
    assert "duck" in said.text
    assert "a blue box" in said.text


def test_a_shown_thing_is_known_again_and_captures_no_plain_ball(start, tmp_path):
    apple = mottled_ball(tmp_path, "apple", (RED, RED))
    person = start(apple)
    person.tell("this is an apple")
    person.lay("red ball", FOOTBALL)
    assert response(person.tell("pick up the apple")).reason == "I see no apple."
    person = start("red ball", FOOTBALL, {**apple, "yaw": 2.0})
    acted = response(person.tell("pick up the apple"))
    assert isinstance(acted, Acted)
    assert nearest(person, acted.action.object) == "apple"


def test_showing_wins_over_the_pretrained_guess(start, tmp_path):
    odd = mottled_ball(tmp_path, "odd", (GREEN, WHITE))
    person = start(odd)
    person.tell("this is a football")
    person.lay(FOOTBALL, odd)
    assert nearest(person, response(person.tell("pick up the football")).action.object) == "odd"


def test_a_view_keeps_its_picture_for_another_model(start):
    person = start(FOOTBALL)
    person.tell("this is a zorp")
    mind = start().robot.parts.mind
    (view,) = mind.known(TaughtWord)["zorp"].views
    anew = view.photo.model_copy(update={"model": "an earlier model"}).embedded(mind.naming)
    assert anew @ view.photo.embedding > 0.99


def test_a_thing_is_described_once_and_a_plain_one_never(start, monkeypatch):
    described, embed = [], Siglip.embed_picture
    monkeypatch.setattr(Siglip, "embed_picture", lambda *given: described.append(1) or embed(*given))
    person = start(FOOTBALL, DUCK, "blue box", "red can")
    for text in ("what do you see", "where is the soccer ball", "pick up the blue box", "where is the rubber duck"):
        person.tell(text)
    assert len(described) == 2


def test_see_finds_what_a_command_would(start, tmp_path):
    write_frame(tmp_path / "table", start(FOOTBALL, DUCK, "red can", dry_run=False).robot.parts.camera.capture()[0])
    finds = [word for phrase in ("the rubber duck", "red can", "a hammer") for word in ("--find", phrase)]
    seen = json.loads(heedful(tmp_path / "other", "see", tmp_path / "table", "--json", *finds).stdout)
    names = {thing["label"]: thing["name"] for thing in seen["objects"]}
    duck, can, hammer = seen["found"]
    assert "duck" in names[duck["label"]]
    assert names[can["label"]] == "red can"
    assert hammer["label"] is None


def test_two_things_for_one_verb_are_refused_and_not_half_done(start):
    refusal = response(start(FOOTBALL, DUCK, "blue bowl").tell("put the duck and the soccer ball in the bowl"))
    assert refusal.reason == "Please ask me for one thing at a time."


def test_a_new_table_has_nothing_that_was_just_put_down(start):
    person = start("red cup", "blue box")
    person.tell("what do you see")
    person.lay("green cup", "yellow box", FOOTBALL)
    assert response(person.tell("this is a doodad")).kind == "which"

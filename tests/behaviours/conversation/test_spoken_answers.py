"""Who answered, and guided tours, through the tree."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

from app.config.documents import read_as
from behaviours.state.events import Acted, Asked, Presenting, Said
from learning.dialogues.tour import Tour
from sim.people.crowds import Crowd
from tests.support.playing import heedful, of, response

TOUR = read_as(Tour, Path(__file__).parents[3] / "examples" / "tour.yaml")


@pytest.fixture(scope="module")
def crowd(config):
    return Crowd(config.table, np.random.default_rng(1))


def test_with_nobody_there_a_bystanders_yes_moves_nothing_and_it_gives_up_quietly(start, crowd):
    person = start("red cup")
    person.robot.sim.room.people.clear()
    for _ in range(8):
        person.tell("lift the shiny cup")
        person.hear(crowd.sound("yes", distant=True))
    assert not of(Acted, person.events)
    assert len(of(Asked, person.events)) <= 10


def test_with_somebody_there_an_unclear_answer_is_asked_about_once_more(start, voice):
    person = start("red cup")
    person.tell("lift the shiny cup")
    assert response(person.hear(voice.synthesise("Window."))).kind == "confirm"
    assert response(person.hear(voice.synthesise("Yes."))).ok
    person.tell("rotate the shiny cup")
    person.hear(voice.synthesise("Window."))
    assert not of(Asked | Acted, person.hear(voice.synthesise("Window.")))


def test_with_no_laser_distant_voices_are_still_rejected_by_their_sound(start, crowd):
    person, taken = start("red cup", settings=["base.laser=false"]), {True: 0, False: 0}
    for distant in [True, False] * 10:
        person.tell("rotate the shiny cup")
        taken[distant] += bool(of(Acted, person.hear(crowd.sound("yes", distant))))
        person.tell("never mind")
    assert taken[True] <= 3
    assert taken[False] >= 7


def test_retraining_prints_the_table_and_replaces_the_shipped_network(tmp_path, crowd):
    for name, kind in {"Yes": "yes", "no": "no", "other": "other", "nobody": None}.items():
        (tmp_path / name).mkdir()
        for index in range(9):
            soundfile.write(tmp_path / name / f"{index}.wav", crowd.sound(kind, False).samples, 16000)
    assert heedful(tmp_path / "home", "retrain", tmp_path, check=True).stdout.split()[:5] == [
        "undefined",
        "yes",
        "no",
        "overall",
        "recogniser",
    ]
    assert json.loads(heedful(tmp_path / "home", "memory", "--json").stdout)["networks"] == [
        {"name": "answers", "answers": 36}
    ]
    judged = heedful(tmp_path / "home", "hear", tmp_path / "nobody" / "0.wav", "--answer", "--json").stdout
    assert json.loads(judged)["goal"] == "undefined"


def test_a_tour_offers_drives_presents_and_comes_back(start):
    person = start()
    person.robot.guide(TOUR)
    assert response(person.send(wait=1)).text == TOUR.exhibits[0].question
    events = person.send(say="yes")
    assert person.robot.sim.room.pose()[:2] == pytest.approx(TOUR.exhibits[0].place, abs=0.05)
    assert " ".join(event.text for event in of(Said, events)) == TOUR.exhibits[0].talk
    assert not of(Presenting, person.send(say="no"))
    assert of(Said, person.send(say="yes"))[-1].text == TOUR.farewell
    assert person.robot.parts.navigator.docked


@pytest.mark.parametrize(("cue", "sentences"), [(Presenting, 1), (Asked, 0)], ids=["during the talk", "on the way"])
def test_it_stops_talking_when_the_visitor_leaves(start, cue, sentences):
    person = start()
    person.robot.guide(TOUR)
    person.send(wait=1)
    person.script.each_tick = lambda: of(cue, person.events) and person.robot.sim.room.people.clear()
    events = person.send(say="yes")
    assert (len(of(Said, events)), of(Asked, events)) == (sentences, [])


def test_an_unclear_answer_in_a_tour_is_no_refusal_and_one_visitor_gets_one_tour(start):
    person = start()
    person.robot.guide(TOUR)
    person.send(wait=1)
    assert response(person.tell("perhaps")).text.endswith(TOUR.exhibits[0].question)
    for _ in TOUR.exhibits:
        events = person.send(say="no")
    assert of(Said, events)[-1].text == TOUR.farewell
    assert not of(Asked, person.send(wait=90))
    people = person.robot.sim.room.people
    visitor = people.pop(0)
    person.send(wait=10)
    people.insert(0, visitor)
    assert of(Asked, person.send(wait=5))

"""Whatever is said to a moving robot, and calls that may be for somebody else."""

import threading

import numpy as np
import pytest

from behaviours.state.events import Acted, Asked, Heard, Said, Stopped
from hardware.devices.audio import SPEECH_RATE, Audio, Sound
from learning.language.short_replies import Reply, split_reply
from learning.language.wake_word import checked_call, uncalled
from perception.speech.recogniser import Hypothesis
from perception.speech.utterance import Utterance
from tests.support.playing import of, prop, response

TASK = "put the cup on the box, then lift the duck"
TABLE = ("red cup", prop("green box", scale=1.3), "yellow duck")


def interrupted(person, text, after=0.5):
    return person.tell(TASK, then={"after": after, "say": text})


def spoken(person, *hypotheses):
    person.robot.board.hearing.inbox.append(
        Utterance(tuple(Hypothesis(*each) for each in hypotheses), True, addressed=True)
    )
    return person.send(wait=0.1)


def test_any_objection_brings_the_arm_to_rest_and_drops_the_rest(start):
    person = start(dry_run=False)
    for text in (
        "Robot, cancel",
        "no!",
        "wait, my hand is there",
        "Robot, hang on a tick",
        "Robot, keep steady",
        "Robot",
        "Robot, put it down",
    ):
        person.lay(*TABLE)
        events = interrupted(person, text) + person.send(wait=0.5)
        joints = person.robot.sim.world.arm.joints()
        events += person.send(wait=3)
        assert not of(Acted | Stopped, events), text
        assert person.robot.sim.world.arm.joints() == pytest.approx(joints, abs=0.002), text


@pytest.mark.parametrize("after", [0.5, 5.0], ids=["reaching", "carrying"])
def test_it_goes_on_from_where_it_was_when_told_to(start, after):
    person = start(*TABLE, dry_run=False)
    interrupted(person, "Robot, wait", after)
    assert not of(Acted, person.send(say="yes") + person.send(wait=5))
    assert [acted.ok for acted in of(Acted, person.send(say="Robot, go on"))] == [True, True]


def test_another_command_replaces_the_held_one(start):
    person = start(*TABLE, dry_run=False)
    interrupted(person, "Robot, never mind")
    assert [acted.text for acted in of(Acted, person.tell("turn the duck instead"))] == ["turn the duck"]


@pytest.mark.parametrize(("text", "motions"), [("Robot, well done", 1), ("Robot, turn the duck", 2), ("lovely day", 1)])
def test_praise_a_further_command_and_chatter_let_it_go_on(start, text, motions):
    events = start(*TABLE, dry_run=False).tell("turn the cup", then={"after": 0.5, "say": text})
    assert [acted.ok for acted in of(Acted, events)] == [True] * motions


def test_the_arm_rests_before_a_spoken_objection_has_ended(start, voice):
    person = start(*TABLE, dry_run=False)
    words = voice.synthesise("Robot, that is not at all what I had in mind for this afternoon").at(SPEECH_RATE).samples
    blocks = list(np.pad(0.3 * words, (0, 24000 - len(words) % 320)).reshape(-1, 320))
    total, rested = len(blocks), []

    def microphone():
        if blocks and (len(blocks) < total or person.robot.parts.performer.sweeping):
            person.robot.board.hearing.inbox.append(Sound(Audio(blocks.pop(0), SPEECH_RATE), ends=False))
            rested.append(not person.robot.parts.performer.sweeping)

    person.script.each_tick = microphone
    assert not of(Acted, person.tell(TASK))
    assert rested.index(True) * 320 / SPEECH_RATE < 1.2
    assert all(rested[rested.index(True) :])


def test_a_look_that_is_late_halts_the_arm(start):
    person, gate = start(*TABLE, dry_run=False), threading.Event()
    robot = person.robot
    robot.type_in("lift the cup")
    while not robot.parts.performer.sweeping:
        person.script.tick()
    robot.parts.looker.start(gate.wait)
    try:
        for _ in range(80):
            robot.parts.clock.advance(0.02)
            robot.tick(0.02)
    finally:
        gate.set()
    assert "in time" in of(Stopped, person.events)[0].reason


def test_a_name_that_sounds_like_the_wake_word_is_in_doubt(hearing, voice, language):
    for name, doubtful in (("Robert", True), ("Robot", False)):
        heard = hearing.whole(voice.synthesise(f"{name}, lift the duck."), language.hint("robot"))
        taken_for_a_call = Utterance((Hypothesis("Robot, lift the duck."),), True, encoding=heard.encoding)
        assert checked_call(taken_for_a_call, "robot").doubtful is doubtful


@pytest.mark.parametrize("text", ["Hey, Jarvis, lift it", "hey-jarvis lift it", "Héy Jarvís: lift it"])
def test_a_wake_phrase_may_hold_punctuation_and_accents(language, text):
    assert uncalled(text, "hey jarvis", language.tagger) == "lift it"


@pytest.mark.parametrize("text", ["absolutely not", "of course not", "please don't", "certainly not, thanks"])
def test_a_negated_yes_is_a_no(text):
    assert split_reply(text) == (Reply.NO, "")


def test_the_table_does_not_settle_which_of_two_like_words_was_said(start):
    person = start("red bowl", "yellow bowl", "green box")
    assert isinstance(response(spoken(person, ("put the bowl inside the yellow bowl",))), Asked)
    person.lay("red bowl", "green box")
    assert isinstance(response(spoken(person, ("lift the ball", 0.0), ("lift the bowl", -0.3))), Asked)


def test_an_answer_to_which_leaves_other_doubts_standing(start):
    person = start("red cup", "green box", "blue box")
    assert response(person.tell("put the cup on the gloopy box")).kind == "which"
    assert response(person.tell("the green one")).kind == "confirm"


def test_a_doubtful_lesson_is_confirmed_and_any_lesson_can_be_taken_back(start):
    person = start("red cup")
    known = person.robot.parts.mind.memory.summaries
    assert response(person.tell("this is a mess")).text == "Shall I learn that the cup is a mess?"
    person.tell("no")
    person.tell("this is a stapler")
    person.tell("this is a stapler")
    person.tell("that was wrong")
    assert [(word["name"], word["views"]) for word in known()["words"]] == [("stapler", 1)]
    assert "forgotten" in of(Said, person.tell("forget the word stapler"))[0].text
    assert not known()["words"]
    assert "Nobody has taught" in response(person.tell("forget the word stapler")).reason


def test_a_clear_command_is_not_lost_to_an_open_question(start):
    person = start("red cup")
    person.tell("this is a mess")
    events = person.tell("lift the cup")
    assert of(Heard, events)
    assert response(events).ok


def test_a_command_that_was_heard_only_in_part_is_not_carried_out(start):
    person = start("red cup")
    person.robot.board.hearing.inbox.append(Utterance((Hypothesis("Robot, lift the cup"),), True, cut=True))
    assert "only a part" in response(person.send(wait=1)).reason

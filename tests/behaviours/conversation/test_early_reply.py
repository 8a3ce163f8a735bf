"""Replying early, and moving only when the person has finished. A microphone is played block by block."""

from concurrent.futures import Future

import numpy as np
import pytest

from behaviours.state.events import Asked, Heard, Refused, Said
from hardware.devices.audio import SPEECH_RATE, Audio, Sound
from hardware.drivers.sound.piper import Voice
from sim.physics.acoustics import across
from sim.scene.description import Scene
from tests.support.playing import of, prop
from tests.support.playing import scene as table

BLOCK = 320


class Air:
    """The room: the loudspeaker's sound comes back to the microphone, with the person's."""

    pressed, working, distort = False, True, staticmethod(np.tanh)

    def __init__(self, voice):
        self.voice, self.now, self.said, self._own = voice, 0, [], None
        self.sound = np.random.default_rng(0).normal(0, 0.0003, 60 * SPEECH_RATE).astype(np.float32)

    def speak(self, audio, at):
        samples = audio.at(SPEECH_RATE).samples
        samples = samples[np.flatnonzero(np.abs(samples) > 0.02)[0] : np.flatnonzero(np.abs(samples) > 0.02)[-1]]
        self.sound[int(at * SPEECH_RATE) :][: len(samples)] += 0.3 * samples
        return at + len(samples) / SPEECH_RATE

    def prepare(self):
        pass

    def say(self, text):
        own = self.voice.synthesise(text).at(SPEECH_RATE)
        echo = 0.02 * across(np.pad(self.distort(own.samples), (1000, 3000)), 0.3, 0.3, np.random.default_rng(1))
        self.sound[self.now :][: len(echo)] += echo
        self.said.append((self.now / SPEECH_RATE, text))
        self._own = own, self.now + len(echo), Future()
        return self._own[2]

    def read(self):
        if self._own and self.now > self._own[1]:
            self._own[2].cancelled() or self._own[2].set_result(None)
            self._own = None
        self.now, own = self.now + BLOCK, self._own and self._own[0]
        return [Sound(Audio(self.sound[self.now - BLOCK : self.now], SPEECH_RATE), echo=bool(own), ends=False, own=own)]


@pytest.fixture
def scene(start, config):
    air = Air(Voice(config.sound.voice))
    person = start("red cup", prop("green box", scale=1.3), "blue bowl", dry_run=False)
    object.__setattr__(person.robot.parts, "speaker", air)
    object.__setattr__(person.robot.parts, "microphone", air)

    def run(until):
        """Gives the time of the arm's first movement."""
        moved = None
        while air.now < until * SPEECH_RATE:
            person.script.tick()
            moved = moved or (
                air.now / SPEECH_RATE if person.robot.parts.latch.busy and person.robot.board.motion.moving else None
            )
        return moved

    return person, air, run


def test_the_reply_begins_in_the_pause_once_and_the_arm_only_after_it(scene, voice, config):
    person, air, run = scene
    end = air.speak(voice.synthesise("Robot, put the cup on the box."), 0.5)
    moved = run(end + 2.5)
    ((replied, text),) = air.said
    assert replied < end + 0.3 and moved > end + config.speech.end_silence
    assert [said.text for said in of(Said, person.events)] == [text] == ["OK."]


def test_a_motion_that_cannot_be_planned_is_refused_in_the_pause_and_once(scene, voice):
    person, air, run = scene
    end = air.speak(voice.synthesise("Robot, put the red cup down."), 0.5)
    assert not run(end + 5)
    ((replied, text),) = air.said
    assert replied < end + 0.35 and [text] == [refused.reason for refused in of(Refused, person.events)]


@pytest.mark.parametrize(("more", "meant"), [("", "blue"), ("No, the green one.", "green")])
def test_the_answer_to_a_which_gets_its_reply_in_the_pause_and_is_heard_out(scene, voice, config, more, meant):
    person, air, run = scene
    person.robot.lay(Scene(**table("red cup", "green box", "blue box")))
    person.robot.type_in("lift the box")
    run(5)
    end = first = air.speak(voice.synthesise("The blue one."), 5)
    end = air.speak(voice.synthesise(more), end + 0.4) if more else end
    moved = run(end + 2)
    assert [text for _, text in air.said[1:]] == ["OK."] * (2 if more else 1) and air.said[1][0] < first + 0.35
    assert moved > end + config.speech.end_silence
    assert person.robot.board.current.decision.text == f"pick up the {meant} box"


@pytest.mark.parametrize("pause", [0.25, 0.45, 0.8, 1.5])
def test_on_the_box_no_the_bowl_ends_in_the_bowl(scene, voice, config, pause):
    person, air, run = scene
    end = air.speak(voice.synthesise("Robot, put the cup on the box"), 0.5)
    end = air.speak(voice.synthesise("No, the blue bowl."), end + pause)
    moved = run(end + 4)
    if pause < config.speech.end_silence:
        assert not moved or moved > end
    for question in of(Asked, person.events):
        assert question.kind == "which" or question.text == "Shall I put the cup in the bowl?"
        person.robot.type_in("the bowl" if question.kind == "which" else "yes")
    run(end + 17)
    cup, _, bowl = person.truth().values()
    assert cup.at[:2] == pytest.approx(bowl.at[:2], abs=0.03), person.events


@pytest.mark.parametrize(
    "words", ["Robot, put the cup on the box.", "Robot, lift the shiny cup."], ids=["OK", "a question"]
)
def test_an_echo_that_cannot_be_taken_out_neither_loops_nor_answers(scene, voice, words):
    person, air, run = scene
    air.distort = lambda _: voice.synthesise("Yes, yes.").at(SPEECH_RATE).samples
    end = air.speak(voice.synthesise(words), 0.5)
    if "shiny" in words:  # a bystander begins just before the question does
        air.speak(voice.synthesise("Yes."), end + 0.72)
    moved = run(end + 6)
    assert len(air.said) <= 2 and len(of(Heard, person.events)) == 1, person.events
    assert not (moved and "shiny" in words)

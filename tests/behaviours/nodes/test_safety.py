import numpy as np
import pytest

from behaviours.state.events import Acted, Said, Stopped
from hardware.devices.audio import SPEECH_RATE, Audio, Sound
from hardware.drivers.sound.piper import Voice
from sim.physics.acoustics import across, level
from tests.support.playing import of, prop, response


@pytest.mark.parametrize(("at", "stops"), [((0.6, -0.1), True), ((0.8, 0.4), False)], ids=["in the way", "aside"])
def test_something_new_in_the_arms_path_stops_it(start, at, stops):
    person = start("red cup", "green box", dry_run=False)
    events = person.tell("put the cup on the box", then={"after": 0.5, "add": prop("blue bottle", at)})
    assert bool(of(Stopped, events)) is stops and bool(of(Acted, events)) is not stops
    assert any("something came into my arm's way" in said.text for said in of(Said, events)) is stops
    assert person.truth()["blue bottle"].at[:2] == pytest.approx(at, abs=0.002)


def test_the_arm_and_its_load_stay_out_of_a_keep_out_zone(start):
    person = start("red cup", "green box", dry_run=False, settings=["keep_out=[{x: [0.68, 0.72], y: [0, 0.04]}]"])
    assert "keep-out zone 1" in response(person.tell("put the cup on the box")).reason
    assert response(person.tell("lift the cup")).ok


def test_a_refusal_names_the_persons_place(start):
    person = start(prop("red cup", (0.7, 0)), dry_run=False, settings=["person={at: [0.9, 0], radius: 0.2}"])
    assert "the person's place" in response(person.tell("lift the cup")).reason


def test_the_panda_does_the_job_too(start):
    person = start("yellow duck", prop("green box", scale=1.35), dry_run=False, settings=["robot=sim-panda"])
    assert response(person.tell("lift the duck")).ok
    assert response(person.tell("put it on the box")).ok
    duck, box = person.truth().values()
    assert duck.at == pytest.approx((*box.at[:2], 0.123), abs=0.015)


def test_an_arm_left_pointing_up_parks_and_then_works(start, pa10):
    person = start("red cup", dry_run=False)
    world = person.robot.sim.world
    world.mirror(pa10.chain.parked * 0.3, 0.09)
    person.tell("park your arm")
    assert world.arm.joints() == pytest.approx(pa10.chain.parked, abs=0.01)
    world.mirror(pa10.chain.parked * 0.7, 0.09)
    assert response(person.tell("lift the cup")).ok


@pytest.mark.parametrize("own_voice", [False, True], ids=["in quiet", "over its own voice"])
def test_a_spoken_stop_does_not_wait_for_the_end_of_the_utterance(start, voice, config, own_voice):
    person, rng = start("red cup", "green box", dry_run=False), np.random.default_rng(0)
    words = voice.synthesise("Stop, because that is not at all what I had in mind for this afternoon").at(SPEECH_RATE)
    own = (
        Voice(config.sound.voice)
        .synthesise("I could not get hold of the green box, so I will try that once more.")
        .at(SPEECH_RATE)
    )
    sound = np.pad(0.1 * words.samples / level(words.samples), (16000, 30000))
    if own_voice:
        sound += 0.2 * np.resize(across(np.pad(own.samples, (1500, 30000)), 0.8, 0.4, rng), len(sound))
    blocks, board = list(sound[: len(sound) // 320 * 320].astype(np.float32).reshape(-1, 320)), person.robot.board

    def microphone():
        if person.robot.parts.performer.sweeping and blocks:
            board.hearing.inbox.append(
                Sound(Audio(blocks.pop(0), SPEECH_RATE), echo=own_voice, ends=False, own=own if own_voice else None)
            )

    person.script.each_tick = microphone
    assert of(Stopped, person.tell("put the cup on the box"))
    assert 1.1 < (len(sound) - 320 * len(blocks)) / SPEECH_RATE < 2.1 < words.duration

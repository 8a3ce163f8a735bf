"""Own phrases, templates and configured commands, through the tree."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

from app.files.lessons import teach
from behaviours.state.events import Acted, Asked, Commanded, Heard, Learned, Said, Stopped
from hardware.devices.audio import Audio
from hardware.runtime.errors import Problem
from learning.dialogues.config_command import obey
from tests.support.espeak import name_of, say_order, speak
from tests.support.playing import heedful, of, response
from tests.support.textured import FOOTBALL

TEMPLATES = """
intents: {Brew: {data: [{sentences: ["(make|get) me {cups} cup[s] of {drink}"]}]}}
lists: {drink: {values: [green tea, coffee, cocoa]}, cups: {range: {from: 1, to: 20}}}
"""


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def lesson(person, folder, examples):
    for index, (_, audio) in enumerate(examples):
        soundfile.write(folder / f"{index}.wav", audio.samples, audio.rate)
    entries = [{"meaning": str(meaning), "audio": f"{index}.wav"} for index, (meaning, _) in enumerate(examples)]
    (folder / "lesson.json").write_text(json.dumps({"phrases": entries}))
    teach(folder / "lesson.json", person.robot.parts.mind)


def obeyed(person, audio, **flags):
    events = person.hear(audio, **flags)
    return of(
        Commanded, events + (person.tell("yes") if of(Asked, events) and response(events).kind == "confirm" else [])
    )


def test_japanese_is_learned_from_sound_and_new_combinations_are_understood(start, tmp_path, rng, config, voice):
    person, parse = start("red cup"), config.commands.parse
    names = [(symbol, speak(name_of(symbol, "ja"), "ja", rng)) for symbol in ("TELEVISION", "LIGHT", "RADIO") * 2]
    orders = [
        (parse(text), say_order(parse(text), "ja", rng))
        for text in ("SWITCH_ON(LIGHT)", "SWITCH_ON(RADIO)", "SWITCH_OFF(LIGHT)")
    ]
    lesson(person, tmp_path, [*orders, *names, ("SWITCH_ON(LIGHT)", speak("ここはくらすぎる", "ja", rng))])
    restarted = start("red cup")
    assert obeyed(restarted, say_order(parse("SWITCH_ON(TELEVISION)"), "ja", rng), addressed=True)[0].slots == {
        "device": "TELEVISION"
    }
    assert restarted.robot.sim.living_room.state["TELEVISION"] == "on"
    assert obeyed(restarted, speak("ここはくらすぎる", "ja", rng), addressed=True)[0].slots == {"device": "LIGHT"}
    assert not obeyed(restarted, speak("あしたはあめがふるでしょう", "ja", rng), addressed=True)
    assert of(Acted, restarted.hear(voice.synthesise("Pick up the red cup."), addressed=True))


def test_a_phrase_can_be_corrected_and_retaught(start, tmp_path, rng):
    person, said = start(), lambda: speak("time for a nap now", "en", rng)
    lesson(person, tmp_path, [("SHOW_STATUS()", said())])
    assert of(Commanded, person.hear(said(), addressed=True))[0].name == "SHOW_STATUS"
    assert of(Learned, person.send(touch=True))
    assert response(person.hear(said(), addressed=True)).kind == "confirm"
    person.tell("no")
    lesson(person, tmp_path, [("CHARGE_BATTERY()", said()), ("charge_battery", said())])
    assert obeyed(person, said(), addressed=True)[0].name == "CHARGE_BATTERY"


def test_own_wake_word_yes_and_stop(start, tmp_path, rng):
    person, words = (
        start("red cup"),
        {
            "WAKE": "ねえろぼたろう",
            "YES": "そのとおり",
            "STOP": "とまりなさい",
            "SHOW_STATUS()": "ちょうしはどうですか",
        },
    )
    lesson(person, tmp_path, [(meaning, speak(text, "ja", rng)) for meaning, text in list(words.items()) * 3])
    assert not of(Heard, person.hear(speak(words["SHOW_STATUS()"], "ja", rng)))
    parts = [speak(words[meaning], "ja", rng).samples for meaning in ("WAKE", "SHOW_STATUS()")]
    assert obeyed(person, Audio(np.concatenate([parts[0][:-9000], parts[1][4000:]]), 16000))
    person.tell("lift the shiny cup")
    assert of(Acted, person.hear(speak(words["YES"], "ja", rng), addressed=True))
    assert of(Stopped, person.hear(speak(words["STOP"], "ja", rng), addressed=True))


def test_the_simulated_person_plays_the_whole_lesson(tmp_path, voice):
    small = "commands: {slots: {object: [BALL], place: [SOFA], device: [LIGHT, RADIO], person: [MOTHER]}, known: {MOVE: null, CALL: null}}"
    (tmp_path / "small.yaml").write_text(small)
    shown = heedful(tmp_path, "--config", tmp_path / "small.yaml", "teach", "--play", check=True).stdout
    assert shown.index("What is that?") < shown.index("Water is spilled on the sofa.")
    speech = voice.synthesise("Fire up the radio.")
    soundfile.write(tmp_path / "a.wav", np.pad(speech.samples, 7000), speech.rate)
    assert json.loads(heedful(tmp_path, "hear", tmp_path / "a.wav", "--json").stdout)["command"] == {
        "name": "SWITCH_ON",
        "slots": {"device": "RADIO"},
    }


def test_templates_are_recognised_beside_table_commands(start, tmp_path, voice):
    person = start("red cup")
    (tmp_path / "drinks.yaml").write_text(TEMPLATES)
    (tmp_path / "lesson.yaml").write_text("sentences: drinks.yaml")
    teach(tmp_path / "lesson.yaml", person.robot.parts.mind)
    assert obeyed(person, voice.synthesise("Robot, get me twelve cups of green tea."))[0].slots == {
        "cups": 12,
        "drink": "green tea",
    }
    assert response(person.tell("could you make me two cups of coco")).kind == "confirm"
    assert not of(Commanded, person.tell("no") + person.tell("don't get me two cups of cocoa") + person.tell("no"))
    assert of(Acted, person.tell("get the cup"))


@pytest.mark.parametrize(
    "text",
    [
        "intents: {}",
        "lists: {}",
        "intents: {a: {data: [{sentences: ['{x}']}]}}",
        "intents: {a: {data: [{sentences: ['<r>']}]}}\nexpansion_rules: {r: 'a <r>'}",
    ],
)
def test_bad_templates_are_named(start, tmp_path, text):
    (tmp_path / "bad.yaml").write_text(text)
    (tmp_path / "lesson.yaml").write_text("sentences: bad.yaml")
    with pytest.raises(Problem, match="bad.yaml"):
        teach(tmp_path / "lesson.yaml", start().robot.parts.mind)


def test_an_order_uses_the_arm_when_its_things_are_on_the_table(start, tmp_path, rng):
    person = start("red cup", "green box")
    lesson(person, tmp_path, [("MOVE(CUP,BOX)", speak("time to tidy up", "en", rng))])
    assert obeyed(person, speak("time to tidy up", "en", rng), addressed=True)
    assert of(Acted, person.events)[0].text == "put the cup on the box"
    virtual = "In the virtual living room, the newspaper is now with you. Nothing here has changed."
    assert of(Said, person.tell("please bring me the newspaper"))[0].text == virtual
    assert "the newspaper is with you" in of(Said, person.tell("show status"))[0].text
    assert "virtual" in of(Said, person.tell("clean the table"))[0].text


def test_an_order_uses_the_arm_for_a_thing_that_only_the_picture_model_knows(start):
    slots = "commands.slots.object=[SOCCER_BALL, HAMMER]"
    person = start(FOOTBALL, "green box", settings=[slots])
    mind, situation = person.robot.parts.mind, lambda: person.robot.board.scene.situation
    assert "virtual" in of(Said, person.tell("bring the hammer"))[0].text
    assert next(obey(mind.commands.parse("BRING(SOCCER_BALL)"), mind, situation())).by_arm


def test_a_number_out_of_range_is_refused_aloud(start, tmp_path):
    person = start()
    (tmp_path / "drinks.yaml").write_text(TEMPLATES)
    (tmp_path / "lesson.yaml").write_text("sentences: drinks.yaml")
    teach(tmp_path / "lesson.yaml", person.robot.parts.mind)
    refusal = response(person.tell("make me 35 cups of coffee"))
    assert refusal.reason == "Thirty five is out of range for that command."


def test_a_labs_own_command_runs_its_function(tmp_path):
    done = heedful(
        tmp_path,
        "--config",
        "examples/water_plants.yaml",
        "run",
        "--json",
        "--dry-run",
        input='{"say": "Robot, water the fern"}',
        cwd=Path(__file__).parents[3],
    )
    assert "I have watered the fern." in done.stdout

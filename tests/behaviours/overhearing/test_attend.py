"""Overheard talk: concepts, reactions and privacy, through the tree."""

import json
import subprocess

import numpy as np
import pytest
import soundfile

from app.console.recording import Recorder
from app.files.export_import import export
from behaviours.state.events import Acted, Asked, Commanded, ConceptHeard, Forgot, Kept, Learned, Refused, Said, Stopped
from hardware.devices.mobile_base import RADIUS
from learning.concepts import concept
from sim.physics.floor_plan import Walker
from tests.support.playing import HEEDFUL, heedful, of, response
from tests.support.talks import KEYWORDS, sentences

PRIVATE = concept.Concept(name="illness", keywords=("doctor", "pain", "medicine", "hospital"))


def teach(person, reaction="none", private=False):
    lesson = concept.Concept(name="laying", keywords=KEYWORDS["table setting"], private=private, reaction=reaction)
    person.robot.parts.mind.learn([lesson, PRIVATE])
    return person


def talk(person, *topics, more=(), pause=35):
    lines = [*(line for topic in topics for line in sentences(topic)), *more]
    return [event for line in lines for event in person.send(say=line)] + person.send(wait=pause)


def everything_on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).lower()


def test_knife_and_fork_make_a_talk_about_spoons_and_plates_match(start):
    person = start()
    person.tell("learn a concept called cutlery with the keywords knife, fork")
    person.send(say="nothing")
    assert of(Learned, person.send(say="yes"))
    lines = [
        "We need more spoons and plates.",
        "Put a spoon beside every plate, and the napkins too.",
        "The plates are by the spoons.",
    ]
    assert [event.name for event in of(ConceptHeard, talk(person, more=lines))] == ["cutlery"]


def test_public_talk_is_kept_with_its_sound_and_can_be_played_and_forgotten(start, voice, tmp_path):
    person = teach(start(settings=["concepts.keep_sound=true"]))
    for line in sentences("table setting")[:6]:
        person.hear(voice.synthesise(line))
    assert b"plates" not in everything_on_disk(tmp_path)
    assert of(Kept, person.send(wait=35))
    (kept,) = person.robot.parts.mind.memory.summaries()["conversations"]
    heedful(tmp_path / "home", "play", kept["name"], "--out", tmp_path / "talk.wav", check=True)
    assert soundfile.info(tmp_path / "talk.wav").duration > 10
    assert b"plates" in everything_on_disk(tmp_path)
    person.tell("forget that")
    assert b"plates" not in everything_on_disk(tmp_path)


def test_kept_talk_expires(start, tmp_path):
    person = teach(start(settings=["concepts.keep_days=1e-9"]))
    assert of(Kept, talk(person, "table setting"))
    person.send(wait=400)
    assert b"plates" not in everything_on_disk(tmp_path)


@pytest.mark.parametrize(
    ("topics", "more"),
    [(["health"], []), (["football"], []), (["table setting"] * 3, ["By the way, my doctor found a tumour."])],
    ids=["private", "unknown", "one private remark"],
)
def test_other_talk_reaches_no_file_event_log_or_recording(start, tmp_path, caplog, topics, more):
    person = teach(start("red cup"))
    recorder = Recorder(person.robot, tmp_path / "recording")
    person.send(say="Listen to this about zorvex.")
    assert response(person.tell("rotate the cup")).ok
    events = talk(person, *topics, more=more)
    recorder.close()
    assert of(Forgot, events)
    assert not of(Kept, events)
    assert b"zorvex" not in everything_on_disk(tmp_path) + f"{person.events} {caplog.text}".encode()
    assert b"jpeg" not in everything_on_disk(tmp_path)


def test_an_unknown_talk_is_learned_by_dialogue_and_keeps_no_words(start, tmp_path):
    class Speaker:
        def say(self, text):
            aloud.append(text)
            return person.robot.parts.thinker.start(lambda: None)

    aloud, person = [], start(speaker=Speaker())
    assert response(talk(person, "health")).kind == "offer"
    assert response(person.send(say="yes")).kind == "name"
    dominant = aloud[-1].removeprefix("I heard ").split(",")[:3]
    assert set(map(str.strip, dominant)) <= set(" ".join(sentences("health")).lower().replace(".", "").split())
    assert [bool(of(Learned, person.send(say=answer))) for answer in ("Call it ailments", "nothing", "yes")] == [
        False,
        False,
        True,
    ]
    export(person.robot.parts.mind, tmp_path / "export.json")
    assert json.loads((tmp_path / "export.json").read_text())["lessons"]["concept"] == []
    assert not any(
        word.strip().encode() in everything_on_disk(tmp_path) + str(person.events).encode() for word in dominant
    )
    again = [
        "The surgeon says the infection is getting worse.",
        "I take antibiotics and painkillers.",
        "The clinic did a scan of my lungs.",
    ]
    assert of(ConceptHeard, talk(person, more=again))[0].name == "ailments"
    talk(person, "health")
    assert of(Learned, person.tell("that was about ailments"))
    assert len(person.robot.parts.mind.concepts[0].examples) == 2


def test_it_does_not_nag(start):
    person = start()
    assert of(Asked, talk(person, "football"))
    assert not of(Refused | Said | Asked, person.send(say="not now") + talk(person, "money"))


def test_with_a_microphone_it_overhears_only_between_start_and_stop_listening(start):
    class Microphone:
        working, pressed, read = True, False, list

    person = teach(start(microphone=Microphone()))
    assert not of(ConceptHeard, talk(person, "table setting"))
    person.send(say="Robot, start listening.")
    assert of(ConceptHeard, talk(person, "table setting", pause=1))
    events = person.send(say="Robot, stop listening.") + talk(person, "table setting")
    assert not of(Kept | Stopped, events)


def test_a_kill_in_mid_conversation_leaves_nothing(start, tmp_path):
    teach(start())
    command = [*HEEDFUL, "--home", tmp_path / "home", "run", "--json", "--dry-run"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.writelines(json.dumps({"say": line}) + "\n" for line in sentences("table setting"))
        process.stdin.flush()
        assert any('"concept"' in line for line in process.stdout)
        process.kill()
    assert b"plates" not in everything_on_disk(tmp_path)


def watch_the_base(person):
    room, seen = person.robot.sim.room, []
    person.script.each_tick = lambda: seen.append([*room.pose(), room.velocity[0]])
    return room, seen


def test_it_approaches_once_around_the_table_and_drives_back_to_work(start):
    person = teach(start("red cup"), "approach")
    room, seen = watch_the_base(person)
    assert len(of(ConceptHeard, talk(person, "table setting"))) == 1
    assert 0.6 < np.linalg.norm(room.pose()[:2] - room.people[0].at) < 1.05
    assert response(person.tell("rotate the cup")).ok
    assert room.pose()[:2] == pytest.approx([0, 0], abs=0.03)
    assert np.max(seen, axis=0)[3] <= 0.4
    assert (
        np.linalg.norm(
            np.array(seen)[:, :2] - np.clip(np.array(seen)[:, :2], [0.25, -0.55], [0.95, 0.55]), axis=1
        ).min()
        > RADIUS
    )


def test_it_puts_its_load_down_before_it_leaves_and_waits_for_whoever_is_in_the_way(start):
    person = teach(start("red cup", dry_run=False), "leave", private=True)
    room, gaps = person.robot.sim.room, []
    person.tell("lift the cup")

    def step_in():
        if len(room.people) == 1 and room.pose()[1] > 0.6:
            room.people.append(Walker(np.add(room.pose()[:2], [-0.6, 0.6])))
        gaps.append(np.linalg.norm(room.people[-1].at - room.pose()[:2]))
        if len(gaps) > 100 and len(room.people) == 2 and gaps[-1] == gaps[-100]:
            room.people[-1].way = [np.array([-2.0, -1.0])]

    person.script.each_tick = step_in
    assert of(Acted, talk(person, "table setting"))[0].action.verb == "put-down"
    assert room.pose()[:2] == pytest.approx([-2.2, 2.2], abs=0.05)
    assert 0.35 < min(gaps) < 0.7


def test_it_follows_a_person_who_walks_away(start):
    person = teach(start(), "follow")
    room = person.robot.sim.room
    person.script.each_tick = lambda: (
        person.robot.board.motion.moving
        and room.people[0].at[0] == 1.3
        and room.people[0].way.append(np.array([3.5, 1.0]))
    )
    talk(person, "table setting", pause=1)
    assert np.linalg.norm(room.pose()[:2] - [3.5, 1.0]) < 1.5


def test_a_command_as_a_reaction_waits_for_a_yes(start):
    person = teach(start(), "SWITCH_ON(LIGHT)")
    question = next(event for line in sentences("table setting") for event in of(Asked, person.send(say=line)))
    assert question.text == "Shall I switch on the light?"
    assert not of(Commanded, person.events)
    assert of(Commanded, person.send(say="yes"))[0].slots == {"device": "LIGHT"}


def test_a_robot_with_no_base_says_so(tmp_path):
    (tmp_path / "lesson.yaml").write_text("concepts: [{name: sport, keywords: 'striker, match', reaction: Leave}]")
    assert "no wheels" in heedful(tmp_path, "--set", "base.present=false", "teach", tmp_path / "lesson.yaml").stderr
    heedful(tmp_path, "teach", tmp_path / "lesson.yaml", check=True)
    (tmp_path / "talk.txt").write_text(" ".join(sentences("football")))
    for settings in ((), ("--set", "concepts.embeddings=null")):
        assert (
            json.loads(heedful(tmp_path, *settings, "classify", tmp_path / "talk.txt", "--json").stdout)["concept"]
            == "sport"
        )

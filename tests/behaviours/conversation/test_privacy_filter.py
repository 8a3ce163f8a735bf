"""Words that are said to the robot, or seem to be, and the files that they must not reach."""

from contextlib import ExitStack, closing

import pytest

from app.console.recording import Recorder
from app.viewer.replay import read_recording
from behaviours.state.events import Error, Heard, Kept, Said, Stopped
from hardware.runtime.errors import Problem
from tests.support.playing import of


@pytest.fixture
def recorded(start, tmp_path):
    """A robot with a recording, and a function that gives all that is on disk."""
    with ExitStack() as stack:
        person = start("red cup", "green box", "blue box")
        recorder = stack.enter_context(closing(Recorder(person.robot, tmp_path / "run.jsonl")))

        def on_disk():
            recorder._writer.settle()
            return b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()).lower()

        yield person, on_disk


@pytest.mark.parametrize(
    "lines",
    [
        ["Robot, put the cup on the box", "so trombone then"],
        ["Robot", "trombone came round again"],
        ["So robot trombone is what the neighbours suggest"],
        ["Robot, lift the trombone that I take for my leukaemia"],
        ["Robot, stop recording", "Robot, lift the trombone"],
    ],
    ids=["an open question", "a bare call", "a mention", "a private command", "off the record"],
)
def test_words_that_are_private_or_not_for_the_robot_reach_no_file(recorded, lines):
    person, on_disk = recorded
    person.tell("turn the red cup")
    for line in lines:
        person.send(say=line)
    person.send(wait=60)
    assert b"turn the red cup" in on_disk()
    assert b"trombone" not in on_disk()


@pytest.mark.parametrize("wish", ["forget that", "delete that", "erase what I just said"])
def test_forgetting_erases_every_copy_before_it_says_so(recorded, tmp_path, wish):
    person, on_disk = recorded
    person.tell("turn the red cup")
    person.send(wait=100)
    person.tell("lift the trombone")
    assert b"trombone" in on_disk()
    when_said = []
    person.robot.board.listeners.append(lambda event: isinstance(event, Said) and when_said.append(on_disk()))
    assert [said.text for said in of(Said, person.tell(wish))] == ["Forgotten."]
    assert b"trombone" not in when_said[0]
    assert b"turn the red cup" in on_disk()
    assert read_recording(tmp_path / "run.jsonl").rows


def test_it_does_not_say_forgotten_for_nothing_or_after_a_failure(start, monkeypatch):
    person = start("red cup")
    assert "nothing" in of(Said, person.tell("forget that"))[0].text

    def refuse(*_):
        raise Problem("the disk is full")

    person.robot.board.overhearing.last_kept = "1"
    monkeypatch.setattr(person.robot.parts.mind.memory, "forget", refuse)
    events = person.tell("forget that")
    assert of(Error, events)
    assert "could not erase" in of(Said, events)[0].text


def test_stop_listening_during_a_motion_does_both(start):
    person = start("red cup", dry_run=False)
    events = person.tell("lift the cup", then={"after": 0.5, "say": "Robot, stop listening"})
    assert of(Stopped, events)
    assert len(of(Heard, events)) == 2
    assert not person.robot.board.overhearing.on
    assert not of(Kept, person.send(wait=60))

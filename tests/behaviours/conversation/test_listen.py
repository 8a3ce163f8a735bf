import threading
import time
from concurrent.futures import Future

import pytest
from py_trees.common import Status

from app.cli.main import Unrepeated
from behaviours.nodes.leaves import Job
from behaviours.state.events import Acted, Commanded, Heard
from perception.speech.recogniser import Hypothesis
from perception.speech.utterance import Utterance
from tests.support.playing import of, response
from tests.support.talks import sentences


def test_a_spoken_command_needs_the_wake_word_or_push_to_talk(start, voice):
    person = start("red cup", "blue ball")
    assert not of(Heard | Acted, person.hear(voice.synthesise("Turn the red cup around.")))
    assert response(person.hear(voice.synthesise("Robot, turn the red cup around."))).ok
    assert response(person.hear(voice.synthesise("Pick up the red cup."), addressed=True)).ok


@pytest.mark.parametrize("text", ["Robots turn the cup around.", "Robot turned the cup around."])
def test_a_call_that_ran_into_its_command_is_asked_about(start, text):
    person = start("red cup")
    for remark in ("Robots take the jobs.", "Robots move cups.", "The robot turned the cup around."):
        person.robot.board.hearing.inbox.append(Utterance((Hypothesis(remark),), spoken=True))
        assert not of(Heard, person.send(wait=1))
    person.robot.board.hearing.inbox.append(Utterance((Hypothesis(text),), spoken=True))
    assert response(person.send(wait=1)).text == "Shall I turn the cup?"
    assert response(person.send(say="yes")).ok


def test_the_wake_word_by_itself_holds_for_a_moment(start):
    person = start("red cup")
    person.send(say="Robot.")
    assert response(person.send(say="rotate the cup")).ok
    person.send(say="Robot.")
    person.send(wait=10)
    assert not of(Heard, person.send(say="rotate the cup"))


def test_its_own_voice_is_never_an_answer(start, voice):
    person = start("red cup")
    person.tell("lift the shiny cup")
    assert not of(Acted, person.hear(voice.synthesise("Yes."), echo=True))
    assert of(Acted, person.hear(voice.synthesise("Yes.")))


def test_overheard_words_reach_no_event_log_or_file(start, tmp_path, caplog):
    person = start("red cup")
    person.send(say="my doctor said zorvex")
    person.tell("lift the shiny cup")
    person.send(say="and then she told me that the zorvex would come back")
    person.send(say="yes")
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"lift the shiny cup" in written
    assert "zorvex" not in f"{written} {person.events} {caplog.text}"
    assert all(path.stat().st_mode & 0o077 == 0 for path in (tmp_path / "home", *(tmp_path / "home").iterdir()))


def test_no_tick_waits_for_background_work(start):
    person, gate = start("red cup"), threading.Event()
    person.robot.parts.thinker.start(gate.wait)
    person.robot.board.hearing.inbox.append(Utterance.typed("lift the cup", addressed=True))
    try:
        while not person.robot.board.dialogue.exchange:
            person.robot.tick(0.02)
        for _ in range(20):
            person.robot.tick(0.02)
        assert not of(Acted, person.events)
    finally:
        gate.set()
    person.script.run()
    assert of(Acted, person.events)


def test_a_node_that_holds_up_the_tree_is_named_once_and_no_log_line_repeats(start, caplog):
    person = start("red cup")
    person.robot.root.children[0].update = lambda: time.sleep(0.11) or Status.RUNNING
    person.script.run()
    assert caplog.text.count("'Sense' held up the tree") == 1
    limit = Unrepeated()
    assert [limit.filter(caplog.records[0]) for _ in range(3)] == [True, False, False]


def test_a_leaf_that_is_terminated_twice_cancels_its_own_work_once(start):
    board, handles = start("red cup").robot.board, [Future(), Future()]

    class Work(Job):
        released = 0

        def start(self):
            return handles[0]

        def release(self):
            self.released += 1

    (leaf := Work("Work", board)).tick_once()
    first, handles[0] = handles[0], handles[1]
    leaf.terminate(Status.INVALID)
    leaf.terminate(Status.INVALID)
    assert (first.cancelled(), handles[1].cancelled(), leaf.released) == (True, False, 1)


def test_chatter_that_is_taken_for_a_call_moves_nothing(start, voice):
    person = start("red cup", "green box", "blue ball")
    for sentence in sentences("table setting")[:4] + sentences("football")[:4]:
        assert not of(Acted | Commanded, person.hear(voice.synthesise(sentence), addressed=True)), sentence
        person.tell("never mind")


def test_a_traceback_cannot_quote_what_was_heard():
    assert "zorvex" not in repr(Utterance.typed("zorvex", addressed=False))

import threading

from behaviours.events import Acted, Heard
from perception.hearing import Utterance
from tests.playing import of, response


def test_a_spoken_command_needs_the_wake_word_or_push_to_talk(start, voice):
    person = start("red cup", "blue ball")
    assert not of(Heard | Acted, person.hear(voice.synthesise("Turn the red cup around.")))
    assert response(person.hear(voice.synthesise("Robot, turn the red cup around."))).ok
    assert response(person.hear(voice.synthesise("Pick up the red cup."), addressed=True)).ok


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
    person.robot.board.inbox.append(Utterance.typed("lift the cup", addressed=True))
    try:
        while not person.robot.board.exchange:
            person.robot.tick(0.02)
        for _ in range(20):
            person.robot.tick(0.02)
        assert not of(Acted, person.events)
    finally:
        gate.set()
    person.script.run()
    assert of(Acted, person.events)

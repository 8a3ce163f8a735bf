"""The module `heedful`, as a user's program meets it."""

import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import soundfile

import heedful
from tests.support.playing import heedful as command
from tests.support.playing import of, response, scene

EXAMPLES = Path(__file__).parents[3] / "examples"
TABLE = scene("red ball", "blue ball", "green box")


def python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=120)


def skill(run, **settings):
    return type("Mine", (heedful.Skill,), {"wordings": ["poke {thing}"], "run": run, **settings})


def test_the_example_script_runs_outside_the_checkout(tmp_path):
    shutil.copy(EXAMPLES / "script.py", tmp_path)
    lines = python(tmp_path, "script.py").stdout.splitlines()
    assert lines[1:] == ["It asks: Which box, the green one or the blue one?", "Done: put the cup on the green box"]


def test_the_example_skill_is_named_by_the_config(tmp_path):
    shutil.copy(EXAMPLES / "weigh.py", tmp_path)
    inputs = [{"scene": TABLE}, *({"say": text} for text in ("Robot, weigh the ball", "the red one", "yes"))]
    lines = "\n".join(map(json.dumps, inputs))
    done = command("home", "--set", "skills=[weigh.py:Weigh]", "run", "--json", cwd=tmp_path, input=lines)
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(e["action"]["verb"], e["ok"]) for e in events if e["event"] == "acted"] == [("raise", 1), ("put-down", 1)]
    assert "the red ball weighs about" in events[-2]["text"]
    assert len((EXAMPLES / "weigh.py").read_text().splitlines()) < 60


def test_a_users_own_module_of_our_name_is_pointed_out(tmp_path):
    (tmp_path / "app.py").write_text("import heedful\nheedful.Robot()")
    assert "app.py hides heedful's own package 'app'" in python(tmp_path, "app.py").stderr


def test_it_hears_files_keeps_its_home_and_explains_bad_input(tmp_path, voice):
    audio = voice.synthesise("Robot, lift the green box.")
    soundfile.write(tmp_path / "a.wav", audio.samples, audio.rate)
    with heedful.Robot(tmp_path / "home", TABLE, {"dialogue": {"confirm": "always"}}, dry_run=True) as robot:
        assert response(robot.play(tmp_path / "a.wav")).text == "Shall I pick up the box?"
        assert response(robot.say("yes")).ok
        assert [thing.name for thing in robot.look() if thing.held] == ["the box"]
        with pytest.raises(heedful.Problem, match="already running"):
            heedful.Robot(tmp_path / "home")
        with pytest.raises(heedful.Problem, match="objects.0"):
            robot.lay({"objects": [{"shape": "box"}]})
    with pytest.raises(heedful.Problem, match="closed"):
        robot.say("hello")


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (lambda self, robot, thing: 1 / 0, "The skill Mine failed with ZeroDivisionError"),
        (lambda self, robot, thing: threading.Event().wait(5), "The skill Mine has done nothing for 0.3 seconds"),
        (lambda self, robot, thing: robot.move("juggle", thing), "'juggle' is none of the verbs"),
    ],
    ids=["raises", "hangs", "a wrong verb"],
)
def test_a_skill_that_fails_is_named_and_the_robot_goes_on(run, reason):
    with heedful.Robot(scene=TABLE, dry_run=True, skills=[skill(run, patience=0.3)]) as robot:
        assert reason in response(robot.say("poke the box")).reason
        assert response(robot.say("poke the duck")).reason == "I see no duck."
        assert response(robot.say("lift the box")).ok


def test_a_stop_ends_a_skill_even_if_it_catches_every_exception():
    ended = threading.Event()

    def run(self, robot, thing):
        try:
            while True:
                try:
                    robot.move("rotate", thing)
                except Exception:
                    continue
        finally:
            ended.set()

    with heedful.Robot(scene=TABLE, skills=[skill(run)]) as robot:
        robot.say("poke the box", wait=False)
        while not of(heedful.Said, robot.tick()):
            pass
        robot.stop()
        events = robot.wait(3) + robot.reset() + robot.wait(3)
    assert of(heedful.Stopped, events)
    assert not of(heedful.Acted, events)
    assert ended.wait(5)


def test_a_skill_moves_nothing_unconfirmed_where_motions_are_confirmed():
    lift = skill(lambda self, robot, thing: robot.move("raise", thing))
    with heedful.Robot(scene=TABLE, config={"dialogue": {"confirm": "always"}}, dry_run=True, skills=[lift]) as robot:
        assert response(robot.say("poke the box")).text == "Shall I pick up the box?"
        assert not of(heedful.Acted, robot.say("no"))


async def _asynchronous(self, robot, thing):
    pass


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (skill(None, wordings="poke {thing}"), "list of `wordings`"),
        (skill(lambda self, thing: None), r"needs run\(self, robot, thing\)"),
        (skill(_asynchronous), "plain function"),
        ("missing.py:Mine", "cannot load missing.py"),
    ],
)
def test_a_skill_that_cannot_work_is_refused_at_the_start(wrong, message):
    with pytest.raises(heedful.Problem, match=message):
        heedful.Robot(dry_run=True, skills=[wrong])

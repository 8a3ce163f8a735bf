import json
import os
from xml.etree.ElementTree import parse

import pytest
from PIL import Image

from app.config.remedies import explained
from hardware.drivers.sound.piper import Voice
from tests.support.playing import heedful, scene


def test_the_demo_plays_the_whole_job_with_no_network(tmp_path, voice, hearing, config, language):
    language.naming.prepare()
    hearing.prepare()
    Voice(config.sound.voice)
    done = heedful(tmp_path, "demo", "--json", "--out", tmp_path, env={**os.environ, "HF_HUB_OFFLINE": "1"})
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert [e["text"] for e in events if e["event"] == "asked"] == ["Which box, the green one or the blue one?"]
    things = {thing["id"]: thing["at"] for thing in events[-1]["objects"]}
    assert things["cup"] == pytest.approx([*things["green box"][:2], 0.13], abs=0.01)
    assert things["football"][:2] == pytest.approx(things["bowl"][:2], abs=0.04)
    assert "I see no banana." in (tmp_path / "transcript.txt").read_text()
    assert Image.open(tmp_path / "demo.gif").n_frames > 20


def test_each_bad_json_line_gets_an_error_and_the_robot_goes_on(tmp_path):
    bad = ["{", "[]", '{"sya": 1}', '{"hear": "missing.wav"}', '{"wait": -1}', '{"say": "a", "wait": 1}', "[" * 5000]
    bad += [
        json.dumps({"say": "red " * 500_000}),
        json.dumps({"scene": scene({**scene("red cup")["objects"][0], "at": [5, 5]})}),
    ]
    good = [json.dumps({"scene": scene("red cup")}), '{"say": "Robot, lift the cup"}']
    done = heedful(tmp_path, "run", "--json", "--dry-run", input="\n".join(bad + good))
    kinds = [json.loads(line)["event"] for line in done.stdout.splitlines()]
    assert kinds == ["waiting", *["error", "waiting"] * len(bad), "waiting", "heard", "said", "acted", "waiting"]
    assert done.returncode == 0


def test_piped_lines_are_typed_commands(tmp_path):
    quiet = ("--set", "sound.microphone=null", "--set", "sound.speaker=null")
    done = heedful(tmp_path, *quiet, "run", "--dry-run", input="put the cup on the box\nblue\n")
    assert "Done and checked: put the cup on the blue box" in done.stdout


def test_the_tree_is_written_as_text_and_svg(tmp_path):
    text = heedful(tmp_path, "tree", "--svg", tmp_path / "tree.svg").stdout
    drawn = {node.text for node in parse(tmp_path / "tree.svg").iter()}
    for name in ("Listen", "Classify", "Confirm", "Execute", "Privacy filter"):
        assert name in text
        assert name in drawn


def test_a_missing_system_library_gets_the_line_that_installs_it():
    message = explained(ImportError("libGL.so.1: cannot open shared object file: No such file or directory"))
    assert "sudo apt-get install libgl1" in message


def test_a_bad_setting_is_named_without_a_traceback(tmp_path):
    done = heedful(tmp_path, "--set", "arm.hand_speed=3", "tree")
    assert (done.returncode, "arm.hand_speed" in done.stderr, "Traceback" in done.stderr) == (1, True, False)

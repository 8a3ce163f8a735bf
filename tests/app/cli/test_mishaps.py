"""A full disk, damaged files and half-fetched models: each gets a clear message, and loses nothing."""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from hardware.drivers.sound.piper import Voice, _files
from hardware.runtime import model_cache as models
from hardware.runtime.errors import Problem
from tests.support.playing import HEEDFUL, heedful

ROOT = Path(__file__).parents[3]


def lesson(folder, name, count=1):
    concepts = [{"name": f"{name} {number}", "keywords": ["table", "spoon"]} for number in range(count)]
    (folder / f"{name}.json").write_text(json.dumps({"concepts": concepts}))
    return folder / f"{name}.json"


def clear(done, *words):
    return done.returncode == 1 and "Traceback" not in done.stderr and all(word in done.stderr for word in words)


def test_a_full_disk_refuses_a_lesson_and_an_export_and_the_robot_goes_on(tmp_path):
    home = tmp_path / "home"
    heedful(home, "teach", lesson(tmp_path, "first", 20))
    heedful(home, "export", tmp_path / "export.json")
    before = {file: file.read_bytes() for file in (home / "memory.sqlite", tmp_path / "export.json")}
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    assert clear(heedful(home, "teach", lesson(tmp_path, "second", 50), **full), "memory.sqlite", "free some space")
    assert clear(heedful(home, "export", tmp_path / "export.json", **full), "export.json")
    assert all(file.read_bytes() == content for file, content in before.items())


def test_a_robot_whose_disk_fills_says_so_and_still_works(start, tmp_path):
    person = start("red cup")
    person.robot.parts.mind.memory._db.execute("PRAGMA max_page_count = 1")
    events = [event.as_json() for _ in range(20) for event in person.tell("rotate the cup")]
    assert sum(event["event"] == "acted" for event in events) == 20
    assert any("free some space" in event.get("reason", "") for event in events)


@pytest.mark.parametrize("damage", [(b"table", b"\xff\xfe\x00\x01\x02"), (b'{"', b"}}"), (b"SQLite", b"sqlite")])
def test_a_damaged_memory_is_named_and_left_as_it_is(tmp_path, damage):
    heedful(tmp_path, "teach", lesson(tmp_path, "first"))
    content = (tmp_path / "memory.sqlite").read_bytes()
    damaged = (
        content.replace(*damage, 1) if damage[0] == b"SQLite" else content[:4096] + content[4096:].replace(*damage)
    )
    (tmp_path / "memory.sqlite").write_bytes(damaged)
    assert clear(heedful(tmp_path, "teach", lesson(tmp_path, "second")), "memory.sqlite", "restore")
    assert (tmp_path / "memory.sqlite").read_bytes() == damaged


def test_two_processes_that_teach_one_home_at_once_lose_nothing(tmp_path):
    lessons = [lesson(tmp_path, name, 30) for name in ("first", "second")]
    teachers = [
        subprocess.Popen([*HEEDFUL, "--home", tmp_path, "teach", file], stdout=subprocess.DEVNULL) for file in lessons
    ]
    assert [teacher.wait() for teacher in teachers] == [0, 0]
    assert len(json.loads(heedful(tmp_path, "memory", "--json").stdout)["concepts"]) == 60


def test_a_half_downloaded_model_is_named_and_an_interrupted_build_is_begun_again(tmp_path, monkeypatch, config):
    model, settings = _files(config.sound.voice)
    with model.open("rb") as file:
        (tmp_path / "voice.onnx").write_bytes(file.read(100_000))
    shutil.copy(settings, tmp_path / "voice.onnx.json")
    with pytest.raises(Problem, match="voice.onnx.* damaged or incomplete"):
        Voice(str(tmp_path / "voice.onnx"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(ZeroDivisionError):
        models.built("index", lambda draft: (draft / "half").touch() or 1 / 0)
    assert [file.name for file in models.built("index", lambda draft: (draft / "whole").touch()).iterdir()] == ["whole"]


def test_models_carried_in_a_folder_work_with_no_network(tmp_path):
    assert heedful(tmp_path, "models", "--pack", tmp_path / "stick").returncode == 0
    bare = {
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
    }
    offline = {"env": {**os.environ, **bare, "HF_HUB_OFFLINE": "1"}}
    assert clear(heedful(tmp_path, "models", **offline), "--unpack")
    assert heedful(tmp_path, "models", "--unpack", tmp_path / "stick", **offline).returncode == 0
    os.truncate(next((tmp_path / "stick").rglob("model.bin")), 1000)
    assert clear(heedful(tmp_path, "models", "--unpack", tmp_path / "stick", **offline), "cut short")


@pytest.mark.parametrize("command", ["--help", "memory"])
def test_help_and_memory_import_nothing_heavy(tmp_path, command):
    log = subprocess.run(
        [sys.executable, "-X", "importtime", *HEEDFUL[1:], "--home", tmp_path, command], capture_output=True, text=True
    )
    imported = set(re.findall(r"\| +(\w+)", log.stderr))
    assert log.returncode == 0 and "typer" in imported
    assert not imported & {
        "numpy",
        "scipy",
        "open3d",
        "pybullet",
        "ctranslate2",
        "onnxruntime",
        "py_trees",
        "gensim",
        "pgmpy",
    }


def test_a_package_of_the_same_name_on_pythonpath_does_not_replace_ours(tmp_path):
    (tmp_path / "app.py").write_text("raise ImportError")
    command, environment = (
        [Path(sys.executable).with_name("heedful"), "--help"],
        {**os.environ, "PYTHONPATH": str(tmp_path)},
    )
    assert subprocess.run(command, env=environment, capture_output=True).returncode == 0


def test_every_dependency_has_a_tested_pin():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [line for group in (project["dependencies"], *project["optional-dependencies"].values()) for line in group]
    pinned = set(re.findall(r"(?m)^(.+)==", (ROOT / "constraints.txt").read_text()))
    assert {re.match(r"[\w-]+", line)[0].lower() for line in wanted if "!=" not in line} <= pinned

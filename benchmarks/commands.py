"""Each command from its start to its end, on a usual input and on ten times as much."""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from websockets.sync.client import connect

from app.config.home import Home
from app.config.load import load_config
from benchmarks.measuring import seconds
from benchmarks.report import fill
from hardware.devices.audio import SPEECH_RATE
from hardware.drivers.sound.piper import Voice
from sim.people.crowds import Crowd
from sim.people.speaker import VOICE
from tests.support.playing import HEEDFUL, Live, prop
from tests.support.talks import sentences

_ONE_SIZE = ("--help", "tree", "calibrate", "models", "doctor", "demo", "starter starter.json")
_QUIET = ("--set", "sound.microphone=null", "--set", "sound.speaker=null")


def _run(home: Path, *arguments: object, text: str = "") -> None:
    command = [*HEEDFUL, "--home", home, *_QUIET, *map(str, arguments)]
    subprocess.run(command, input=text, text=True, capture_output=True, check=True, cwd=home.parent)


def _table(count: int) -> dict[str, object]:
    spots = np.mgrid[0.4:0.9:0.12, -0.45:0.5:0.1].reshape(2, -1).T[:: 50 // count]
    return {"objects": [prop(f"{n} {'blue ball' if n else 'red cup'}", at) for n, at in enumerate(spots.tolist())]}


def _console(home: Path, scene: Path) -> float:
    """From a typed command to its line in a connected browser."""
    with Live(home, *_QUIET, "run", "--dry-run", "--scene", scene) as live:
        live.shows("Console")
        with connect(
            re.sub(r".*http(.*)/\?(\S+)\s", r"ws\1/socket?\2", live.lines[0]), proxy=None, max_size=None
        ) as socket:
            socket.recv()
            time.sleep(1)
            began = time.perf_counter()
            socket.send(json.dumps({"do": "say", "text": "turn the cup around"}))
            next(message for message in socket if "OK." in message)
            return time.perf_counter() - began


def _replay(home: Path, recording: Path) -> None:
    with Live(home, "replay", recording) as live:
        live.shows("Console")


def _answers(folder: Path, each: int) -> None:
    crowd = Crowd(load_config().table, np.random.default_rng(0))
    for name, kind in {"yes": "yes", "no": "no", "other": "other", "nobody": None}.items():
        (folder / name).mkdir(parents=True)
        for index in range(each):
            soundfile.write(folder / name / f"{index}.wav", crowd.sound(kind, False).samples, SPEECH_RATE)


def _session(home: Path, episodes: int) -> None:
    trial = ({"trial": "next"}, {"say": "Robot, turn the cup around"}, {"mark": "right"})
    text = "".join(json.dumps(line) + "\n" for line in trial * episodes)
    _run(home, "run", "--json", "--dry-run", "--participant", "P01", text=text)


def _cases(folder: Path, size: int) -> dict[str, tuple[object, ...]]:
    home, talk = folder / "home", sentences("cleaning")
    speech = Voice(VOICE).synthesise("Robot, put the cup on the box.")
    soundfile.write(folder / "speech.wav", speech.samples, speech.rate)
    (folder / "talk.txt").write_text(" ".join(np.resize(" ".join(talk).split(), 200 * size)))
    (folder / "scene.json").write_text(json.dumps(_table(5 * size)))
    concepts = [{"name": f"topic {n}", "keywords": ["table", "spoon", f"word{n}"]} for n in range(10 * size)]
    (folder / "lesson.json").write_text(json.dumps({"concepts": concepts}))
    _run(home, "capture", "frame", "--scene", "scene.json")
    _run(home, "capture", "stir.csv", "--motion", "stir")
    _answers(folder / "answers", 9 * size)
    fill(Home(home), 100 * size)
    return {
        "teach, 10 concepts": ("teach", "lesson.json"),
        "memory, those concepts": ("memory",),
        "export, those": ("export", "export.json"),
        "import, those": ("import", "export.json"),
        "forget, with those": ("forget", "--episodes", "--yes"),
        "hear, 1 file": ("hear", *["speech.wav"] * size),
        "hear --answer, 1 file": ("hear", "--answer", *["speech.wav"] * size),
        "classify, 200 words": ("classify", "talk.txt"),
        "see, 5 things": ("see", "frame"),
        "retrain, 36 recordings": ("retrain", "answers"),
        "watch, 1 file": ("watch", *["stir.csv"] * size),
        "report, 100 episodes": ("report",),
    }


def main() -> None:
    rows: dict[str, list[float]] = {}
    for size in (1, 10):
        with tempfile.TemporaryDirectory() as name:
            home, times = (folder := Path(name)) / "home", {}
            for label, arguments in _cases(folder, size).items():
                times[label] = min(seconds(_run, home, *arguments) for _ in range(2))
            lines = json.dumps({"say": "Robot, turn the cup around"}) + "\n"
            times["run --json, 1 motion"] = seconds(
                lambda h, text: _run(h, "run", "--json", text=text), home, lines * size
            )
            _run(home, "run", "--json", "--record", "run.heedful", text=lines * size)
            times["replay, that run"] = seconds(_replay, home, folder / "run.heedful")
            _session(folder / "study", 10 * size)
            times["rerun, 10 episodes"] = seconds(_run, folder / "study", "rerun", "--condition", "always")
            times["capture, 5 things"] = seconds(_run, home, "capture", "again", "--scene", "scene.json")
            times["study, 2 people"] = seconds(_run, home, "study", "--people", 2 * size)
            times["console, 5 things"] = _console(home, folder / "scene.json")
            for command in _ONE_SIZE if size == 1 else ():
                times[command] = seconds(_run, home, *command.split())
            for label, value in times.items():
                rows.setdefault(label, []).append(value)
    for label, values in rows.items():
        print(f"  {label}: {' and '.join(f'{value:.2f}' for value in values)} s")

"""Each command from its start to its end, on a usual input and on ten times as much. The better of two runs counts."""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from websockets.sync.client import connect

from app.home import Home
from benchmarks.measuring import seconds
from benchmarks.report import fill
from hardware.voice import Voice
from sim.person import VOICE
from tests.playing import HEEDFUL, Live, prop
from tests.talks import sentences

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


def _cases(folder: Path, size: int) -> dict[str, tuple[object, ...]]:
    home, speech, talk = (
        folder / "home",
        Voice(VOICE).synthesise("Robot, put the cup on the box."),
        sentences("cleaning"),
    )
    soundfile.write(folder / "speech.wav", speech.samples, speech.rate)
    (folder / "talk.txt").write_text(" ".join(np.resize(" ".join(talk).split(), 200 * size)))
    (folder / "scene.json").write_text(json.dumps(_table(5 * size)))
    concepts = [{"name": f"topic {n}", "keywords": ["table", "spoon", f"word{n}"]} for n in range(10 * size)]
    (folder / "lesson.json").write_text(json.dumps({"concepts": concepts}))
    _run(home, "capture", "frame", "--scene", "scene.json")
    _run(home, "capture", "stir.csv", "--motion", "stir")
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
            times["capture, 5 things"] = seconds(_run, home, "capture", "again", "--scene", "scene.json")
            times["study, 2 people"] = seconds(_run, home, "study", "--people", 2 * size)
            times["console, 5 things"] = _console(home, folder / "scene.json")
            for command in ("--help", "tree", "calibrate", "models", "doctor", "demo") if size == 1 else ():
                times[command] = seconds(_run, home, command)
            for label, value in times.items():
                rows.setdefault(label, []).append(value)
    for label, values in rows.items():
        print(f"  {label}: {' and '.join(f'{value:.2f}' for value in values)} s")

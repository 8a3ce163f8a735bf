"""`heedful report` on 1,000 and on 10,000 episodes, as the command, and without its start."""

import tempfile
from pathlib import Path

import numpy as np

from app.config.home import Home
from app.config.load import load_config
from app.studies.participants import Participant
from app.studies.records import Result, Run, TrialRecord
from app.studies.report import kept_rows, write_report
from benchmarks.measuring import seconds
from tests.support.playing import heedful


def fill(home: Home, episodes: int) -> None:
    """A trial for each episode, and 25 for each participant in each of two conditions."""
    rng, run = np.random.default_rng(0), Run.of(load_config(), 0)
    for session in range(episodes // 25):
        names = {"participant": f"P{session // 2}", "condition": ("never", "always")[session % 2]}
        (folder := Participant(home, names["participant"]).home(names["condition"]).folder / "trials").mkdir()
        for number, (luck, confidence) in enumerate(rng.random((25, 2)).tolist(), 1):
            guess = {"confidence": confidence, "guessed": luck < confidence, "words": "put the cup on the box"}
            result = Result(
                **names, **guess, outcome="right" if luck < 0.9 else "wrong", questions=int(confidence < 0.3)
            )
            record = TrialRecord(name=f"t{number}", mark="done", run=run, overrides=[], episodes=[result])
            (folder / f"{number:06}.json").write_text(record.model_dump_json())


def main() -> None:
    times = []
    for episodes in (1000, 1000, 10_000):  # the first only warms up
        with tempfile.TemporaryDirectory() as folder:
            fill(home := Home(Path(folder)), episodes)
            work = seconds(lambda home: write_report(kept_rows(home), home.folder / "out", home), home)
            times.append((seconds(heedful, folder, "report", "--out", home.folder / "out"), work))
    for name, small, large in zip(("the command", "without its start"), *times[1:], strict=True):
        print(f"  {name}: {small:.2f} s and {large:.2f} s, {large / small:.1f}x")

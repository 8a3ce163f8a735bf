"""Faults at 200 seeded moments of a motion, through the real drivers with PyBullet behind the wire."""

import os
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.rig.faults import KINDS, Trials
from tests.support.rig.lab import Lab


def main() -> None:
    seeds, held = list(range(int(os.environ.get("EPISODES", 200)))), Counter[str]()
    total = Counter(KINDS[seed % len(KINDS)] for seed in seeds)
    while seeds:  # a trial that fails leaves the lab in no known state
        with tempfile.TemporaryDirectory() as folder, Lab(Path(folder), shrink=2) as lab, Trials(lab) as trials:
            try:
                while seeds:
                    trials.run(kind := KINDS[(seed := seeds.pop(0)) % len(KINDS)], seed)
                    held[kind] += 1
            except AssertionError as failure:
                print(f"  seed {seed}, {kind}: {failure}", flush=True)
    print("  " + ", ".join(f"{kind} {held[kind]} of {count}" for kind, count in total.items()))

"""The live robot with a virtual microphone: its ticks and lost sound while it works, and its processor time at rest."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from hardware.drivers.sound.piper import Voice
from tests.support.playing import Live
from tests.support.pulse import room, until

# The command itself, which also writes down the time of each tick, and of each decision and each start of the arm.
_WATCHED = """
import json, sys, time, heedful
sys.path.insert(0, ".")
from app.wiring import robot
log, tick, state = open(sys.argv.pop(1), "w"), robot.Robot.tick, {}
def timed(self, elapsed):
    tick(self, elapsed)
    exchange = self.board.dialogue.exchange
    acting = exchange is not None and type(exchange.decision).__name__ == "Act"
    row = [time.time(), self.tick_seconds, self.parts.microphone.dropped, acting, self.parts.performer.sweeping]
    print(json.dumps(row), file=log, flush=True)
robot.Robot.tick = timed
heedful.main()
"""
_WORK = (
    ("Robot, start listening.", "I will listen"),
    ("Robot, learn a concept called dinner with the keywords knife, fork, plate.", "What shall I do"),
    ("Nothing.", "private"),
    ("Yes.", "dinner."),
    ("Robot, put the cup on the green box.", "Done and checked"),
    ("Robot, watch me, this is stir.", "Show me"),
    ("Robot, move the duck closer to the blue box.", "Done and checked"),
    ("Robot, put the cup in the bowl.", "Done and checked"),
)
_CHATTER = "We should lay the table before the others come, with a knife and a fork for each."


def main() -> None:
    voice = Voice("en_US-john-medium")
    with tempfile.TemporaryDirectory() as name, room(folder := Path(name)) as air:
        with Live(folder / "home", "run", env=air.environment) as live:
            until(lambda: live.lines)
            time.sleep(3)
            print(f"  idle: {psutil.Process(live.process.pid).cpu_percent(20):.1f}% of a core")
        command = [sys.executable, "-c", _WATCHED, folder / "ticks", "--home", folder / "home", "run"]
        with Live(folder, command=command, env=air.environment) as live:
            until(lambda: live.lines)
            for text, reply in _WORK:
                first = len(live.lines)
                air.play(voice.synthesise(text))
                if reply == "Done and checked":
                    time.sleep(2.5)
                    air.play(voice.synthesise(_CHATTER))
                live.shows(reply, first)
                time.sleep(9 if reply == "Show me" else 1 if reply == "Done and checked" else 5.5)
        moments, ticks, lost, acting, sweeping = np.array(
            list(map(json.loads, (folder / "ticks").read_text().splitlines()[:-1]))
        ).T
    decided, began = (moments[1:][np.diff(flags) > 0] for flags in (acting, sweeping))
    waits = [began[began > moment][0] - moment for moment in decided]
    said = (
        np.ptp(np.flatnonzero(np.abs((ok := Voice("en_US-ljspeech-medium").synthesise("OK.")).samples) > 0.02))
        / ok.rate
    )
    median, high, worst = 1000 * np.quantile(ticks, [0.5, 0.99, 1])
    print(f"  {len(ticks)} ticks: median {median:.2f} ms, 99th percentile {high:.2f} ms, worst {worst:.0f} ms")
    print(f"  {lost[-1]:.0f} blocks of sound lost")
    print(
        f'  from the decision to the arm\'s first movement: at most {max(waits):.2f} s in {len(waits)}; "OK" takes {said:.2f} s'
    )

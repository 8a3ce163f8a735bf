"""The time of a tick while the arm works: with no console, with one that is read, and with one that has stalled."""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from app.config.home import Home
from app.config.load import load_config
from app.config.options import Setup
from app.console.session import Console
from app.files.scenes import read_scene
from app.session.live import spin
from app.wiring.open_robot import open_robot
from app.wiring.robot import Robot
from hardware.runtime.clock import WallClock

# A browser's end of the socket, in a process of its own. The stalled one never reads.
_CLIENT = """
import socket, sys, time
from websockets.sync.client import connect
with connect(sys.argv[1], proxy=None, max_size=None, max_queue=1) as connection:
    connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    print(flush=True)
    time.sleep(600) if sys.argv[2] == "stalled" else all(connection)
"""


def _ticks(robot: Robot, clock: WallClock, console: Console | None) -> list[float]:
    robot.lay(read_scene(None, load_config()))
    robot.type_in("put the cup on the green box")
    times, end = [], time.monotonic() + 4
    spin(robot, clock, console, lambda: times.append(robot.tick_seconds) or time.monotonic() < end)
    return times


def main() -> None:
    clock, times = WallClock(), {"no console": [], "open": [], "stalled": []}
    with (
        tempfile.TemporaryDirectory() as folder,
        open_robot(Setup(load_config(), Home(Path(folder)), 0), clock) as robot,
    ):
        for _ in range(4):
            times["no console"] += _ticks(robot, clock, None)
            for kind in ("open", "stalled"):
                with closing(Console(robot, 0)) as console:
                    address = re.sub(r"^http(.*)/\?", r"ws\1/socket?", console.server.address)
                    with subprocess.Popen(
                        [sys.executable, "-c", _CLIENT, address, kind], stdout=subprocess.PIPE
                    ) as client:
                        client.stdout.readline()
                        times[kind] += _ticks(robot, clock, console)
                        client.kill()
    for kind, ticks in times.items():
        ratio = np.median(ticks) / np.median(times["no console"])
        print(f"  {kind}: median {1000 * np.median(ticks):.3f} ms ({ratio:.2f}x), {len(ticks) / 16:.1f} ticks a second")

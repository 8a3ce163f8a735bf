"""A run as a file of JSON lines, and its replay. Words and pictures reach the file only through the privacy filter."""

import json
import logging
import os
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection

from app.config.documents import read_bytes
from app.console.server import Server
from app.console.session import shown_line
from app.console.state import Observer, State, changes
from app.wiring.erasable_lines import ErasableLines
from app.wiring.robot import Robot
from behaviours.state.events import Event, Stopped
from hardware.runtime.errors import Problem
from hardware.runtime.jobs import Worker

log = logging.getLogger(__name__)
_HEADER = {"heedful recording": 1}
BEGINNING = json.dumps(_HEADER, separators=(",", ":"))
_NO_LINES = '{"lines":[]}'
_LARGEST, _MOST_HELD = 300_000_000, 2000


class Recorder:
    def __init__(self, robot: Robot, path: Path) -> None:
        if path.exists():
            raise Problem(f"--record {path}: it exists already; choose another name")
        self._file = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", 1, "utf-8")
        self._robot, self._observer, self._writer = robot, Observer(robot), Worker("recorder")
        self._state: State = {}
        self._held: deque[dict[str, Any]] = deque(maxlen=_MOST_HELD)
        self._tick = 0
        self._path, self._worded = path, ErasableLines()
        self._write(_HEADER)
        robot.board.listeners.append(self._note)
        robot.board.keepers.append(self)
        robot.after_tick.append(self._capture)

    def close(self) -> None:
        self._write({"tick": self._tick, "time": round(self._robot.parts.clock.now(), 3), "state": {}})
        self._writer.settle()
        self._writer.close()
        self._file.close()

    def _write(self, row: dict[str, Any], spoken_at: float | None = None) -> None:
        def write() -> None:
            try:
                if not self._file.closed:
                    line = json.dumps(row, separators=(",", ":")) + "\n"
                    if self._file.tell() + len(line) > _LARGEST:
                        raise OSError("it is full")
                    if spoken_at is not None:
                        self._worded.note(spoken_at, self._file.tell(), line.rstrip(), _NO_LINES)
                    self._file.write(line)
            except OSError as error:
                log.warning("the recording ends here: %s", error)
                with suppress(OSError):
                    self._file.close()

        self._writer.start(write)

    def _capture(self) -> None:
        self._tick += 1
        stamp, board = {"tick": self._tick, "time": round(self._robot.parts.clock.now(), 3)}, self._robot.board
        motion, sight = self._observer.motion(), self._observer.sight() if board.dialogue.exchange else {}
        if board.overhearing.last_heard is not None:  # the talk that is going on may turn out to be private
            sight["picture"] = sight["scan"] = None
        if (changed := changes(self._state, motion)).keys() - {"tick"}:
            self._write({**stamp, "state": changed})
        if changed := changes(self._state, sight):
            self._held.append({**stamp, "state": changed})
        if not board.dialogue.exchange:
            self._held.clear()
        self._state = motion | sight

    def _note(self, event: Event) -> None:
        if isinstance(event, Stopped):  # it has no speech in it, and it cuts short the exchange that would carry it
            self._write({"lines": [shown_line(event)]})

    def keep(self, events: Sequence[Event]) -> None:
        while self._held:
            self._write(self._held.popleft())
        if lines := [line for event in events if (line := shown_line(event)) and line["text"]]:
            self._write({"lines": lines}, spoken_at=lines[0]["time"])

    def erase(self, since: float) -> int:
        return self._writer.wait_for(lambda: self._worded.erase(self._path, since))


def read_recording(path: Path) -> list[Any]:
    """A last line that a kill cut off is left out."""
    try:
        header, *rows = map(json.loads, read_bytes(path, _LARGEST).split(b"\n")[:-1])
        if header != _HEADER or not rows:
            raise ValueError
    except (ValueError, RecursionError):
        raise Problem(f"{path}: not a recording; make one with `heedful run --record FILE`") from None
    return rows


def replay_server(path: Path, port: int) -> Server:
    message = json.dumps({"recording": read_recording(path)})

    def converse(connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            connection.send(message)
            deque(connection, maxlen=0)

    return Server(port, converse)

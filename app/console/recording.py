"""A run as a file of JSON lines, and its replay. Words and pictures reach the file only through the privacy filter."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from app.console import CONSOLE_PAGE
from app.console.session import shown_line
from app.console.state import Observer
from app.viewer.recording import RecordingFile, as_line
from app.viewer.replay import ROBOT_HEADER, read_recording, serve_recording
from app.viewer.server import VIEWER_PAGE, Server
from app.viewer.state import State, changes
from app.wiring.erasable_lines import ErasableLines
from app.wiring.robot import Robot
from behaviours.state.events import Event, Stopped
from hardware.runtime.jobs import Worker

BEGINNING = as_line(ROBOT_HEADER)
_NO_LINES = '{"lines":[]}'
_MOST_HELD = 2000


class Recorder:
    def __init__(self, robot: Robot, path: Path) -> None:
        self._file = RecordingFile(path, ROBOT_HEADER)
        self._robot = robot
        self._observer = Observer(robot)
        self._writer = Worker("recorder")
        self._state: State = {}
        self._held: deque[dict[str, Any]] = deque(maxlen=_MOST_HELD)
        self._tick = 0
        self._path = path
        self._worded = ErasableLines()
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
            line = as_line(row)
            start = self._file.write(line)
            if start is not None and spoken_at is not None:
                self._worded.note(spoken_at, start, line, _NO_LINES)

        self._writer.start(write)

    def _capture(self) -> None:
        self._tick += 1
        stamp = {"tick": self._tick, "time": round(self._robot.parts.clock.now(), 3)}
        board = self._robot.board
        motion = self._observer.motion()
        sight = self._observer.sight() if board.dialogue.exchange else {}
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


def replay_server(path: Path, port: int) -> Server:
    """A robot's recording opens in the console, and that of any other tree in the viewer."""
    recording = read_recording(path)
    return serve_recording(recording, port, CONSOLE_PAGE if recording.of_robot else VIEWER_PAGE)

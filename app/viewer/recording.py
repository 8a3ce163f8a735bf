"""Recordings: a header, then a JSON line for each tick that changed something."""

import json
import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Queue
from typing import Any

from app.viewer.state import BlackboardReader, Snapshot, State, changes
from hardware.runtime.errors import Problem

log = logging.getLogger(__name__)
TREE_HEADER = {"heedful tree recording": 1}
LARGEST_RECORDING = 300_000_000
_MOST_WAITING_TICKS = 2000
_WRITE_PERIOD = 0.03
_GRACE_FOR_A_TICK = 0.005


def as_line(row: dict[str, Any]) -> str:
    return json.dumps(row, separators=(",", ":"))


class RecordingFile:
    """A new file that only its owner can read. If it or the disk gets full, the recording ends with a warning."""

    def __init__(self, path: Path, header: dict[str, int]) -> None:
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            raise Problem(f"cannot record to {path}: it exists already; choose another name") from None
        except OSError as error:
            raise Problem(f"cannot record to {path}: {error.strerror}") from None
        self._file = os.fdopen(descriptor, "w", buffering=1, encoding="utf-8", newline="\n")
        self._size = 0
        self.write(as_line(header))

    def write(self, line: str) -> int | None:
        """Returns where the line begins in the file, or None if the recording has ended."""
        if self._file.closed:
            return None
        start = self._size
        self._size += len(line) + 1  # JSON lines are ASCII, so a character is a byte
        try:
            if self._size > LARGEST_RECORDING:
                raise OSError("it is full")
            self._file.write(line + "\n")
        except OSError as error:
            log.warning("the recording ends here: %s", error)
            self.close()
            return None
        return start

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()


class TreeRecorder:
    """Records every tick. Another thread compares and writes; a tick waits only if that one is far behind."""

    def __init__(self, path: Path) -> None:
        self.ticking = False
        self._file = RecordingFile(path, TREE_HEADER)
        self._blackboard = BlackboardReader()
        self._start = time.monotonic()
        self._waiting: Queue[tuple[State, Snapshot, State]] = Queue(_MOST_WAITING_TICKS)
        self._closed = threading.Event()
        self._writer = threading.Thread(target=self._write, name="viewer recorder", daemon=True)
        self._writer.start()

    def add(self, tick: int, snapshot: Snapshot) -> None:
        """The blackboard is printed at once, since the next tick may change a value in place."""
        stamp = {"tick": tick, "time": round(time.monotonic() - self._start, 3)}
        self._waiting.put((stamp, snapshot, self._blackboard.state()))
        self.ticking = False

    def close(self) -> None:
        self._closed.set()
        self._writer.join()

    def _added(self) -> Iterator[tuple[State, Snapshot, State]]:
        """It polls, since waking this thread from a tick can cost the ticking thread its turn on the processor."""
        closed = False
        while not closed:
            closed = self._closed.wait(_WRITE_PERIOD)
            if self.ticking:  # work done now would take Python's interpreter lock from the tick
                time.sleep(_GRACE_FOR_A_TICK)
            while not self._waiting.empty():
                yield self._waiting.get()

    def _write(self) -> None:
        written: State = {}
        last: State = {}
        for stamp, snapshot, blackboard in self._added():
            state = snapshot.state() | blackboard
            if changed := changes(written, state):
                self._file.write(as_line({**stamp, "state": changed}))
            written = state
            last = stamp
        if last:
            self._file.write(as_line({**last, "state": {}}))  # so that the replay goes on to the last tick
        self._file.close()

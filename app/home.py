"""The folder that holds all that one robot keeps. Only its owner can read it."""

import json
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from hardware.problems import Problem

if TYPE_CHECKING:
    from behaviours.events import Event

log = logging.getLogger(__name__)
_JOURNAL_BYTES = 5_000_000


def private(path: str, flags: int) -> int:
    """An opener for files that only their owner may read."""
    return os.open(path, flags, 0o600)


class Home:
    def __init__(self, folder: Path, calibration: Path | None = None) -> None:
        self.folder, self.journal, self.memory = folder, folder / "journal.jsonl", folder / "memory.sqlite"
        self.calibration, self.participants = calibration or folder / "calibration.json", folder / "participants"
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Problem(f"--home {folder}: {error.strerror}; name a folder that you can write to") from None

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """For one running robot at a time. Teaching and forgetting from another process need no claim."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder / "robot.lock", timeout=0, mode=0o600)
        try:
            lock.acquire()
        except Timeout:
            raise Problem(
                f"a robot is already running in {self.folder}; end it first, or name another --home"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def erase_journal(self) -> None:
        for file in self.folder.glob("journal*.jsonl"):
            file.unlink()

    def write_down(self, events: Sequence["Event"]) -> None:
        """Add an exchange to the journal. A full journal replaces the one before it."""
        try:
            if self.journal.exists() and self.journal.stat().st_size > _JOURNAL_BYTES:
                self.journal.replace(self.journal.with_suffix(".old.jsonl"))
            with open(self.journal, "a", encoding="utf-8", opener=private) as file:
                file.writelines(json.dumps(event.as_json()) + "\n" for event in events)
        except OSError as error:
            log.warning("%s: %s; this exchange is not in the journal", self.journal, error.strerror)

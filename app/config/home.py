"""The folder that holds all that one robot keeps. Only its owner can read it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hardware.runtime.errors import Problem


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

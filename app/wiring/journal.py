"""The journal: what was said to the robot, and what it did, as lines of JSON."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from app.config.home import private
from app.wiring.erasable_lines import ErasableLines
from behaviours.state.events import Event, wordless

log = logging.getLogger(__name__)
_LARGEST = 5_000_000  # bytes


class Journal:
    """A full journal replaces the one before it. For one thread at a time."""

    def __init__(self, path: Path) -> None:
        self._path, self._old_path = path, path.with_suffix(".old.jsonl")
        self._lines, self._old_lines = ErasableLines(), ErasableLines()

    def keep(self, events: Sequence[Event]) -> None:
        try:
            if not self._path.exists():  # `heedful forget --journal` may have removed it
                self._lines = ErasableLines()
            elif self._path.stat().st_size > _LARGEST:
                self._path.replace(self._old_path)
                self._lines, self._old_lines = ErasableLines(), self._lines
            with open(self._path, "ab", opener=private) as file:
                for event in events:
                    text, blank = (json.dumps(each.as_json()) for each in (event, wordless(event)))
                    if text != blank:
                        self._lines.note(event.time, file.tell(), text, blank)
                    file.write(f"{text}\n".encode())
        except OSError as error:
            log.warning("%s: %s; this exchange is not in the journal", self._path, error.strerror)

    def erase(self, since: float) -> int:
        return self._lines.erase(self._path, since) + self._old_lines.erase(self._old_path, since)

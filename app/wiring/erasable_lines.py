"""Lines of a log that can be overwritten in place for a while, when the person says "forget that"."""

import os
from collections import deque
from dataclasses import dataclass
from pathlib import Path

_MOST_LINES = 2000


@dataclass(frozen=True)
class Line:
    time: float
    offset: int
    length: int
    blank: str  # the JSON that takes its place


class ErasableLines:
    """Remembers where the latest lines with speech are. For one thread at a time."""

    def __init__(self) -> None:
        self._lines: deque[Line] = deque(maxlen=_MOST_LINES)

    def note(self, time: float, offset: int, text: str, blank: str) -> None:
        """`text` is ASCII, as JSON is by default, and no shorter than `blank`."""
        self._lines.append(Line(time, offset, len(text), blank))

    def erase(self, path: Path, since: float) -> int:
        """Gives the number of lines. Raises OSError."""
        doomed = [line for line in self._lines if line.time >= since]
        if doomed and path.exists():
            with path.open("r+b") as file:
                size = os.fstat(file.fileno()).st_size
                for line in doomed:
                    if line.offset + line.length <= size:
                        file.seek(line.offset)
                        file.write(line.blank.ljust(line.length).encode())
                file.flush()
                os.fsync(file.fileno())
        self._lines = deque((line for line in self._lines if line.time < since), _MOST_LINES)
        return len(doomed)

"""Tracks: where each thing was at each moment, from the camera or from a CSV file."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem
from perception.vision.objects import Thing
from perception.vision.track_gaps import without_jumps

Tracks = dict[str, Array]  # for each thing, rows of time, x, y and z
COLUMNS = ("t", "object", "x", "y", "z")
LOOK_EVERY = 1 / 15  # seconds
_PATIENCE = 8.0  # seconds to wait for something to move
_REST = 0.8  # seconds of stillness that end a demonstration
_LONGEST = 60.0  # seconds
_MOVED = 0.02  # metres from its start at which a thing has moved
_STILL = 0.006  # metres of jitter in a thing at rest
_FARTHEST = 10.0  # metres
_LARGEST_FILE = 50_000_000  # bytes
_HEADER_SEARCH_LINES = 50


class Follower:
    """Gathers looks until something has moved and come to rest, or nothing has moved for a long time."""

    def __init__(self, start: float) -> None:
        self._start = self._last_movement = start
        self._rows: dict[str, list[Array]] = defaultdict(list)
        self._resting: dict[int, Array] = {}
        self._moved = False

    def add(self, time: float, things: Sequence[Thing]) -> bool:
        """Whether to go on looking."""
        for thing in things:
            rows = self._rows[str(thing.id)]
            rows.append(np.append(time - self._start, thing.centre))
            if np.linalg.norm(thing.centre - self._resting.setdefault(thing.id, thing.centre)) > _STILL:
                self._resting[thing.id] = thing.centre
                self._last_movement = time
            self._moved |= bool(np.linalg.norm(thing.centre - rows[0][1:]) > _MOVED)
        return time < min(self._last_movement + (_REST if self._moved else _PATIENCE), self._start + _LONGEST)

    def tracks(self) -> Tracks:
        """Things that were only glimpsed are left out."""
        most = max(map(len, self._rows.values()), default=0)
        return {name: np.array(rows) for name, rows in self._rows.items() if len(rows) > most / 2}


def write_tracks(path: Path, tracks: Tracks) -> None:
    rows = sorted(
        (round(t, 3), name, *np.round(at, 4).tolist()) for name, track in tracks.items() for t, *at in track.tolist()
    )
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([COLUMNS, *rows])


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[int]]:
    """The header's line, its separator, and the place of each column. A unit such as (m) may follow a name."""
    for number, line in enumerate(lines[:_HEADER_SEARCH_LINES]):
        for separator in ",;\t| ":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [re.sub(r"\s*[(\[](m|s)[)\]]$", "", cell.strip().lower()).replace("time", "t") for cell in cells]
            if all(names.count(column) == 1 for column in COLUMNS):
                return number, separator, [names.index(column) for column in COLUMNS]
    raise Problem(f"{path}: no header with each of the columns {','.join(COLUMNS)} once, in seconds and metres")


def _number(cell: str, where: str) -> float:
    with suppress(ValueError):
        value = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        if np.isfinite(value):
            return value
    raise Problem(
        f"{where}: {repr(cell[:20]) if cell else 'an empty cell'} is not a number such as -0.25; mend or delete the row"
    )


def read_tracks(path: Path) -> Tracks:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise Problem(f"{path}: larger than 50 MB; keep one motion in each file")
        lines = path.read_text("utf-8-sig").splitlines()
        header, separator, places = _header(path, lines)
        table = list(csv.reader(lines[header + 1 :], delimiter=separator, skipinitialspace=True))
    except (UnicodeError, csv.Error):
        raise Problem(f"{path}: not CSV text that can be read; save it as CSV in UTF-8") from None
    rows = defaultdict(list)
    for number, cells in enumerate(table, header + 2):
        units = number == header + 2 and all(re.fullmatch(r"\W*(s|m|id|name|text|-)?\W*", cell) for cell in cells)
        if units or not "".join(cells).strip() or cells[0].startswith(("# ", "```")):
            continue
        time, name, *at = (cells[place].strip() if place < len(cells) else "" for place in places)
        row = [
            _number(cell, f"{path}, line {number}, column {key}") for key, cell in zip("txyz", (time, *at), strict=True)
        ]
        if not name or np.abs(row[1:]).max() > _FARTHEST:
            raise Problem(f"{path}, line {number}: needs an object, and a place within {_FARTHEST:g} m, in metres")
        rows[name].append(row)
    if not rows:
        raise Problem(f"{path}: has no rows under its header")
    return {name: without_jumps(np.array(sorted(track, key=lambda row: row[0]))) for name, track in rows.items()}

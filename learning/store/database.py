"""The one SQLite file that holds all that a robot has learned. It imports nothing heavy."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardware.runtime.errors import Problem

FORMAT = 2  # format 1 differs only in that its words have no photos
KINDS = ("word", "synonym", "verb", "episode", "concept", "conversation", "phrase", "sentence", "network")
_TEMPORARY_ERRORS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
)
_ERASE_TALK = "DELETE FROM items WHERE kind = 'conversation' AND json_extract(summary, '$.concept') = ?"
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS items (
        kind TEXT NOT NULL, name TEXT NOT NULL, summary TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, name)
    );
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
_BUSY_TIMEOUT = 15  # seconds to wait for another process
_OWNER_ONLY = 0o600  # the file's permissions


@dataclass(frozen=True)
class Item:
    """`summary` is what people are shown. `value` is JSON that only the item's own learner reads."""

    kind: str
    name: str
    summary: dict[str, Any]
    value: str


def _key(name: str) -> str:
    return "".join(name.casefold().split())


class Memory:
    """For one thread at a time. Other processes may use the same file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.changes = 0
        os.close(os.open(path, os.O_CREAT | os.O_RDONLY, _OWNER_ONLY))
        with self._explained():
            self._db = sqlite3.connect(path, timeout=_BUSY_TIMEOUT, isolation_level=None, check_same_thread=False)
            # A write-ahead log would keep what was erased.
            self._db.executescript(
                "PRAGMA secure_delete = ON; PRAGMA journal_mode = DELETE; PRAGMA temp_store = MEMORY"
            )
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise Problem(f"{path}: written by a later heedful (format {version}); upgrade to open it")
            if version == 0:
                self._db.executescript(_SCHEMA)
        self.expire()

    def expire(self) -> None:
        """Erase the conversations whose time is up."""
        query = "SELECT kind, name FROM items WHERE kind = 'conversation' AND json_extract(summary, '$.expires') <= ?"
        with self._explained():
            if due := self._db.execute(query, [time.time()]).fetchall():
                self.change(erase=due)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, ValueError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _TEMPORARY_ERRORS:
                remedy = "free some space, or close what else is using it. Nothing was changed"
                raise Problem(f"{self.path}: {error}; {remedy}") from None
            # The error's own text may quote what is stored.
            raise Problem(
                f"{self.path}: it is damaged; restore it from a copy, or move it away to start afresh"
            ) from None

    def close(self) -> None:
        self._db.close()

    def stamp(self) -> int:
        """A number that changes when another process has written."""
        with self._explained():
            return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def items(self, kind: str) -> list[Item]:
        with self._explained():
            rows = self._db.execute("SELECT name, summary, value FROM items WHERE kind = ? ORDER BY name", [kind])
            return [Item(kind, name, json.loads(summary), value) for name, summary, value in rows]

    def summaries(self) -> dict[str, list[dict[str, Any]]]:
        shown: dict[str, list[dict[str, Any]]] = {f"{kind}s": [] for kind in KINDS}
        with self._explained():
            for kind, name, summary in self._db.execute("SELECT kind, name, summary FROM items ORDER BY kind, name"):
                shown.setdefault(f"{kind}s", []).append({"name": name, **json.loads(summary)})
        return shown

    def change(
        self, put: Iterable[Item] = (), erase: Iterable[tuple[str, str]] = (), erase_talk_about: Iterable[str] = ()
    ) -> None:
        """One transaction. `erase` holds kinds and names, and `erase_talk_about` the names of concepts."""
        rows = [(item.kind, item.name, json.dumps(item.summary), item.value) for item in put]
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute(f"PRAGMA user_version = {FORMAT}")
            self._db.executemany("DELETE FROM items WHERE kind = ? AND name = ?", erase)
            self._db.executemany(_ERASE_TALK, [(concept,) for concept in erase_talk_about])
            self._db.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?)", rows)
        self.changes += 1

    def copy_lessons(self, path: Path) -> None:
        """Into a new file, which appears whole or not at all. Conversations stay behind."""
        (draft := path.with_suffix(".part")).unlink(missing_ok=True)
        with closing(Memory(draft)) as copy:
            copy.change(item for kind in KINDS if kind != "conversation" for item in self.items(kind))
        draft.replace(path)

    def named(self, kind: str, name: str | None) -> list[tuple[str, str]]:
        """The kinds and names of the items that a name selects, or of all the items of a kind.

        A word also selects its synonyms, and a phrase's meaning selects all its examples.
        """
        known = self.summaries()
        name = name and _key(name)
        matches = [
            (kind, item["name"])
            for item in known[f"{kind}s"]
            if name is None or name in map(_key, (item["name"], item.get("meaning", "")))
        ]
        if kind == "word":
            words = {word for _, word in matches}
            matches += [
                ("synonym", s["name"]) for s in known["synonyms"] if s["means"] in words or _key(s["name"]) == name
            ]
        return matches

    def forget(self, kind: str, name: str | None = None) -> int:
        self.change(erase=(matches := self.named(kind, name)))
        return len(matches)

"""A participant's folder in the baseline home: one home for each condition, their consent, and where their data went.

It imports nothing heavy.
"""

import json
import os
import re
import shutil
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from app.config.home import Home, private
from hardware.runtime.errors import Problem
from learning.store.database import Memory

NAME = r"^[A-Za-z][A-Za-z0-9_. -]{0,59}$"  # safe as a folder's name, and never a formula in a spreadsheet
_SHIPPED = Path(__file__).with_name("conditions")
_SIGNATURE = 24  # bytes at the start of a file, which show that it is still the one that heedful wrote
_SHRED_BLOCK = 1 << 20  # bytes
_OWNER_ONLY = 0o700
_MOST_LISTED = 20  # names in an error message


def _checked(name: str, what: str) -> str:
    if not re.fullmatch(NAME, name):
        raise Problem(f"{what} {name!r}: begin it with a letter, and use at most 60 letters, digits, dashes and dots")
    return name


def condition_file(given: str) -> Path:
    """A file, or the name of a condition that is shipped. Its stem is the condition's name."""
    shipped = {file.stem: file for file in sorted(_SHIPPED.glob("*.yaml"))}
    if not (file := Path(given) if Path(given).is_file() else shipped.get(given.lower())):
        raise Problem(f"--condition {given}: neither a file nor one of {', '.join(shipped)}")
    _checked(file.stem, "the condition's file name")
    return file


def _shred(file: Path) -> None:
    """Overwrites a file with zeros, and deletes it."""
    if file.is_file() and not file.is_symlink():
        with file.open("r+b") as stream:
            for _ in range(0, size := file.stat().st_size, _SHRED_BLOCK):
                stream.write(bytes(min(size, _SHRED_BLOCK)))
            stream.flush()
            os.fsync(stream.fileno())
        file.unlink()


class Participant:
    def __init__(self, baseline: Home, name: str) -> None:
        self.name = _checked(name.strip(), "--participant").upper()
        self._baseline = baseline
        self.folder = baseline.participants / self.name
        self._consent = self.folder / "consent.json"
        self._copies = self.folder / "copies.jsonl"

    @classmethod
    def everyone(cls, baseline: Home) -> list["Participant"]:
        return [
            cls(baseline, folder.name) for folder in sorted(baseline.participants.glob("[A-Z]*")) if folder.is_dir()
        ]

    def homes(self) -> list[Path]:
        return sorted(file.parent for file in self.folder.glob("[A-Za-z]*/memory.sqlite"))

    def home(self, condition: str) -> Home:
        """Their home for a condition. It starts as a copy of the baseline's lessons, without conversations."""
        for folder in (self._baseline.participants, self.folder):
            folder.mkdir(_OWNER_ONLY, exist_ok=True)
        home = Home(self.folder / condition, self._baseline.calibration)
        if not home.memory.exists():
            with closing(Memory(self._baseline.memory)) as memory:
                memory.copy_lessons(home.memory)
        return home

    @property
    def consents(self) -> bool:
        return self._consent.exists()

    def record_consent(self, given: bool) -> None:
        """Records or withdraws consent. Withdrawing it erases all sound that was kept."""
        if given and not self.consents:
            with open(self._consent, "w", encoding="utf-8", opener=private) as file:
                json.dump({"participant": self.name, "audio": True, "recorded": time.strftime("%FT%T%z")}, file)
        elif not given:
            with closing(Memory(self._baseline.memory)) as baseline:
                shared = set(baseline.named("phrase", None))
            for home in self.homes():
                with closing(Memory(home / "memory.sqlite")) as memory:
                    memory.change(erase={*memory.named("phrase", None), *memory.named("conversation", None)} - shared)
            for sound in self.folder.rglob("*.flac"):
                _shred(sound)
            self._consent.unlink(missing_ok=True)

    def note_copy(self, file: Path, beginning: str) -> None:
        """Notes a file outside the home that will hold this participant's words, so that `erase` can find it.

        Call it before writing. `beginning` is the text that the file will start with.
        """
        with open(self._copies, "a", encoding="utf-8", opener=private) as copies:
            print("\n" + json.dumps([str(file.resolve()), beginning.encode()[:_SIGNATURE].hex()]), file=copies)

    def _copied(self) -> Iterable[Path]:
        lines = self._copies.read_text("utf-8").splitlines() if self._copies.exists() else []
        for name, signature in (json.loads(line) for line in dict.fromkeys(lines) if line.endswith('"]')):
            if Path(name).is_file():
                with Path(name).open("rb") as file:
                    if file.read(len(signature) // 2).hex() == signature:
                        yield Path(name)

    def erase(self) -> list[Path]:
        """Erases all of the participant's data, and returns the files outside the home that were erased too."""
        if not self.folder.is_dir():
            others = ", ".join(other.name for other in self.everyone(self._baseline)[:_MOST_LISTED]) or "none"
            raise Problem(f"no participant is called {self.name!r}; there are: {others}")
        outside = list(self._copied())
        for file in [*outside, *self.folder.rglob("*")]:
            _shred(file)
        shutil.rmtree(self.folder)
        return outside

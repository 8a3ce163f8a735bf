"""What a study keeps of each trial: one file, which is written atomically."""

import json
import platform
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from app.config.documents import read_bytes
from app.config.load import Config, load_config
from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem, explain

Verdict = Literal["right", "wrong", "refused", "unknown", "void"]
Mark = Literal["done", "right", "wrong", "void"]
_LIBRARIES = ("heedful", "numpy", "scipy", "py-trees", "ctranslate2", "pybullet")


class Result(Checked):
    """One episode: a command, and what came of it.

    The terms, margin, confidence and `guessed` describe the robot's first guess. Times run from the end of the command.
    In a rerun, `was` is the original outcome.
    """

    participant: str
    condition: str
    trial: str = ""
    words: str = ""
    intent: str = ""
    guess: str = ""
    action: str = ""
    speech: float | None = None
    vision: float | None = None
    motion: float | None = None
    relation: float | None = None
    context: float | None = None
    margin: float | None = None
    confidence: float = 0.0
    guessed: bool | None = None
    questions: int = 0
    outcome: Verdict
    checked: bool | None = None
    override: str = ""
    was: str = ""
    to_reply_s: float | None = None
    to_motion_s: float | None = None
    to_end_s: float | None = None


class Run(Checked):
    """`config` holds the settings that differ from the defaults."""

    seed: int
    config: str
    versions: str

    @classmethod
    def of(cls, config: Config, seed: int) -> "Run":
        changed = _changes(load_config().model_dump(mode="json"), config.model_dump(mode="json"))
        versions = [f"{name} {version(name)}" for name in _LIBRARIES]
        return cls(
            seed=seed,
            config=json.dumps(changed),
            versions="; ".join([*versions, config.speech.whisper_model, f"Python {platform.python_version()}"]),
        )


def _changes(usual: Any, given: Any) -> Any:
    if isinstance(usual, dict) and isinstance(given, dict):
        return {key: _changes(usual.get(key), value) for key, value in given.items() if value != usual.get(key)}
    return given


class TrialRecord(Checked):
    """`overrides` has the time and kind of each one that was given, whether or not a decision came to use it."""

    format: Literal[1] = 1
    name: str
    mark: Mark
    run: Run
    overrides: list[tuple[float, str]]
    episodes: list[Result]


def trial_files(home: Path) -> list[Path]:
    return sorted((home / "trials").glob("[0-9]*[0-9].json"))


def read_records(home: Path) -> Iterator[tuple[Path, TrialRecord]]:
    for file in trial_files(home):
        try:
            yield file, TrialRecord.model_validate_json(read_bytes(file))
        except ValidationError as error:
            raise Problem(f"{explain(error, str(file))}. Restore it, or move it away to leave that trial out") from None

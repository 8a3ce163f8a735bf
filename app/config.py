"""The settings: config.yaml's defaults, under the user's file, under --set."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import ValidationError

from app.console.settings import ConsoleSettings
from app.documents import load_yaml, read_document
from hardware.problems import Problem, explain
from hardware.settings import ArmSettings, SoundSettings
from learning.settings import MindSettings
from sim.settings import SimSettings

DEFAULTS = Path(__file__).parent.parent / "config.yaml"


class Config(MindSettings):
    robot: Literal["sim"]
    arm: ArmSettings
    sound: SoundSettings
    console: ConsoleSettings
    sim: SimSettings


def _over(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: _over(base.get(key), value) for key, value in changes.items()}
    return (
        base if changes is None and isinstance(base, dict) and "says" not in base else changes
    )  # null removes a command


def _assignment(text: str) -> dict[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise Problem(f"--set {text}: write it as KEY=VALUE, such as speech.wake_word=armar")
    nested = load_yaml(value, f"--set {key}")
    for part in reversed(key.strip().split(".")):
        nested = {part: nested}
    return nested


def load_config(file: Path | None = None, assignments: Sequence[str] = ()) -> Config:
    layers = [(str(file), read_document(file))] if file else []
    layers += [("--set", _assignment(text)) for text in assignments]
    values = yaml.load(DEFAULTS.read_bytes(), yaml.CSafeLoader)
    for _, changes in layers:
        values = _over(values, changes)
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise explain(error, " or ".join(dict.fromkeys(source for source, _ in layers))) from None

"""The settings: config.yaml's defaults, under the user's file, under a study's condition, under --set."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import yaml
from pydantic import Field, ValidationError, model_validator

from app.config.console_settings import ConsoleSettings
from app.config.documents import load_yaml, read_document
from hardware.body.settings import (
    ArmModelSettings,
    ArmSettings,
    CameraSettings,
    HandSettings,
    HeadSettings,
    PersonZone,
    SoundSettings,
    Zone,
)
from hardware.drivers.ros.settings import RosSettings
from hardware.runtime.errors import Problem, explain
from hardware.runtime.plugins import Plugin
from learning.settings import MindSettings
from sim.scene.settings import SimSettings

if TYPE_CHECKING:
    from hardware.body.arm_model import ArmModel

DEFAULTS = Path(__file__).parents[2] / "config.yaml"


class Config(MindSettings):
    person: PersonZone
    keep_out: Annotated[tuple[Zone, ...], Field(max_length=100)]
    arm: ArmSettings
    arms: dict[str, ArmModelSettings]
    hand: HandSettings
    camera: CameraSettings
    head: HeadSettings
    ros: RosSettings
    sound: SoundSettings
    console: ConsoleSettings
    sim: SimSettings
    skills: Annotated[tuple[Plugin, ...], Field(max_length=100)]

    @model_validator(mode="after")
    def _arm_fits(self) -> Self:
        if self.arm.model not in self.arms:
            raise ValueError(f"arm.model: choose one of {', '.join(self.arms)}, or add it under `arms`")
        if (
            self.real
            and self.ros.arm
            and self.arm.driver == "ros"
            and self.hand.driver == "barrett"
            and self.arms[self.arm.model].fingers != "barrett"
        ):
            raise ValueError(f"hand.driver: the arm {self.arm.model} has no BarrettHand; set it to ros")
        return self

    def arm_model(self, height: float = 0.0) -> "ArmModel":
        from hardware.body.arm_model import ArmModel

        return ArmModel(self.arms[self.arm.model], f"arms.{self.arm.model}", height)

    @property
    def has_real_arm(self) -> bool:
        return bool(self.ros.arm) or self.arm.driver != "ros"

    def as_it_runs(self) -> "Config":
        """With what follows from the kind of robot. One that sees only recorded frames is blind, and must not move."""
        if self.robot == "sim-panda":
            return self.model_copy(update={"arm": self.arm.model_copy(update={"model": "panda"})})
        if not self.real:
            return self
        ros, arm = self.ros, self.arm
        if self.camera.driver == "frames":
            ros = ros.model_copy(update={"arm": None, "velocity": None})
            arm = arm.model_copy(update={"driver": "ros"})
        elif arm.driver != "ros":
            ros = ros.model_copy(update={"arm": None})
        has = {"present": self.base.present and bool(ros.velocity), "laser": self.base.laser and bool(ros.scan)}
        return self.model_copy(update={"ros": ros, "arm": arm, "base": self.base.model_copy(update=has)})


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


def load_config(
    file: Path | Mapping[str, Any] | None = None, assignments: Sequence[str] = (), condition: Path | None = None
) -> Config:
    layers = [("config", dict(file))] if isinstance(file, Mapping) else []
    layers += [(str(path), read_document(path)) for path in (file, condition) if isinstance(path, Path)]
    layers += [("--set", _assignment(text)) for text in assignments]
    values = yaml.load(DEFAULTS.read_bytes(), yaml.CSafeLoader)
    for _, changes in layers:
        values = _over(values, changes)
    try:
        return Config.model_validate(values).as_it_runs()
    except ValidationError as error:
        raise explain(error, " or ".join(dict.fromkeys(source for source, _ in layers))) from None

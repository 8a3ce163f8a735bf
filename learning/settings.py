"""Settings of understanding and of asking. Their defaults and meanings are in config.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from hardware.body.settings import BaseSettings, Table
from hardware.runtime.config_model import Checked
from learning.concepts.settings import ConceptSettings
from learning.decision.settings import DialogueSettings
from learning.language.config_commands import Commands
from perception.speech.settings import SpeechSettings
from perception.vision.settings import VisionSettings


class LearningSettings(Checked):
    frozen: bool
    keep_sound: bool
    criterion: Literal["variance", "log-loss", "random"]
    exercises: Annotated[int, Field(ge=1, le=200)]


class MindSettings(Checked):
    """The sections of the config that understanding and learning read."""

    robot: Literal["sim", "sim-panda", "real"]
    table: Table
    base: BaseSettings
    speech: SpeechSettings
    vision: VisionSettings
    dialogue: DialogueSettings
    learning: LearningSettings
    concepts: ConceptSettings
    commands: Commands

    @property
    def real(self) -> bool:
        return self.robot == "real"

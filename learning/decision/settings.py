"""Settings of asking. Their defaults and meanings are in config.yaml."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from hardware.runtime.config_model import Checked

Confirms = Literal["confidence", "always", "never"]


class Utilities(Checked):
    """The appendix's utility matrix. A refusal is worth 0."""

    act_right: float
    act_wrong: float
    ask_right: float
    ask_wrong: float

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if not self.act_wrong < self.ask_wrong <= 0 < self.ask_right < self.act_right:
            raise ValueError("they must rise as act_wrong < ask_wrong <= 0 < ask_right < act_right")
        return self

    @property
    def act_above(self) -> float:
        """Equation A.2."""
        saved = self.ask_wrong - self.act_wrong
        return saved / (self.act_right - self.ask_right + saved)

    def acting_above(self, threshold: float) -> "Utilities":
        """With the cost of a wrong motion that gives this threshold."""
        cost = threshold * (self.act_right - self.ask_right) / (1 - threshold)
        return self.model_copy(update={"act_wrong": self.ask_wrong - cost})

    @property
    def ask_above(self) -> float:
        return -self.ask_wrong / (self.ask_right - self.ask_wrong)


class MistakenAnswer(Checked):
    motion: Annotated[float, Field(ge=1)]
    privacy: Annotated[float, Field(ge=1)]
    talk: Annotated[float, Field(ge=1)]


class DialogueSettings(Checked):
    confirm: Confirms
    terms: Literal["all", "speech"]
    laser: bool
    utilities: Utilities
    mistaken_answer: MistakenAnswer
    most_questions: Annotated[int, Field(ge=1, le=20)]
    patience: Annotated[float, Field(ge=1, le=3600)]
    wordnet: Path

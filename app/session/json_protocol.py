"""The lines that `run --json` takes."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from app.studies.controls import Controls
from hardware.runtime.errors import Problem, explain
from perception.speech.utterance import LONGEST_TEXT
from sim.people.demonstrator import Showing
from sim.scene.description import Prop, Scene

LONGEST_LINE = 1_000_000
_KINDS = ("scene", "hear", "say", "wait", "touch", "stop", "reset", "enable", "add", *Controls.model_fields)
Seconds = Annotated[float, Field(ge=0, le=86_400)]


class Input(Controls):
    scene: Scene | None = None
    hear: Path | None = None
    say: Annotated[str, Field(max_length=LONGEST_TEXT)] | None = None
    wait: Seconds | None = None
    touch: Literal[True] | None = None
    stop: Literal[True] | None = None
    reset: Literal[True] | None = None
    enable: Literal[True] | None = None
    add: Prop | None = None
    addressed: bool = False
    show: Showing | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_KINDS)}")
        return self


class Interruption(Input):
    after: Seconds


class Line(Input):
    then: Interruption | None = None


def read_line(text: bytes) -> Line:
    if len(text) > LONGEST_LINE:
        raise Problem(f"input line: longer than {LONGEST_LINE} bytes")
    try:
        return Line.model_validate_json(text)
    except ValidationError as error:
        raise explain(error, "input line") from None

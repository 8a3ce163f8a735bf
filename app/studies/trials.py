"""Trial lists, and their order for each participant."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import ConfigDict, Field, StringConstraints

from app.config.documents import read_as
from app.studies.participants import NAME
from hardware.runtime.config_model import Checked, Typed
from hardware.runtime.errors import Problem
from sim.scene.description import Scene

T = TypeVar("T")
Name = Annotated[str, Field(pattern=NAME)]


class Intent(Checked):
    """The action that a trial intends. Objects are named by their ids in the trial's scene."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    verb: Annotated[str, Field(max_length=100), StringConstraints(to_lower=True), Typed]
    object: str
    landmark: str | None = None


class _Entry(Checked):
    name: Name | None = None
    scene: Path
    intent: Intent | None = None
    note: Annotated[str, Field(max_length=2000)] = ""


class _List(Checked):
    conditions: list[Name] = []
    trials: Annotated[list[_Entry], Field(min_length=1, max_length=1000)]


@dataclass(frozen=True)
class Trial:
    """`note` is for the experimenter. With no scene, the table stays as it is."""

    name: str
    scene: Scene | None = None
    intent: Intent | None = None
    note: str = ""


def counterbalanced(items: Sequence[T], number: int) -> list[T]:
    """A row of Williams' square: over n participants, or 2n if n is odd, each item comes in each place and after
    each other item equally often."""
    count = len(items)
    row = [items[(number + (step + 1) // 2 * (1 if step % 2 else -1)) % count] for step in range(count)]
    return row[::-1] if count % 2 and number // count % 2 else row


def read_trials(path: Path, participant: str) -> tuple[list[Trial], list[str]]:
    """The trials and the conditions, each in this participant's order."""
    listed = read_as(_List, path)
    trials = []
    if not (number := re.search(r"\d+$", participant)):
        raise Problem(
            f"--participant {participant}: end it with a number, as in P07, which sets the order of the trials"
        )
    for index, entry in enumerate(listed.trials, 1):
        file = path.parent / entry.scene
        scene = read_as(Scene, file).beside(file.parent)
        ids = [prop.id for prop in scene.objects]
        intent = entry.intent
        if intent and not {intent.object, intent.landmark} <= {*ids, None}:
            raise Problem(f"{path}: trial {index} intends something that its scene lacks; it has {', '.join(ids)}")
        trials.append(Trial(entry.name or f"trial {index}", scene, intent, entry.note))
    name, count = Counter(trial.name for trial in trials).most_common(1)[0]
    if count > 1:
        raise Problem(f"{path}: {count} trials are called {name!r}; give each its own name")
    row = int(number[0]) - 1
    conditions = counterbalanced(listed.conditions, row) if listed.conditions else []
    return counterbalanced(trials, row), conditions

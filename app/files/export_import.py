"""Moves what one robot has learned to another, as a JSON file."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from app.config.documents import read_bytes, write_whole
from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem, explain
from learning.mind import LESSONS, Mind

_MOST_BYTES = 500_000_000
_MOST_LISTED = 5  # names in an error message


class Export(Checked):
    heedful: Literal[1, 2]  # format 1 differs only in that its words have no photos
    lessons: dict[str, list[dict[str, Any]]]


def export(mind: Mind, path: Path) -> int:
    """Writes every lesson that may be shared, and returns how many there were."""
    lessons = {
        kind: [shared.model_dump(mode="json") for each in mind.known(model).values() if (shared := each.shareable())]
        for kind, model in LESSONS.items()
    }
    write_whole(path, json.dumps({"heedful": 2, "lessons": lessons}))
    return sum(map(len, lessons.values()))


def take_in(mind: Mind, path: Path, replace: bool) -> int:
    """Learns all of an exported file or none of it, and returns the number of lessons."""
    try:
        sections = Export.model_validate_json(read_bytes(path, _MOST_BYTES)).lessons
        if unknown := sections.keys() - LESSONS.keys():
            raise Problem(f"{path}: holds {', '.join(unknown)}, which needs a later heedful")
        lessons = [LESSONS[kind].model_validate(value) for kind, values in sections.items() for value in values]
        items = [lesson.item() for lesson in lessons]
    except ValidationError as error:
        raise explain(error, f"{path} is not a file from `heedful export`") from None
    except (ValueError, IndexError, RuntimeError):
        raise Problem(f"{path}: an item is damaged; export it again") from None
    own = {(item.kind, item.name): item.value for kind in sections for item in mind.memory.items(kind)}
    clashes = [item.name for item in items if own.get((item.kind, item.name), item.value) != item.value]
    if clashes and not replace:
        raise Problem(
            f"{path}: this robot has its own {', '.join(clashes[:_MOST_LISTED])}; add --replace to overwrite them"
        )
    mind.learn(lessons)
    return len(lessons)

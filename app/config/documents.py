"""Reads the YAML and JSON files that users write."""

import json
import os
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from app.config.home import private
from hardware.runtime.errors import Problem, explain

M = TypeVar("M", bound=BaseModel)
LARGEST, MOST_VALUES = 2_000_000, 200_000
_HINTS = {"\\t": "; indent with spaces, not tabs", "`": "; take out the ``` lines around it"}


class _Loader(yaml.SafeLoader):
    def __init__(self, stream: str | bytes) -> None:
        super().__init__(stream)  # which decodes all of it
        self.buffer: str = self.buffer.replace("\N{NO-BREAK SPACE}", " ")  # as text that was copied from a page has

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would let the last of two equal keys win, and so lose the first without a word."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value!r} stands twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _too_big(value: Any) -> bool:
    """Aliases can make a small file stand for a huge or endless document."""
    waiting = [value]
    for _ in range(MOST_VALUES):
        if not waiting:
            return False
        item = waiting.pop()
        waiting += item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
        if len(waiting) > MOST_VALUES:
            break
    return True


def load_yaml(text: str | bytes, source: str) -> Any:
    try:
        value = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "".join(text for sign, text in _HINTS.items() if sign in str(error.problem))
        raise Problem(f"{source}{line}: not valid YAML: {error.problem}{hint}") from None
    except yaml.YAMLError:
        raise Problem(f"{source}: not text that can be read; save it as UTF-8") from None
    except (RecursionError, ValueError):
        raise Problem(f"{source}: nested too deeply, or holds an impossible date or number") from None
    if _too_big(value):
        raise Problem(f"{source}: holds more than {MOST_VALUES} values; split it")
    return value


def read_bytes(path: Path, largest: int = LARGEST) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(largest + 1)
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}; check the path") from None
    if len(content) > largest:
        raise Problem(f"{path}: larger than {largest // 1_000_000} MB; split it")
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeError:
        raise Problem(f"{path}: not text that can be read; save it as UTF-8") from None


def write_whole(path: Path, content: str | bytes) -> None:
    """For its owner alone. A full disk or a kill leaves the old file as it was."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with open(draft, "wb", opener=private) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise Problem(f"{path}: {error.strerror}; nothing was changed") from None


def read_document(path: Path) -> dict[str, Any]:
    content = read_bytes(path)
    try:
        document = json.loads(content)  # first, since JSON may be indented with tabs and YAML may not
    except (ValueError, RecursionError):
        document = load_yaml(content, str(path))
    if not isinstance(document, dict | None):
        raise Problem(f"{path}: expected lines of `key: value` at the top level")
    return document or {}


def read_as(model: type[M], path: Path) -> M:
    try:
        return model.model_validate(read_document(path))
    except ValidationError as error:
        raise explain(error, str(path)) from None

"""A user's own code, which the config names as `module:name` or `file.py:name`."""

import pkgutil
import runpy
from types import SimpleNamespace
from typing import Annotated, Any

from pydantic import AfterValidator

from hardware.runtime.errors import Problem


def is_plugin(choice: str) -> bool:
    return choice.rpartition(":")[2].isidentifier() and ":" in choice


def _checked(choice: str) -> str:
    if not is_plugin(choice):
        raise ValueError("name your own code as FILE.py:NAME or MODULE:NAME")
    return choice


Plugin = Annotated[str, AfterValidator(_checked)]


def load(target: str, setting: str) -> Any:
    where, _, name = target.rpartition(":")
    try:
        if where.endswith(".py"):
            return getattr(SimpleNamespace(**runpy.run_path(where)), name)
        return pkgutil.resolve_name(target)
    except Exception as error:  # it is the user's code
        raise Problem(f"{setting}: cannot load {target} ({type(error).__name__}: {error})") from None


def made(factory: Any, setting: str, name: str, *arguments: object) -> Any:
    try:
        return factory(*arguments)
    except Exception as error:
        raise Problem(f"{setting}: {name} failed to start ({type(error).__name__}: {error})") from None


def create(target: str, setting: str, methods: tuple[str, ...], *arguments: object) -> Any:
    """Calls the class or function that `target` names. What that gives must have the `methods`."""
    instance = made(load(target, setting), setting, target, *arguments)
    if missing := [method for method in methods if not hasattr(instance, method)]:
        raise Problem(f"{setting}: what {target} gives lacks {', '.join(missing)}")
    return instance

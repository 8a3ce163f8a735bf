"""heedful's Python interface, and the program's entry point. docs/toolkit.md walks through it.

Each name is imported at its first use, so that `view` needs none of the robot's heavy libraries.
"""

import importlib
import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from app.api.robot import Robot as Robot
    from app.viewer import Viewer as Viewer
    from app.viewer import view as view
    from behaviours.skills.skill_context import CannotMove as CannotMove
    from behaviours.skills.skill_context import Context as Context
    from behaviours.skills.skill_context import Thing as Thing
    from behaviours.skills.skill_thread import Interrupted as Interrupted
    from behaviours.skills.user_skill import UserSkill
    from behaviours.state.events import Acted as Acted
    from behaviours.state.events import Asked as Asked
    from behaviours.state.events import Commanded as Commanded
    from behaviours.state.events import Error as Error
    from behaviours.state.events import Event as Event
    from behaviours.state.events import Heard as Heard
    from behaviours.state.events import Learned as Learned
    from behaviours.state.events import Refused as Refused
    from behaviours.state.events import Said as Said
    from behaviours.state.events import Stopped as Stopped
    from hardware.devices.arm import Trajectory as Trajectory
    from hardware.devices.audio import Audio as Audio
    from hardware.devices.camera import Frame as Frame
    from hardware.devices.camera import Lens as Lens
    from hardware.runtime.errors import Failure as Failure
    from hardware.runtime.errors import Fault as Fault
    from hardware.runtime.errors import Problem as Problem
    from perception.speech.recogniser import Hypothesis as Hypothesis

    Skill = UserSkill

_ROOT = Path(__file__).resolve().parent
_PACKAGES = ("app", "behaviours", "hardware", "learning", "perception", "sim")
_NAMES = {
    "app.api.robot": "Robot",
    "app.viewer": "Viewer view",
    "behaviours.skills.skill_context": "CannotMove Context Thing",
    "behaviours.skills.skill_thread": "Interrupted",
    "behaviours.skills.user_skill": "Skill",
    "behaviours.state.events": "Acted Asked Commanded Error Event Heard Learned Refused Said Stopped",
    "hardware.devices.arm": "Trajectory",
    "hardware.devices.audio": "Audio",
    "hardware.devices.camera": "Frame Lens",
    "hardware.runtime.errors": "Failure Fault Problem",
    "perception.speech.recogniser": "Hypothesis",
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names.split()}


def _check_shadows() -> None:
    """Our packages have common names, and Python looks beside the user's script first."""
    for name in _PACKAGES:
        found = importlib.util.find_spec(name)
        if found and found.origin and not Path(found.origin).resolve().is_relative_to(_ROOT / name):
            raise ImportError(f"{found.origin} hides heedful's own package {name!r}; rename it, or move it elsewhere")


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'heedful' has no attribute {name!r}")
    _check_shadows()
    importlib.import_module("app")  # which limits the libraries' threads, and so comes first
    globals()[name] = getattr(importlib.import_module(_MODULE_OF[name]), "UserSkill" if name == "Skill" else name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted([*_MODULE_OF, "main"])


def main() -> None:
    """The program's own folder goes before whatever PYTHONPATH holds."""
    sys.path.insert(0, str(_ROOT))
    from app.cli import main as cli

    cli.main()


if __name__ == "__main__":
    main()

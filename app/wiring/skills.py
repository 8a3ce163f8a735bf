"""The skills of a robot: the user's own, and then those that are built in."""

from collections.abc import Sequence

from app.config.load import Config
from app.wiring.devices import Devices
from app.wiring.order_handlers import Handlers
from behaviours.skills.drive import DriveSkill
from behaviours.skills.manipulate import ManipulateSkill
from behaviours.skills.orders import OrdersSkill
from behaviours.skills.skill import Skill
from behaviours.skills.tour import TourSkill
from behaviours.skills.user_skill import UserSkill
from behaviours.skills.watch import WatchSkill
from hardware.runtime.errors import Problem
from hardware.runtime.plugins import load, made


def _skill(given: object) -> Skill:
    name = getattr(given, "__name__", str(given))
    given = load(given, "skills") if isinstance(given, str) else given
    skill = made(given, "skills", name) if isinstance(given, type) else given
    if not isinstance(skill, Skill):
        raise Problem(f"skills: {name} is no heedful.Skill")
    if isinstance(skill, UserSkill):
        made(skill.check, "skills", name)
    return skill


def skills_of(config: Config, devices: Devices, own: Sequence[object]) -> list[Skill]:
    """`own` holds skills, their classes or their names, beside those that the config names."""
    return [
        *map(_skill, [*own, *config.skills]),
        WatchSkill(),
        DriveSkill(),
        TourSkill(),
        OrdersSkill(Handlers(config.commands, devices.obey).obey),
        ManipulateSkill(),
    ]

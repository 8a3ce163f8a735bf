"""Who carries out each order: a lab's own function if the config names one, and otherwise the simulated room."""

import pkgutil
import runpy
from collections.abc import Callable

from hardware.problems import Problem
from learning.orders import Commands, Order
from sim.living_room import LivingRoom


def _load(name: str, target: str) -> Callable[..., object]:
    where, _, function = target.rpartition(":")
    try:
        found = runpy.run_path(where)[function] if where.endswith(".py") else pkgutil.resolve_name(target)
    except Exception as error:  # it is the user's code
        raise Problem(f"commands.known.{name}.call: cannot load {target} ({type(error).__name__}: {error})") from None
    if not callable(found):
        raise Problem(f"commands.known.{name}.call: {target} is not a function")
    return found


class Handlers:
    def __init__(self, commands: Commands, room: LivingRoom) -> None:
        self._room = room
        self._own = {name: _load(name, command.call) for name, command in commands.each().items() if command.call}

    def obey(self, order: Order) -> str:
        slots = dict(order.slots)
        if not (function := self._own.get(order.name.upper())):
            return self._room.obey(order.name, {slot: str(value).upper() for slot, value in slots.items()}) or "OK."
        try:
            return str(function(**slots) or "Done.")
        except Exception as error:
            raise Problem(f"The code for {order.name} failed: {type(error).__name__}: {error}") from None

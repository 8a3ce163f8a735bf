"""Who carries out each order: a lab's own function if the config names one, and otherwise the devices."""

from collections.abc import Callable

from hardware.runtime.errors import Problem
from hardware.runtime.plugins import load
from learning.language.config_commands import Commands, Order


def _load(name: str, target: str) -> Callable[..., object]:
    found = load(target, f"commands.known.{name}.call")
    if not callable(found):
        raise Problem(f"commands.known.{name}.call: {target} is not a function")
    return found


class Handlers:
    def __init__(self, commands: Commands, otherwise: Callable[[Order], str]) -> None:
        self._otherwise = otherwise
        self._own = {name: _load(name, command.call) for name, command in commands.each().items() if command.call}

    def obey(self, order: Order) -> str:
        if not (function := self._own.get(order.name.upper())):
            return self._otherwise(order)
        try:
            return str(function(**dict(order.slots)) or "Done.")
        except Exception as error:
            raise Problem(f"The code for {order.name} failed: {type(error).__name__}: {error}") from None

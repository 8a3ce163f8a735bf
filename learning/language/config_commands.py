"""The commands that the config defines, such as MOVE(object, place), and orders that fill their slots."""

import re
from dataclasses import dataclass
from itertools import product
from string import Formatter
from typing import Annotated, Self

from pydantic import Field, model_validator

from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem
from learning.language.numbers import numbers_in
from learning.language.resources import listing, words_of

Symbol = Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$")]
_IGNORED_WORDS = ("the", "a", "my", "your", "me", "please", "could", "can", "you")


@dataclass(frozen=True)
class Order:
    name: str
    slots: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({','.join(str(value) for _, value in self.slots)})"


class OutOfRange(Order):
    """A template's words, with a number that it does not allow. It is refused, and its `name` says why."""

    @classmethod
    def of(cls, numbers: list[str]) -> Self:
        return cls(f"{listing(numbers, 'or').capitalize()} is out of range for that command.")


class Command(Checked):
    slots: tuple[str, ...] = ()
    says: str
    situation: str | None = None
    call: Annotated[str, Field(pattern=r"^.+:\w+$")] | None = None


def plain(symbol: object) -> str:
    return str(symbol).lower().replace("_", " ")


class Commands(Checked):
    """A command that a user's file sets to null is taken away."""

    slots: dict[str, tuple[Symbol, ...]]
    known: dict[Symbol, Command | None]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, command in self.each().items():
            if unknown := set(command.slots) - self.slots.keys():
                raise ValueError(f"{name} has the slot {unknown.pop()!r}, which commands.slots does not list")
            texts = command.says + (command.situation or "")
            placeholders = {field for _, field, _, _ in Formatter().parse(texts)}
            if placeholders - {None, *command.slots}:
                raise ValueError(f"{name}: its texts may hold only its own slots in braces")
        return self

    def each(self) -> dict[str, Command]:
        return {name: command for name, command in self.known.items() if command}

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(value for values in self.slots.values() for value in values))

    def parse(self, text: str) -> Order:
        """From a form such as MOVE(BALL, BOX), in any case. Raises Problem."""
        name, *values = re.findall(r"\w+", text.upper()) or [""]
        if not (command := self.each().get(name)):
            raise Problem(f"{text!r} is no command; the config has {', '.join(self.each())}")
        if len(values) != len(command.slots):
            raise Problem(f"{text!r}: write it as {name}({', '.join(command.slots)})")
        for slot, value in zip(command.slots, values, strict=True):
            if value not in self.slots[slot]:
                raise Problem(f"{text!r}: {slot} cannot be {value}; choose from {', '.join(self.slots[slot])}")
        return Order(name, tuple(zip(command.slots, values, strict=True)))

    def worded(self, order: Order) -> str:
        if (command := self.each().get(order.name)) and {slot for slot, _ in order.slots} == set(command.slots):
            return command.says.format_map({slot: plain(value) for slot, value in order.slots})
        details = ", ".join(plain(value) for _, value in order.slots)
        return f"{plain(re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', order.name))}{f': {details}' if details else ''}"

    def situation(self, order: Order) -> str:
        """What would make a person give the order."""
        text = self.each()[order.name].situation
        return (
            text.format_map({slot: plain(value) for slot, value in order.slots})
            if text
            else f"You want me to {self.worded(order)}."
        )

    def said(self, text: str) -> Order | None:
        """The order whose configured wording matches the text, ignoring articles and courtesies.

        It needs no teaching.
        """

        def core(text: str) -> list[str]:
            return [w for w in words_of(text) if w not in _IGNORED_WORDS]

        words = core(text)
        joined = f" {' '.join(words)} "
        for name, command in self.each().items():
            choices = ([value for value in self.slots[slot] if f" {plain(value)} " in joined] for slot in command.slots)
            for values in product(*choices):
                order = Order(name, tuple(zip(command.slots, values, strict=True)))
                if core(wording := self.worded(order)) == words and numbers_in(wording) == numbers_in(text):
                    return order
        return None

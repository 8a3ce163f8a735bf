"""The learned models and their associations with meanings (the paper's section 4). A `Book` is immutable."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from learning.language.config_commands import Order
from learning.phrasebook.hmm import Model

M = TypeVar("M")
_RATE = 0.4  # Rescorla and Wagner's alpha times beta
_WEAKEST = 0.1  # the least strength of a link after a rewarded trial
_LEAST_SHARE = 0.3  # of a name's links, for it to stand for a symbol


@dataclass(frozen=True, eq=False)
class Links(Generic[M]):
    strengths: Mapping[M, float]

    def conditioned(self, meaning: M, expected: float) -> "Links[M]":
        """One Rescorla-Wagner trial. `expected` is how strongly all the models that were heard foretold the meaning."""
        return Links({**self.faded().strengths, meaning: max(_WEAKEST, self.of(meaning) + _RATE * (1 - expected))})

    def faded(self) -> "Links[M]":
        return Links({meaning: strength * (1 - _RATE) for meaning, strength in self.strengths.items()})

    def of(self, meaning: M) -> float:
        return self.strengths.get(meaning, 0.0)

    @property
    def best(self) -> M:
        return max(self.strengths, key=self.of)

    def shares(self) -> dict[M, float]:
        """How probable each meaning is. Squaring lets a faded link count for little, and weak ones leave doubt."""
        total = max(sum(strength**2 for strength in self.strengths.values()), (0.7 * _RATE) ** 2)
        return {meaning: strength**2 / total for meaning, strength in self.strengths.items()}


@dataclass(frozen=True, eq=False)
class Name:
    model: Model
    links: Links[str]


@dataclass(frozen=True, eq=False)
class Pattern:
    """`parts` are models of its own words, and the slots between them. Its orders hold the slots that it leaves unsaid."""

    parts: tuple[Model | str, ...]
    links: Links[Order]

    @property
    def slots(self) -> list[str]:
        return [part for part in self.parts if isinstance(part, str)]


@dataclass(frozen=True, eq=False)
class Book:
    names: tuple[Name, ...] = ()
    patterns: tuple[Pattern, ...] = ()

    def called(self, symbols: Iterable[str]) -> list[Name]:
        wanted = set(symbols)
        return [
            name
            for name in self.names
            if any(share > _LEAST_SHARE and symbol in wanted for symbol, share in name.links.shares().items())
        ]

    def strength(self, meaning: str) -> float:
        """How well a name or a command has been learned."""
        names = (name.links.of(meaning) for name in self.names)
        orders = (
            s for pattern in self.patterns for order, s in pattern.links.strengths.items() if order.name == meaning
        )
        return max([0.0, *names, *orders])

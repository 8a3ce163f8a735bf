"""Marks the part that each word, or fixed run of words, plays in a sentence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from learning.language.place_patterns import folded
from learning.language.resources import english, words_of

_ADJECTIVES = ("back", "next", "clean", "clear", "straight")  # which elsewhere are mere fillers


class Role(StrEnum):
    FILLER = auto()
    OPENER = auto()
    WISH = auto()
    MODAL = auto()
    NEGATION = auto()
    DEFERRAL = auto()
    QUESTION = auto()
    SUBJECT = auto()
    COPULA = auto()
    RELATIVE = auto()
    DETERMINER = auto()
    PRONOUN = auto()
    GENERIC = auto()
    LINK = auto()
    PREPOSITION = auto()
    PARTICLE = auto()
    HEAD = auto()  # a verb
    INFLECTED = auto()  # "lifting", "lifted"
    LOOK = auto()  # a noun or adjective with a learned meaning
    PLACE = auto()  # "on my left", "second"
    COMPLEMENT = auto()  # "for nails", "with a red lid"
    UNKNOWN = auto()


@dataclass(frozen=True)
class Token:
    """`value` is the same for all synonyms."""

    role: Role
    value: str
    text: str


def _stems(word: str) -> list[str]:
    stems = [word.removesuffix(ending) for ending in ("ing", "ed") if word.endswith(ending)]
    return [form for stem in stems for form in (stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y")]


def _plural(word: str) -> str:
    return f"{word}es" if word.endswith(("s", "x", "sh")) else f"{word}s"


def _role_before(tokens: list[Token]) -> Role | None:
    """In "put that down", no noun has to follow "that"."""
    return tokens[-1].role if tokens and tokens[-1].value not in ("this", "that") else None


class Tagger:
    def __init__(self, looks: Mapping[str, str], heads: Iterable[str]) -> None:
        """`looks` gives the learned word for each way to say one."""
        groups = english()
        self._looks = {tuple(words_of(text)): name for text, name in looks.items()}
        self._looks = {
            (*words[:-1], _plural(words[-1])): name for words, name in self._looks.items() if words
        } | self._looks
        self._entries = {
            tuple(text.split()): (Role(role), text) for role, texts in groups.roles.items() for text in texts
        }
        self._entries |= {tuple(words_of(head)): (Role.HEAD, head) for head in heads}
        for role, paths in ((Role.PREPOSITION, groups.prepositions), (Role.PARTICLE, groups.particles)):
            self._entries |= {tuple(text.split()): (role, path) for path, texts in paths.items() for text in texts}
        self._entries |= {words: (Role.LOOK, name) for words, name in self._looks.items() if words not in self._entries}
        self._describing = {words[0] for words in self._looks}
        self._longest = max(map(len, self._entries))

    def tag(self, text: str) -> list[Token]:
        words = folded(words_of(text), self._describing)
        tokens = list[Token]()
        start = 0
        while start < len(words):
            tokens.append(self._next(words[start : start + self._longest + 1], _role_before(tokens)))
            start += len(tokens[-1].text.split())
        return tokens

    def _next(self, words: list[str], before: Role | None) -> Token:
        """The longest entry that the words begin with."""
        if words[0].startswith("@"):
            return Token(Role.PREPOSITION if words[0].startswith("@@") else Role.PLACE, words[0].lstrip("@"), words[0])
        for length in range(min(len(words), self._longest), 0, -1):
            run = tuple(words[:length])
            following = tuple(words[length : length + 1])
            if run in self._looks and (before in (Role.DETERMINER, Role.LOOK) or run not in self._entries):
                return Token(Role.LOOK, self._looks[run], " ".join(run))
            if run not in self._entries:
                continue
            role, value = self._entries[run]
            # Skip a fixed phrase that would swallow a noun or an adjective: "can you" in "the can you see", or "a
            # little" in "a little cup".
            hides_noun = before is Role.DETERMINER and run[:1] in self._looks
            hides_adjective = run[-1:] in self._looks and (following in self._looks or following == ("one",))
            if role is Role.LOOK or not (hides_noun or hides_adjective):
                if before is Role.DETERMINER and (role in (Role.HEAD, Role.PARTICLE) or value in _ADJECTIVES):
                    role = Role.UNKNOWN  # "the back cup", "the round one"
                return Token(role, " ".join(run) if role is Role.UNKNOWN else value, " ".join(run))
        stem = next((s for s in _stems(words[0]) if self._entries.get((s,), (None,))[0] is Role.HEAD), None)
        if stem and before is not Role.DETERMINER:
            return Token(Role.INFLECTED, stem, words[0])
        return Token(Role.UNKNOWN, words[0], words[0])

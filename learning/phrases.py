"""Groups tagged words into the phrases that name things."""

from dataclasses import dataclass, replace
from itertools import takewhile

from learning.tagging import Role, Token

_DESCRIBING = (Role.LOOK, Role.GENERIC, Role.UNKNOWN)


@dataclass(frozen=True)
class Phrase:
    """`words` are in the order said, known or not. `unread` are words about it that could not be given a meaning."""

    words: tuple[str, ...] = ()
    pronoun: bool = False
    determined: bool = False
    unread: tuple[str, ...] = ()

    def qualified(self, preposition: Token, anchor: "Phrase") -> "Phrase":
        """The phrase with something such as "by the box" after it."""
        return replace(self, unread=(*self.unread, " ".join([preposition.text, *anchor.words])))


Chunk = Token | Phrase


def chunks(tokens: list[Token], nouns: frozenset[str] = frozenset()) -> list[Chunk]:
    """A known word after one of the `nouns` begins a new phrase, if another noun is still to come."""
    found: list[Chunk] = []
    for index, token in enumerate(tokens):
        last = found[-1] if found and isinstance(found[-1], Phrase) else None
        if token.role is Role.DETERMINER:
            found.append(Phrase(pronoun=token.value in ("this", "that"), determined=True))
        elif token.role is Role.PRONOUN:
            if last and ("holding" in token.value or "your" in token.value):  # "the cup in your hand"
                found[-1] = replace(last, pronoun=True)
            else:
                found.append(Phrase(pronoun=True, determined=True))
        elif token.role in _DESCRIBING:
            said = () if token.role is Role.GENERIC else (token.value,)
            ahead = takewhile(lambda later: later.role is Role.LOOK, tokens[index:])
            if last and nouns & set(last.words) and any(t.value in nouns and t.value not in last.words for t in ahead):
                found.append(Phrase(said))
            elif last:
                # "That" points back only when it stands alone: "that cup" may be any cup.
                keeps = last.pronoun and token.role is not Role.LOOK
                found[-1] = replace(last, words=last.words + said, pronoun=keeps)
            else:
                found.append(Phrase(said))
        elif not (token.role is Role.RELATIVE and last):
            found.append(token)
    return found

"""Groups tagged words into the phrases that name things."""

from dataclasses import dataclass, replace
from itertools import takewhile

from learning.language.tagger import Role, Token

_DESCRIBING = (Role.LOOK, Role.GENERIC, Role.UNKNOWN, Role.COMPLEMENT)


@dataclass(frozen=True)
class SpatialRelation:
    """Where a thing is: by itself, or relative to `anchors`. `view` is robot, person, or empty if it was not said."""

    kind: str
    view: str = ""
    anchors: tuple["Phrase", ...] = ()
    negated: bool = False

    @classmethod
    def of(cls, token: Token, *anchors: "Phrase") -> "SpatialRelation":
        kind, _, view = token.value.removeprefix("is ").removeprefix("not ").partition(":")
        return cls(kind, view, anchors, "not " in token.value)


@dataclass(frozen=True)
class Phrase:
    """`words` are in the order said, known or not. `unread` are words about it that could not be given a meaning.

    `spellings` pair each known word with the synonym that was said for it. `complement` follows the noun, as in "for
    nails". A `generic` phrase has "one" or "thing" for its noun.
    """

    words: tuple[str, ...] = ()
    pronoun: bool = False
    determined: bool = False
    unread: tuple[str, ...] = ()
    places: tuple[SpatialRelation, ...] = ()
    spellings: tuple[tuple[str, str], ...] = ()
    complement: str = ""
    generic: bool = False

    @property
    def text(self) -> str:
        """Without its determiner and its places."""
        noun = ["thing"] if self.generic and (self.words or self.complement) else []
        return " ".join([*map(self.as_said, self.words), *noun, self.complement]).strip()

    def as_said(self, word: str) -> str:
        return dict(self.spellings).get(word, word)

    def extended(self, token: Token) -> "Phrase":
        if token.role is Role.GENERIC:
            return replace(self, generic=True)
        if token.role is Role.COMPLEMENT:
            return replace(self, complement=token.text, pronoun=False)
        spelling = ((token.value, token.text),) if token.text != token.value else ()
        # "That" points back only when it stands alone: "that cup" may be any cup.
        pronoun = self.pronoun and token.role is not Role.LOOK
        words = (*self.words, token.value)
        return replace(self, words=words, spellings=self.spellings + spelling, pronoun=pronoun, generic=False)

    def placed(self, *places: SpatialRelation) -> "Phrase":
        return replace(self, places=(*self.places, *places), pronoun=False if places else self.pronoun)

    def qualified(self, preposition: Token, anchor: "Phrase", nested: bool = False) -> "Phrase":
        """The phrase with something such as "by the box" after it. With `nested`, that is said of its last anchor."""
        new = SpatialRelation.of(preposition, anchor)
        last = self.places[-1] if self.places else SpatialRelation("")
        if last.kind == new.kind == "between":
            new = replace(last, anchors=(*last.anchors, anchor))
        elif nested and last.anchors:
            new = replace(last, anchors=(*last.anchors[:-1], last.anchors[-1].qualified(preposition, anchor)))
        else:
            return self.placed(new)
        return replace(self, places=(*self.places[:-1], new))

    def everything(self) -> list["Phrase"]:
        return [self, *(inner for place in self.places for anchor in place.anchors for inner in anchor.everything())]


Chunk = Token | Phrase


def _attach(found: list[Chunk], place: SpatialRelation, early: list[SpatialRelation]) -> None:
    """A place is said of the phrase before it; after "and", or in a sentence of its own, of the first phrase."""
    phrases = [index for index, part in enumerate(found) if isinstance(part, Phrase)]
    if not phrases:
        early.append(place)
        return
    linked = isinstance(found[-1], Token) and found[-1].role is Role.LINK
    index = phrases[0 if linked or place.kind == "view" else -1]
    if isinstance(phrase := found[index], Phrase):
        found[index] = phrase.placed(place)


def chunks(tokens: list[Token], nouns: frozenset[str] = frozenset()) -> list[Chunk]:
    """Groups the tokens into phrases, and leaves the rest as they are.

    After one of the `nouns`, a known word starts a new phrase if another noun follows.
    """
    found = list[Chunk]()
    early = list[SpatialRelation]()
    for index, token in enumerate(tokens):
        last = found[-1] if found and isinstance(found[-1], Phrase) else None
        following = tokens[index + 1].role if tokens[index + 1 :] else None
        if token.role is Role.DETERMINER:
            found.append(Phrase(pronoun=token.value in ("this", "that"), determined=True))
        elif token.role is Role.PRONOUN:
            if last and ("holding" in token.value or "your" in token.value):  # "the cup in your hand"
                found[-1] = replace(last, pronoun=True)
            else:
                found.append(Phrase(pronoun=True, determined=True))
        elif token.role is Role.PLACE:
            if not last and following in (Role.LOOK, Role.GENERIC):
                found.append(Phrase())
            _attach(found, SpatialRelation.of(token), early)
        elif token.role in _DESCRIBING:
            ahead = takewhile(lambda later: later.role is Role.LOOK, tokens[index:])
            if last and nouns & set(last.words) and any(t.value in nouns and t.value not in last.words for t in ahead):
                found.append(Phrase().extended(token))
            elif last:
                found[-1] = last.extended(token)
            else:
                found.append(Phrase().extended(token))
        elif not (token.role is Role.RELATIVE and last):
            found.append(token)
    return _gathered(found, early)


def _gathered(found: list[Chunk], early: list[SpatialRelation]) -> list[Chunk]:
    """Merges a phrase that only restates the first into it, such as "the closest" in "the cup that is the closest"."""
    kept = list[Chunk]()
    first = None
    for part in found:
        adrift = kept and (isinstance(kept[-1], Phrase) or kept[-1].role is Role.LINK)
        if isinstance(part, Phrase) and first is None:
            first = len(kept)
            part = part.placed(*early)
        elif isinstance(part, Phrase) and adrift and first is not None and isinstance(head := kept[first], Phrase):
            restates = set(part.words) <= set(head.words[-1:]) if part.places else not part.words
            if restates:
                kept[first] = head.placed(*part.places)
                continue
        kept.append(part)
    return kept

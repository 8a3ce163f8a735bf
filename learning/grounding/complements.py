"""Finds the complements and compounds in a noun phrase, as in "the tool for nails" or "the red and white can"."""

from collections.abc import Mapping
from dataclasses import replace

from learning.grounding.appearance_words import Kind
from learning.language.tagger import Role, Token
from learning.language.wordnet import WordNet

_NOMINAL = (Role.LOOK, Role.GENERIC, Role.UNKNOWN)
_ENDS_A_COMPLEMENT = (Role.FILLER, Role.LINK, Role.PLACE, Role.PARTICLE, Role.NEGATION, Role.DEFERRAL)
_SPATIAL = ("near", "touching", "between", "nearest", "furthest")


def _inside_phrase(before: list[Token]) -> bool:
    """Whether the tokens end in a determiner and some words for a thing."""
    others = [token.role for token in before if token.role not in (*_NOMINAL, Role.PLACE)]
    if not before or before[-1].role not in _NOMINAL:
        return False
    return others[-1:] == [Role.DETERMINER] or before[-1].text == "something"


def _opens_complement(last: Token, rest: list[Token], kinds: Mapping[str, Kind], wordnet: WordNet) -> bool:
    if len(rest) < 2 or rest[1].role in (Role.PRONOUN, Role.PLACE):
        return False
    first, second = rest[:2]
    verbal = second.role in (Role.HEAD, Role.UNKNOWN, Role.SUBJECT, Role.QUESTION, Role.INFLECTED)
    match first.text:
        case "for":
            return True
        case "of":  # but not "one of the cups"
            return second.role is not Role.DETERMINER and last.text != "one"
        case "with":  # but "tap the cup with the box" names two things
            nouns = any(kinds.get(token.value) is Kind.NOUN for token in rest[2:4])
            return second.text != "the" or not nouns
        case "to":  # but "get the cup to jump" is a request
            stranded = rest[-1].text in ("with", "from", "in", "on")
            return verbal and bool(wordnet.senses(second.text, "verb")) and (last.role is Role.GENERIC or stranded)
        case "that" | "which" | "you" | "used":
            return verbal
    return first.role is Role.RELATIVE and second.text in ("for", "used")


def _complement_length(rest: list[Token]) -> int:
    """How many tokens the complement has.

    It ends where the destination begins, and is 0 if the words say where the thing is.
    """
    for index, token in enumerate(rest[1:], 1):
        following = rest[index + 1].role if rest[index + 1 :] else None
        stranded = token.text == "with" and following in (None, Role.PREPOSITION, *_ENDS_A_COMPLEMENT)
        if token.role is Role.PREPOSITION and token.value in _SPATIAL and following is not Role.DETERMINER:
            return 0
        if token.role is Role.PREPOSITION and following is Role.DETERMINER:
            return index
        if (
            token.role in _ENDS_A_COMPLEMENT
            and not stranded
            and not (token.role is Role.LINK and following is Role.LOOK)
        ):
            return 0 if token.role is Role.PLACE else index
    return len(rest)


def _joins_colours(before: list[Token], rest: list[Token], kinds: Mapping[str, Kind]) -> bool:
    """Whether "and" joins two colours of one thing. It does not in "between the red and blue cups"."""
    if len(rest) < 3 or rest[0].role is not Role.LINK or any(token.value == "between" for token in before):
        return False
    plural = rest[2].role is Role.LOOK and rest[2].text.endswith("s") and rest[2].text != rest[2].value
    return not plural and all(kinds.get(token.value) is Kind.COLOUR for token in (before[-1], rest[1]))


def _ends_compound(last: Token, rest: list[Token], wordnet: WordNet) -> bool:
    """Whether the next word ends a compound noun, as "stick" does in "the glue stick", and so is not a verb."""
    if rest[0].role not in (Role.HEAD, Role.FILLER) or " " in rest[0].text:
        return False
    listed = bool(wordnet.senses(f"{last.text} {rest[0].text}", "noun"))
    final = len(rest) == 1 and rest[0].role is Role.HEAD and last.role is Role.UNKNOWN
    return listed or (final and wordnet.names_a_thing(rest[0].text))


def gathered(tokens: list[Token], kinds: Mapping[str, Kind], wordnet: WordNet) -> list[Token]:
    kept: list[Token] = []
    rest = tokens
    while rest:
        length = 1
        if not _inside_phrase(kept):
            kept.append(rest[0])
        elif _opens_complement(kept[-1], rest, kinds, wordnet) and _complement_length(rest) > 1:
            length = _complement_length(rest)
            text = " ".join(token.text for token in rest[:length])
            kept.append(Token(Role.COMPLEMENT, text, text))
        elif _ends_compound(kept[-1], rest, wordnet):
            kept.append(replace(rest[0], role=Role.UNKNOWN, value=rest[0].text))
        elif not _joins_colours(kept, rest, kinds):
            kept.append(rest[0])
        rest = rest[length:]
    return kept

"""Finds the request in one or more sentences, and turns away whatever is not a request."""

from collections.abc import Sequence
from dataclasses import replace

from learning.language.tagger import Role, Token

VERBS = (Role.HEAD, Role.INFLECTED)
_COURTESIES = (Role.FILLER, Role.OPENER, Role.WISH)
_NEGATABLE = (Role.DETERMINER, Role.LOOK, Role.PREPOSITION, Role.PLACE)
_AND = Token(Role.LINK, "and", "and")
_FIND = Token(Role.HEAD, "find", "find")
_RATHER = Token(Role.PREPOSITION, "rather", "")
NOT_ONE = Token(Role.PREPOSITION, "is not one", "")
_NOTHING_TO_MOVE = "I will move nothing. If you wanted something else, I did not understand it."


class NoCommand(Exception):
    """The words ask for no motion. `garbled` means that they may have been a command, misheard."""

    def __init__(self, reason: str, garbled: bool = False) -> None:
        super().__init__(reason)
        self.garbled = garbled


def _bare(tokens: Sequence[Token]) -> list[Token]:
    kept = [token for token in tokens if token.role not in _COURTESIES]
    while kept and (kept[0].role is Role.LINK or kept[0].text == "do"):
        kept = kept[1:]
    return kept


def _is_imperative(sentence: list[Token]) -> bool:
    opening = [token for token in _bare(sentence) if token.role is not Role.PLACE][:1]
    return bool(opening) and opening[0].role is Role.HEAD


def joined(sentences: list[list[Token]]) -> list[Token]:
    """Several sentences as one. Those around the request describe its thing: "There is a red cup. Lift it."."""
    first = next((index for index, sentence in enumerate(sentences) if _is_imperative(sentence)), None)
    before = [token for sentence in sentences[:first] for token in sentence]
    if first is None or any(token.role in (Role.NEGATION, Role.DEFERRAL, Role.QUESTION) for token in before):
        return [token for sentence in sentences for token in sentence]
    request = list(sentences[first])
    scene = [t for t in _bare(before) if t.role not in (Role.SUBJECT, Role.COPULA)]
    if not any(token.role is Role.COPULA for token in before):
        request = [*before, *request]
    elif {t.value for t in request if t.role is Role.LOOK} <= {t.value for t in scene}:
        request = [_FIND, *scene, *request]
    else:
        request += [token for token in scene if token.role is Role.UNKNOWN]
    for sentence in sentences[first + 1 :]:
        verb = next((index for index, token in enumerate(sentence[:5]) if token.role is Role.COPULA), None)
        request += sentence if verb is None else [_AND, *sentence[verb:]]
    return request


def _described(tokens: list[Token], start: int) -> list[Token]:
    """Reads "is" and "not" after the verb as parts of a description.

    A preposition after "is" gives a location, never a destination.
    """
    kept = tokens[:start]
    stative = False
    negated = False
    for token, following in zip(tokens[start:], [*tokens[start + 1 :], None], strict=False):
        if token.role is Role.NEGATION:
            if token.value not in ("not", "no", "except") or not following or following.role not in _NEGATABLE:
                raise NoCommand(_NOTHING_TO_MOVE)
            negated = following.role in (Role.PREPOSITION, Role.PLACE) and token.value != "no"
            kept += [] if negated else [_RATHER if token.value == "no" else NOT_ONE]
        elif token.role in (Role.COPULA, Role.RELATIVE, Role.INFLECTED):
            stative = True
        else:
            if token.role in (Role.PREPOSITION, Role.PLACE) and (stative or negated):
                token = replace(token, value=f"is {'not ' * negated}{token.value}")
            elif token.role in (Role.SUBJECT, Role.QUESTION) and token.value not in ("there", "here"):
                token = replace(token, role=Role.UNKNOWN)
            kept.append(token)
            stative = stative and token.role in (Role.PLACE, Role.LINK)
            negated = False
    return kept


def screen(tokens: list[Token]) -> list[Token]:
    """The request without its courtesies. Raises NoCommand."""
    roles = {token.role for token in tokens}
    kept = _bare(tokens)
    head = next((index for index, token in enumerate(kept) if token.role is Role.HEAD), None)
    # Up to the first word after the verb, any of these makes it something other than a request.
    opening = kept if head is None else kept[: head + 2]
    if head is None and any(token.role is Role.RELATIVE for token in kept):
        opening = kept[: [token.role for token in kept].index(Role.RELATIVE)]
    if any(token.role is Role.NEGATION for token in opening):
        raise NoCommand(_NOTHING_TO_MOVE)
    if not kept:
        raise NoCommand("I heard no command in that.", garbled=True)
    if kept[0].role in (Role.QUESTION, Role.COPULA):
        raise NoCommand("I cannot answer that question.")
    if Role.DEFERRAL in roles:
        raise NoCommand("I can only do things now. Ask me when it is time.")
    wanted = roles & {Role.OPENER, Role.WISH, Role.MODAL}
    stating = {Role.SUBJECT, Role.QUESTION} | ({Role.COPULA} if Role.WISH not in roles else set())
    if kept[0].role is Role.SUBJECT or any(t.role in stating and t.value not in ("there", "here") for t in opening):
        raise NoCommand("That sounds like a remark, so I will not move.")
    if not wanted and any(token.role is Role.INFLECTED for token in opening):
        raise NoCommand("That sounds like a remark, so I will not move.", garbled=True)
    kept = _described(kept, len(opening))
    if not any(token.role in VERBS for token in kept):
        if kept and kept[0].role is Role.UNKNOWN:
            kept[0] = replace(kept[0], role=Role.HEAD)
        elif wanted or any(token.value == "please" for token in tokens):
            kept.insert(0, Token(Role.HEAD, "be", ""))
    return [token for token in kept if token.role not in (Role.MODAL, Role.COPULA, Role.SUBJECT, Role.RELATIVE)]

"""Short replies, and whether an utterance calls the robot."""

import re
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum, auto
from functools import cache

import numpy as np

from learning.english import english, words_of
from learning.tagging import Role, Tagger
from perception.hearing import Utterance
from perception.recogniser import Hypothesis

_COURTESY = re.compile(
    r"^(?:(?:please|now|ok|okay|look|no|and|so|hey|could you|can you) )*|(?: (?:please|now|thanks|too|also))*$"
)
_OBJECTS = re.compile(
    r"(that|this|it) (was|is) (the )?(wrong( one)?|a mistake|not (right|what i (meant|said|wanted)))|wrong( one)?"
)
_PRAISES = re.compile(r"(very )?good( job| robot)?|well done|that was (right|good)")
_CALLED = 0.3  # the share of the hypotheses that must hold the wake word
_SURE_YES, _ANY_NO = 0.5, 0.05
_GREETING = r"(?:(?:hey|hi|hello|ok|okay|oh|so|now|and|please|excuse me|um|uh|well|yes|no)\W+)*"
_CANNOT_FOLLOW_A_CALL = (Role.COPULA, Role.MODAL, Role.UNKNOWN, Role.INFLECTED, Role.LOOK, Role.LINK, Role.RELATIVE)


class Reply(StrEnum):
    YES = auto()
    NO = auto()
    CANCEL = auto()
    STOP = auto()
    RESET = auto()


@cache
def _entries() -> dict[tuple[str, ...], str]:
    return {tuple(text.split()): kind for kind, texts in english().replies.items() for text in texts}


def split_reply(text: str) -> tuple[Reply | None, str]:
    """The reply that the text begins with, and the words after it. One that contradicts itself is no yes."""
    words, kinds = words_of(text), set()
    while length := next((n for n in range(min(len(words), 5), 0, -1) if tuple(words[:n]) in _entries()), 0):
        kinds.add(_entries()[tuple(words[:length])])
        words = words[length:]
    return next((reply for reply in (Reply.STOP, Reply.CANCEL, Reply.NO, *Reply) if reply in kinds), None), " ".join(
        words
    )


def shares(utterance: Utterance) -> list[tuple[Hypothesis, float]]:
    weights = np.exp([hypothesis.score for hypothesis in utterance.hypotheses])
    return list(zip(utterance.hypotheses, (weights / weights.sum()).tolist(), strict=True))


def says_stop(utterance: Utterance) -> bool:
    """A needless stop is cheap, so the word counts anywhere in any likely hypothesis."""
    stops = set(english().replies["stop"])
    return any(share > 0.05 and stops & set(words_of(hypothesis.text)) for hypothesis, share in shares(utterance))


def uncalled(text: str, wake_word: str, tagger: Tagger) -> str | None:
    """The text without the wake word, if that is used to call the robot: not in "the robot broke" or "robot arms"."""
    name = re.escape(wake_word)
    if start := re.match(
        rf"\W*({_GREETING})(?:{name}(?![\w'\N{{RIGHT SINGLE QUOTATION MARK}}-])(\W*))+", text, re.IGNORECASE
    ):
        rest = text[start.end() :]
        first = tagger.tag(rest)[:1]
        if (
            start[1]
            or start[2].strip()
            or not first
            or first[0].role not in _CANNOT_FOLLOW_A_CALL
            or split_reply(rest)[0]
        ):
            return (
                f"{start[1]}{rest}"
                if split_reply(start[1])[0] is Reply.NO or (start[1].lower().startswith("yes"))
                else rest
            )
    end = re.search(rf",\s*{name}\W*(?:please\W*)?$", text, re.IGNORECASE)
    return text[: end.start()] if end else None


def _run_together(text: str, wake_word: str, tagger: Tagger) -> str | None:
    """With no pause, "Robot, turn the cup" is also heard as "Robots turn the cup" or as "Robot turned the cup"."""
    if not (found := re.match(rf"\W*{re.escape(wake_word)}(?:'?s)? ((\w+)(.*))", text, re.IGNORECASE)):
        return None
    tokens = tagger.tag(found[1])
    roles = [token.role for token in tokens]
    if Role.DETERMINER not in roles or Role.UNKNOWN in roles or roles[0] not in (Role.HEAD, Role.INFLECTED):
        return None
    return tokens[0].value + found[3] if roles[0] is Role.INFLECTED else found[1]


def _stripped(utterance: Utterance, strip: Callable[[str], str | None]) -> Utterance:
    stripped, share = [], 0.0
    for hypothesis, weight in shares(utterance):
        rest = strip(hypothesis.text)
        share += weight * (rest is not None)
        stripped.append(hypothesis if rest is None else replace(hypothesis, text=rest))
    return replace(utterance, hypotheses=tuple(stripped), called=utterance.called or share >= _CALLED)


def without_call(utterance: Utterance, tagger: Tagger, wake_word: str) -> Utterance:
    plainly = _stripped(utterance, lambda text: uncalled(text, wake_word, tagger))
    if plainly.called or not utterance.spoken:
        return plainly
    loosely = _stripped(
        utterance, lambda text: uncalled(text, wake_word, tagger) or _run_together(text, wake_word, tagger)
    )
    return replace(loosely, doubtful=True) if loosely.called else plainly


def verdict(answer: Utterance) -> Reply | None:
    """A yes must be the whole answer, and have no likely "no" beside it."""
    replies = [(*split_reply(hypothesis.text), share) for hypothesis, share in shares(answer)]
    yes = sum(share for reply, rest, share in replies if reply is Reply.YES and not rest)
    no = sum(share for reply, _, share in replies if reply in (Reply.NO, Reply.CANCEL))
    if yes >= _SURE_YES and no < _ANY_NO:
        return Reply.YES
    return None if replies[0][0] is Reply.YES else replies[0][0]


def plainly(text: str) -> str:
    return _COURTESY.sub("", " ".join(words_of(text)))


def is_objection(text: str) -> bool:
    return bool(_OBJECTS.fullmatch(plainly(text)))


def is_praise(text: str) -> bool:
    return bool(_PRAISES.fullmatch(plainly(text)))

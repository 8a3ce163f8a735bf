"""Recognises short replies: yes, no, cancel, stop, reset, objections and praise."""

import re
from enum import StrEnum, auto
from functools import cache

import numpy as np

from learning.language.resources import english, words_of
from perception.speech.recogniser import Hypothesis
from perception.speech.utterance import Utterance

_COURTESY = re.compile(
    r"^(?:(?:please|now|ok|okay|look|no|and|so|hey|could you|can you) )*|(?: (?:please|now|thanks|too|also))*$"
)
_OBJECTS = re.compile(
    r"(that|this|it) (was|is) (the )?(wrong( one)?|a mistake|not (right|what i (meant|said|wanted)))|wrong( one)?"
)
_PRAISES = re.compile(r"(very )?good( job| robot)?|well done|that was (right|good)")
_SURE_YES = 0.5  # the share of the hypotheses that a yes needs
_ANY_NO = 0.05  # a no with this share blocks a yes
_ANY_STOP = 0.05  # a hypothesis with this share can stop the robot
_LONGEST_REPLY = 5  # words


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
    words = words_of(text)
    kinds = set()
    while length := next(
        (n for n in range(min(len(words), _LONGEST_REPLY), 0, -1) if tuple(words[:n]) in _entries()), 0
    ):
        kinds.add(_entries()[tuple(words[:length])])
        words = words[length:]
    if Reply.YES in kinds and words[:1] == ["not"] and not split_reply(" ".join(words[1:]))[1]:
        kinds.add(Reply.NO)  # "of course not"
        words = []
    by_priority = (Reply.STOP, Reply.CANCEL, Reply.NO, *Reply)
    found = next((reply for reply in by_priority if reply in kinds), None)
    return found, " ".join(words)


def shares(utterance: Utterance) -> list[tuple[Hypothesis, float]]:
    """Each hypothesis with its probability. They add up to 1."""
    weights = np.exp([hypothesis.score for hypothesis in utterance.hypotheses])
    return list(zip(utterance.hypotheses, (weights / weights.sum()).tolist(), strict=True))


def says_stop(utterance: Utterance) -> bool:
    """A needless stop is cheap, so the word counts anywhere in any likely hypothesis."""
    stops = set(english().replies["stop"])
    return any(share > _ANY_STOP and stops & set(words_of(hypothesis.text)) for hypothesis, share in shares(utterance))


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

"""Whether an utterance calls the robot by its wake word."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from learning.language.short_replies import Reply, shares, split_reply
from learning.language.tagger import Role, Tagger
from perception.speech.utterance import Utterance

_CALLED = 0.3  # the share of the hypotheses that must hold the wake word
_SURELY_CALLED = 0.6
_CLEARLY_SAID = 0.3  # its probability by the sound alone. Real calls get over 0.4, and like names under 0.05
_GREETING = "hey|hi|hello|ok|okay|excuse me"
_OPENING = rf"(?:(?:{_GREETING}|oh|so|now|and|please|um|uh|well|yes|no)\W+)*"
_CANNOT_FOLLOW_A_CALL = (Role.COPULA, Role.MODAL, Role.UNKNOWN, Role.INFLECTED, Role.LOOK, Role.LINK, Role.RELATIVE)
_ACCENT = r"[\u0300-\u036f]"


def _decomposed(text: str) -> str:
    """With each accent as a character of its own."""
    return unicodedata.normalize("NFD", text)


@cache
def _pattern(wake_word: str) -> str:
    """It matches decomposed text, whatever the accents, and whatever stands between the words: "Hey, Jarvis"."""
    words = re.findall(r"[^\W_]+", re.sub(_ACCENT, "", _decomposed(wake_word))) or [wake_word]
    return r"\W*".join("".join(f"{re.escape(letter)}{_ACCENT}*" for letter in word) for word in words)


def holds_wake_word(text: str, wake_word: str) -> bool:
    return bool(re.search(rf"\b{_pattern(wake_word)}(?!\w)", _decomposed(text), re.IGNORECASE))


def uncalled(text: str, wake_word: str, tagger: Tagger) -> str | None:
    """The text without the wake word, if that is used to call the robot: not in "the robot broke" or "robot arms"."""
    name = _pattern(wake_word)
    text = _decomposed(text)
    call = rf"\W*(?P<opening>{_OPENING})(?:{name}(?![\w'\N{{RIGHT SINGLE QUOTATION MARK}}-])(?P<pause>\W*))+"
    if start := re.match(call, text, re.IGNORECASE):
        opening = start["opening"]
        rest = unicodedata.normalize("NFC", text[start.end() :])
        first = tagger.tag(rest)[:1]
        greeted = re.search(rf"\b(?:{_GREETING})\W+$", opening, re.IGNORECASE)
        addresses = not first or first[0].role not in _CANNOT_FOLLOW_A_CALL or split_reply(rest)[0]
        if greeted or start["pause"].strip() or addresses:
            answers = split_reply(opening)[0] is Reply.NO or opening.lower().startswith("yes")
            return f"{opening}{rest}" if answers else rest
    end = re.search(rf",\s*{name}\W*(?:please\W*)?$", text, re.IGNORECASE)
    return unicodedata.normalize("NFC", text[: end.start()]) if end else None


def _run_together(text: str, wake_word: str, tagger: Tagger) -> str | None:
    """With no pause, "Robot, turn the cup" is also heard as "Robots turn the cup" or as "Robot turned the cup"."""
    if not (found := re.match(rf"\W*{_pattern(wake_word)}(?:'?s)? ((\w+)(.*))", _decomposed(text), re.IGNORECASE)):
        return None
    tokens = tagger.tag(found[1])
    roles = [token.role for token in tokens]
    if Role.DETERMINER not in roles or Role.UNKNOWN in roles or roles[0] not in (Role.HEAD, Role.INFLECTED):
        return None
    return tokens[0].value + found[3] if roles[0] is Role.INFLECTED else found[1]


def _stripped(utterance: Utterance, strip: Callable[[str], str | None]) -> Utterance:
    stripped = []
    share = 0.0
    for hypothesis, weight in shares(utterance):
        rest = strip(hypothesis.text)
        share += weight * (rest is not None)
        stripped.append(hypothesis if rest is None else replace(hypothesis, text=rest))
    doubtful = utterance.doubtful or (not utterance.called and _CALLED <= share < _SURELY_CALLED)
    called = utterance.called or share >= _CALLED
    return replace(utterance, hypotheses=tuple(stripped), called=called, doubtful=doubtful)


def without_call(utterance: Utterance, tagger: Tagger, wake_word: str) -> Utterance:
    plainly = _stripped(utterance, lambda text: uncalled(text, wake_word, tagger))
    if plainly.called or not utterance.spoken:
        return plainly
    loosely = _stripped(
        utterance, lambda text: uncalled(text, wake_word, tagger) or _run_together(text, wake_word, tagger)
    )
    return replace(loosely, doubtful=True) if loosely.called else plainly


def checked_call(utterance: Utterance, wake_word: str) -> Utterance:
    """Slow.

    Marks the call as doubtful if the wake word is unlikely without the hint. The hint primes the recogniser, which then
    hears "robot" in "Robert".
    """
    if not utterance.encoding or utterance.addressed:
        return utterance
    for hypothesis in utterance.hypotheses:
        if found := re.search(rf"\b{_pattern(wake_word)}(?!\w)", hypothesis.text, re.IGNORECASE):
            chance = utterance.encoding.chance_of(wake_word, after=hypothesis.text[: found.start()])
            return replace(utterance, doubtful=True) if chance is not None and chance < _CLEARLY_SAID else utterance
    return utterance

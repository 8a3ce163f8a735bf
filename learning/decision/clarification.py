"""Applies the answer to a clarifying question to the command that is being negotiated."""

import re
from dataclasses import replace

from learning.decision.deeds import Slot
from learning.decision.policy import SLOTS, Negotiation
from learning.grounding.appearance_words import Kind
from learning.grounding.parses import Parse, is_command, parse
from learning.grounding.vocabulary import Language
from learning.language.noun_phrases import Phrase, SpatialRelation, chunks
from learning.language.parser import Reading
from learning.language.request_filter import NOT_ONE
from learning.language.short_replies import Reply, split_reply, verdict
from learning.language.tagger import Role, Token
from perception.speech.utterance import Utterance

_EARLIER_PHRASE_PENALTY = 3.0  # in log probability, for correcting the object when the landmark was named last
_RETRACTION = re.compile(r"(?<=\w)\W+(?:(?:no|wait|sorry|actually|i meant?)\W+)+(?=\w)", re.IGNORECASE)


def description(text: str, language: Language) -> Phrase | None:
    """The phrase in an answer such as "on the green one, please", "not the red one" or "the blue one, no, the green"."""
    *retracted, last = (_phrase(attempt, language) for attempt in _RETRACTION.split(text))
    return last if all(phrase and _known(phrase, language) for phrase in retracted) else None


def _known(phrase: Phrase, language: Language) -> bool:
    """Whether every word is known exactly. Near matches do not count, since almost any word is near a known one."""
    return all(word in language.kinds for word in phrase.words)


def _describes(phrase: Phrase, language: Language) -> bool:
    known = any(language.meanings(word, True) for word in phrase.words)
    return bool(phrase.places) or known or (phrase.determined and language.is_new_noun(phrase))


def _phrase(text: str, language: Language) -> Phrase | None:
    tokens = [t for t in language.tag(text) if t.role not in (Role.FILLER, Role.PREPOSITION, Role.WISH, Role.COPULA)]
    parts = chunks([Token(Role.GENERIC, "one", "one"), *tokens] if tokens and tokens[0].role is Role.PLACE else tokens)
    named = set[Phrase]()
    excluded = list[Phrase]()
    rest = iter(parts)
    for part in rest:
        negated = isinstance(part, Token) and part.value == "not"
        said = next(rest, None) if negated else part
        if not (isinstance(said, Phrase) and _describes(said, language)):
            return None
        (excluded.append if negated else named.add)(said)
    if len(named) > 1 or not parts or not all(_known(phrase, language) for phrase in excluded):
        return None
    return next(iter(named), Phrase()).placed(*(SpatialRelation.of(NOT_ONE, anchor) for anchor in excluded))


def _narrowed(old: Parse, role: Slot, phrase: Phrase, language: Language) -> Reading | None:
    """The answer's words replace earlier ones of their kind, and any that were not understood."""
    if not isinstance(old.reading, Reading):
        return None
    before = (old.reading.thing if role == "object" else old.reading.landmark) or Phrase()
    kinds = {language.kinds.get(word) for word in phrase.words} | {None}
    kept = [word for word in before.words if language.kinds.get(word) not in kinds]
    renamed = Kind.NOUN in kinds or language.is_new_noun(phrase)
    if language.is_new_noun(phrase):
        kept = [word for word in kept if language.kinds[word] is not Kind.NOUN]
    elif language.is_new_noun(before) and not renamed:  # "the mustard", and then "the left one"
        kept = [word for word in before.words if language.kinds.get(word) not in kinds - {None}]
    joined = replace(
        phrase,
        words=(*kept, *phrase.words) if renamed else (*phrase.words, *kept),
        spellings=before.spellings + phrase.spellings,
        complement=phrase.complement or (before.complement if language.is_new_noun(before) and not renamed else ""),
        generic=not renamed and (before.generic or not kept),
    )
    joined = joined if joined.places else replace(joined, places=before.places)
    # An answer that does not say whose left takes the viewpoint of the question, which is the person's.
    reading = replace(old.reading, view="person") if phrase.places else old.reading
    return replace(reading, thing=joined) if role == "object" else replace(reading, landmark=joined)


def _drops_unknown_words(old: Parse, new: Reading, language: Language) -> bool:
    """Whether the answer has replaced words that were not understood. They may have said how to move the thing."""

    def strange(reading: Reading) -> set[str]:
        said = (word for each in reading.phrases for word in (*each.words, *each.unread, *each.complement.split()))
        return {word for word in said if word not in language.kinds and not language.wordnet.names_a_thing(word)}

    return isinstance(old.reading, Reading) and bool(strange(old.reading) - strange(new))


def described(parses: list[Parse], answer: Utterance, roles: tuple[Slot, ...], language: Language) -> list[Parse]:
    phrases = [(description(split_reply(h.text)[1], language), h.score) for h in answer.hypotheses]

    def oddness(old: Parse, role: Slot, phrase: Phrase) -> float:
        """The penalty for this role.

        A new noun usually replaces the one named last, as in "on the box; no, the bowl".
        """
        thing, landmark = (
            (old.reading.thing, old.reading.landmark) if isinstance(old.reading, Reading) else (None, None)
        )
        nouns = {word for word in phrase.words if language.kinds.get(word, Kind.NOUN) is Kind.NOUN} - set(
            thing.words if thing else ()
        )
        return _EARLIER_PHRASE_PENALTY * bool(len(roles) > 1 and role == "object" and landmark and nouns)

    narrowed = [
        replace(
            old,
            reading=reading,
            score=old.score + score - oddness(old, role, phrase),
            spoken=old.spoken or answer.spoken,
            doubtful=old.doubtful or _drops_unknown_words(old, reading, language),
        )
        for phrase, score in phrases
        for old in parses
        for role in roles
        if phrase and (reading := _narrowed(old, role, phrase, language))
    ]
    # Keep the parses that are no command, since the answer does not rule them out.
    return narrowed + [old for old in parses if narrowed and not isinstance(old.reading, Reading)]


def absorb(talk: Negotiation, answer: Utterance | None, language: Language) -> None:
    """Take in the answer to the last question. One that makes no sense changes nothing, so the question comes again."""
    question = talk.questions[-1]
    reply = verdict(answer) if answer else None
    if not answer or reply is Reply.CANCEL or (reply is Reply.NO and question.kind == "repeat"):
        talk.dropped = True
    elif reply is Reply.YES and question.kind == "confirm":
        talk.agreed = question.guess
    elif question.guess and (
        narrowed := described(talk.parses, answer, (question.role,) if question.role else SLOTS, language)
    ):
        talk.parses = narrowed
        talk.careful |= answer.doubtful
    elif (fresh := parse(unprefaced(answer), language)) and (question.kind == "repeat" or is_command(fresh)):
        talk.parses = fresh
        talk.declined = set()
        talk.first = []
        talk.careful |= answer.doubtful
        return
    if reply is Reply.NO and question.kind == "confirm" and question.guess:
        talk.declined.add(question.guess)


def unprefaced(answer: Utterance) -> Utterance:
    """The answer without a leading yes or no.

    Punctuation must follow it: "no, lift the cup" loses its "no", but "no need to" does not.
    """
    opening = re.compile(r"^\W*(no|yes|nope|yeah)[,.!]", re.IGNORECASE)
    return replace(answer, hypotheses=tuple(replace(h, text=opening.sub("", h.text)) for h in answer.hypotheses))


def could_answer(utterance: Utterance, most_words: int, language: Language) -> bool:
    """Whether speech with no wake word may be meant for an open question, rather than be other people's talk."""
    reply, rest = split_reply(utterance.text)
    short = len(rest.split()) <= most_words - bool(reply)
    return short or bool(description(rest, language)) or is_command(parse(unprefaced(utterance), language))

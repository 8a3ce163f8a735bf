"""Fixed ways to ask the robot to learn, to listen, or to take something back."""

import re
from dataclasses import replace
from functools import partial

from learning.decision.clarification import description
from learning.decision.deeds import Dialogue, Refusal
from learning.dialogues.concepts import from_keywords, label
from learning.dialogues.meaning import Meaning
from learning.dialogues.own_phrases import feedback, lesson
from learning.dialogues.table_questions import inventory, whereabouts
from learning.dialogues.teach_by_showing import NameGiven, show_word
from learning.dialogues.unlearning import forget_word, take_back
from learning.grounding.vocabulary import Language
from learning.language.short_replies import Reply, is_objection, is_praise, plainly, split_reply
from perception.speech.utterance import Utterance

OBJECTION = "that was wrong"
_THIS = r"(?:this|that|it)(?: one| thing| object)?|here"
_WORD = re.compile(
    rf"(?P<subject>{_THIS}|the .+?) is (?:also )?(?P<article>called (?:an? |the )?|named |an? |the |my )?(?P<word>.+)"
)
_CALL = re.compile(rf"(?:i |we )?call (?P<subject>{_THIS})(?P<article> an? | )(?P<word>.+)")


_CONCEPT = re.compile(
    r"learn (?:a |the )?(?:new )?(?:concept|topic)(?: (?:called |named )?(.+?))??"
    r"(?: (?:with|from) (?:the )?(?:key ?)?words (.+))?"
)
_OWN_WORDS = re.compile(r"learn my (?:own )?(?:words|phrases|(?:word for )?(yes|no|stop|wake)(?: word)?)")
_INVENTORY = re.compile(r"(tell me )?what (do you see|can you see|you see|is there|is on the table)( on the table)?")
_WHERE = re.compile(r"(?:where (?:is|are)|do you see|can you see) (.+)")
_ABOUT = re.compile(r"(?:that|this|it) was about (.+)|we were talking about (.+)")
_FORGET_WORD = re.compile(r"(?:forget|unlearn) the (?:word|name|verb) (.+)")
_LISTEN = r"(?:listen|record|overhear|eavesdrop)(?:p?ing)?"
_THE_TALK = r"(?:all )?(?:that|this|everything|what (?:we|i) (?:have )?(?:just )?said)(?: conversation| talk)?"
# Hushing and erasing allow further words, since doing either needlessly gives nothing away.
_PRIVACY_WISHES = {
    "start": re.compile(rf"(?:start|you (?:may|can)) {_LISTEN}(?: in| again| to us)?"),
    "hush": re.compile(rf"(?:\w+ ){{0,3}}(?:stop|quit|not|no more|never) {_LISTEN}\b.*"),
    "erase": re.compile(rf"(?:forget|delete|erase)(?: about)? {_THE_TALK}(?: (?!and\b|then\b)\w+)*"),
}


def _naming(text: str, language: Language) -> NameGiven | None:
    if not (match := _WORD.fullmatch(plainly(text)) or _CALL.fullmatch(plainly(text))) or text.rstrip().endswith("?"):
        return None
    word, described = match["word"], match["subject"].startswith("the ")
    subject = description(match["subject"], language) if described else None
    if not language.could_be_a_name(word) or (described and (not subject or word in language.names)):
        return None
    return NameGiven(word, bool(match["article"]), subject, match["article"] in ("called ", "named ", " "))


def privacy_wish(text: str) -> str | None:
    return next((name for name, pattern in _PRIVACY_WISHES.items() if pattern.fullmatch(plainly(text))), None)


def _no_question(*_: object) -> Dialogue:
    yield Refusal("I have no question open.")


def general_request(utterance: Utterance, language: Language) -> Meaning | None:
    """One that belongs to no skill."""
    text = plainly(utterance.text)
    if is_objection(text):
        return Meaning("objection", 1.0, lambda mind, _: take_back(mind))
    if unwanted := _FORGET_WORD.fullmatch(text):
        return Meaning("unlearning", 1.0, lambda mind, _: forget_word(unwanted[1], mind))
    if is_praise(text):
        return Meaning("praise", 1.0, lambda mind, _: feedback(mind, wrong=False))
    if split_reply(utterance.text) == (Reply.YES, ""):
        return Meaning("stray answer", 1.0, _no_question)
    if _INVENTORY.fullmatch(text):
        return Meaning("question", 1.0, inventory, needs_sight=True)
    if (asked := _WHERE.fullmatch(text)) and (phrase := description(asked[1], language)):
        return Meaning("question", 1.0, partial(whereabouts, phrase), needs_sight=True)
    if own := _OWN_WORDS.fullmatch(text):
        return Meaning("phrase lesson", 1.0, lambda mind, _: lesson(mind, own[1] and own[1].upper()))
    if concept := _CONCEPT.fullmatch(text):
        return Meaning("concept lesson", 1.0, lambda mind, _: from_keywords(concept[1], concept[2], mind))
    if about := _ABOUT.fullmatch(text):
        return Meaning("concept example", 1.0, lambda mind, _: label(about[1] or about[2], mind))
    if naming := _naming(utterance.text, language):
        heard = (_naming(hypothesis.text, language) for hypothesis in utterance.hypotheses)
        doubtful = utterance.doubtful or not (utterance.called or utterance.addressed)
        others = tuple({other.word for other in heard if other} - {naming.word})
        given = replace(naming, spellings=others, doubtful=doubtful)
        return Meaning("word lesson", 1.0, partial(show_word, given), needs_sight=True)
    return None

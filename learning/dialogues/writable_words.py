"""Which of the words that were said to the robot may be written down."""

from learning.concepts.sensitivity import Sensitivity
from learning.decision.clarification import description
from learning.decision.deeds import OPEN_QUESTIONS, Question
from learning.dialogues.router import Router
from learning.grounding.parses import is_command, parse
from learning.language.short_replies import split_reply
from learning.language.tagger import Role
from learning.mind import Mind
from perception.speech.utterance import Utterance


def is_answer(utterance: Utterance, question: Question, mind: Mind, router: Router) -> bool:
    """Whether the robot could make something of it."""
    reply, rest = split_reply(utterance.text)
    if (reply and not rest) or question.kind in OPEN_QUESTIONS:
        return True
    language = mind.language
    return bool(description(rest, language) or router.request_in(utterance) or is_command(parse(utterance, language)))


def may_be_written(utterance: Utterance, understood: bool, mind: Mind, sensitivity: Sensitivity) -> bool:
    """Speech with no clear call counts as meant for the robot only if it was understood."""
    called = (utterance.called or utterance.addressed) and not utterance.doubtful
    if not (called or understood):
        return False
    if not quotable(utterance, mind) and is_command(parse(utterance, mind.language)):
        # A command in the robot's own words tells nothing of the person, whatever the classifier makes of it.
        return not sensitivity.has_keyword(utterance.text, mind.concepts)
    return not sensitivity.is_private(utterance.text, mind.concepts)


def quotable(utterance: Utterance, mind: Mind) -> set[str]:
    """Its words that the robot would not say by itself, as in "I do not know what 'chemo' means"."""
    tokens = (token for hypothesis in utterance.hypotheses for token in mind.language.tagger.tag(hypothesis.text))
    return {token.text for token in tokens if token.role is Role.UNKNOWN}

"""Picks the meaning of an utterance. The skills are asked in turn, and the first to claim it has it."""

from collections.abc import Sequence
from typing import Protocol

from learning.decision.clarification import unprefaced
from learning.decision.deeds import OPEN_QUESTIONS, Dialogue, Question, Refusal
from learning.dialogues.fixed_requests import general_request
from learning.dialogues.meaning import Meaning
from learning.grounding.parses import is_command, parse
from learning.language.short_replies import split_reply
from learning.mind import Mind
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

TABLE_COMMAND = "table command"
SKILL = "skill"  # the kind of a request for a user's own skill


class Requests(Protocol):
    """The side of a skill that understands words."""

    def request_in(self, utterance: Utterance, mind: Mind) -> Meaning | None: ...

    def command_in(self, utterance: Utterance, mind: Mind, situation: Situation) -> Meaning | None: ...


def _unclaimed(*_: object) -> Dialogue:
    yield Refusal("I have no skill for that.")


class Router:
    def __init__(self, mind: Mind, skills: Sequence[Requests]) -> None:
        self._mind = mind
        self._skills = skills

    def request_in(self, utterance: Utterance) -> Meaning | None:
        """A request has a fixed wording, so it is known quickly and without the table."""
        claims = (skill.request_in(utterance, self._mind) for skill in self._skills)
        return next(filter(None, claims), None) or general_request(utterance, self._mind.language)

    def meaning_of(self, utterance: Utterance, situation: Situation) -> Meaning:
        claims = (skill.command_in(utterance, self._mind, situation) for skill in self._skills)
        return self.request_in(utterance) or next(filter(None, claims), Meaning("unclaimed", 1.0, _unclaimed))

    def instead_of_answer(self, answer: Utterance, question: Question, situation: Situation) -> Meaning | None:
        """The meaning of a request or a clear command that is given while a question is open."""
        reply, rest = split_reply(answer.text)
        if not rest or question.kind in OPEN_QUESTIONS:
            return None
        if request := self.request_in(answer):
            return request
        if question.kind == "reaction":  # whose answer may be a command to keep for later
            return None
        fresh = unprefaced(answer)
        ordered = not reply and self._mind.commands.said(answer.text)
        # A question about a command at the table takes in a new command by itself.
        at_the_table = not question.why.ranking and is_command(parse(fresh, self._mind.language))
        return self.meaning_of(fresh, situation) if ordered or at_the_table else None

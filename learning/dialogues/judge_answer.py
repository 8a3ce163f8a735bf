"""Judges a spoken answer to a yes-or-no question with the Bayesian network."""

from dataclasses import dataclass, replace

from hardware.devices.mobile_base import Scan
from learning.decision.deeds import Question
from learning.language.short_replies import Reply, split_reply
from learning.mind import Mind
from learning.user_goals.evidence import Evidence, Goal, observe
from learning.user_goals.network import Judgement
from perception.speech.utterance import Utterance

YES_OR_NO = ("confirm", "offer")
_WORDS_AFTER_YES = 2  # an answer with more words than this says more than yes or no


@dataclass(frozen=True)
class Ruling:
    """With no `answer`, the goal is undefined."""

    answer: Utterance | None
    judgement: Judgement
    deserted: bool = False  # nobody seems to be there


def judge(evidence: Evidence, mind: Mind) -> Judgement:
    """The network's judgement. The voice features are left out if the network was trained with another encoder."""
    return mind.network.judge(evidence if mind.network.encoder == mind.encoder_name else replace(evidence, voice=None))


def decided(judgement: Judgement, stakes: str, mind: Mind) -> Goal:
    """The goal that is probable enough for what a mistake would cost.

    The risky answer is yes, except for "is it private?", where it is no.
    """
    risky = Goal.NO if stakes == "privacy" else Goal.YES
    cost = getattr(mind.dialogue.mistaken_answer, stakes)
    sure = (
        goal for goal in (Goal.YES, Goal.NO) if judgement.goals[goal] > (cost / (1 + cost) if goal is risky else 0.5)
    )
    return next(sure, Goal.UNDEFINED)


def rule(question: Question, answer: Utterance, scan: Scan | None, mind: Mind) -> Ruling:
    scan = scan if mind.dialogue.laser else None
    judgement = judge(observe(answer, scan), mind)
    reply, rest = split_reply(answer.text)
    if goal := decided(judgement, question.stakes, mind):
        return Ruling(Utterance.typed(goal.name.lower(), addressed=True), judgement)
    # The network knows only yes and no. An answer that says more, such as "no, the blue one" or "never mind", is passed
    # on as text, without any hypothesis that is a bare yes.
    says_more = reply is Reply.CANCEL or len(rest.split()) > (0 if reply is Reply.NO else _WORDS_AFTER_YES)
    hypotheses = tuple(h for h in answer.hypotheses if split_reply(h.text) != (Reply.YES, ""))
    passed = (
        says_more
        and hypotheses
        and (answer.called or judgement.present > 0.5 or not scan)
        and question.stakes != "privacy"
    )
    if passed:
        return Ruling(replace(answer, hypotheses=hypotheses), judgement)
    return Ruling(None, judgement, judgement.present < 0.5 and scan is not None)

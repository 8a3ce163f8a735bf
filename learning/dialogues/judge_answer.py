"""What a dialogue is given when a yes-or-no question is answered aloud."""

from dataclasses import dataclass, replace

from hardware.devices.mobile_base import Scan
from learning.decision.deeds import Question
from learning.language.short_replies import Reply, split_reply
from learning.mind import Mind
from learning.user_goals.evidence import Evidence, Goal, observe
from learning.user_goals.network import Judgement
from perception.speech.utterance import Utterance

YES_OR_NO = ("confirm", "offer")


@dataclass(frozen=True)
class Ruling:
    """With no `answer`, the goal is undefined."""

    answer: Utterance | None
    judgement: Judgement
    deserted: bool = False  # nobody seems to be there


def judge(evidence: Evidence, mind: Mind) -> Judgement:
    """The probe for distance means nothing on another encoder's frames."""
    return mind.network.judge(evidence if mind.network.encoder == mind.encoder_name else replace(evidence, voice=None))


def decided(judgement: Judgement, stakes: str, mind: Mind) -> Goal:
    """The cost of a mistake sets how sure it must be. For "is it private?" the risky answer is the no."""
    risky, cost = Goal.NO if stakes == "privacy" else Goal.YES, getattr(mind.dialogue.mistaken_answer, stakes)
    sure = (
        goal for goal in (Goal.YES, Goal.NO) if judgement.goals[goal] > (cost / (1 + cost) if goal is risky else 0.5)
    )
    return next(sure, Goal.UNDEFINED)


def rule(question: Question, answer: Utterance, scan: Scan | None, mind: Mind) -> Ruling:
    scan = scan if mind.dialogue.laser else None
    judgement, (reply, rest) = judge(observe(answer, scan), mind), split_reply(answer.text)
    if goal := decided(judgement, question.stakes, mind):
        return Ruling(Utterance.typed(goal.name.lower(), addressed=True), judgement)
    # "No, the blue one" and "never mind" are no goals of the network's, and can start nothing by a yes.
    says_more = reply is Reply.CANCEL or len(rest.split()) > (0 if reply is Reply.NO else 2)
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

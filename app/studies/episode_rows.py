"""Builds an episode's row from the robot's decision, and runs dialogues with a person who answers truthfully."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from app.studies.records import Verdict
from learning.decision.deeds import Act, DecisionTrace, Outcome, Question, Refusal
from learning.dialogues.table_command import command, objection
from learning.grounding.action_scores import margin
from learning.grounding.descriptions import Describer
from learning.grounding.knowledge import FIVE_TERMS
from learning.grounding.vocabulary import Language
from learning.mind import Mind
from learning.world.situation import Action, Situation
from perception.speech.utterance import Utterance


def same(action: Action | None, meant: Action) -> bool:
    """Whether the action is the one that was meant. An intent that names no side allows any."""
    return action is not None and (action if meant.side else replace(action, side=None)) == meant


@dataclass(frozen=True, eq=False)
class EpisodeRow:
    why: DecisionTrace
    situation: Situation
    language: Language
    questions: int
    action: Action | None

    def verdict(self, meant: Action | None) -> Verdict:
        if not self.action:
            return "refused"
        if not meant:
            return "unknown"
        return "right" if same(self.action, meant) else "wrong"

    def columns(self, meant: Action | None) -> dict[str, Any]:
        (best, lead) = margin(self.why.ranking)
        describer = Describer.of(self.language, self.situation)
        actions = {"intent": meant, "guess": best and best.action, "action": self.action}
        seen = {*self.situation.ids, None}
        words = {key: describer.sentence(a) for key, a in actions.items() if a and {a.thing, a.landmark} <= seen}
        terms = self.language.knowledge.weights.applied(best.terms).round(4).tolist() if best else []
        return {
            **words,
            **dict(zip(FIVE_TERMS, terms, strict=False)),
            "margin": round(lead, 4) if np.isfinite(lead) else None,
            "confidence": round(self.why.confidence, 6),
            "guessed": meant and same(best.action if best else None, meant),
            "questions": self.questions,
            "outcome": self.verdict(meant),
        }


def truthful(question: Question, meant: Action | None, name: Callable[[int], str]) -> Utterance:
    """The answer of a person who knows what they meant."""
    identity = None if not meant else meant.thing if question.role == "object" else meant.landmark
    if question.kind == "which" and identity is not None:
        return Utterance.typed(name(identity), addressed=True)
    if question.kind == "confirm" and meant:
        return Utterance.typed("yes" if not question.guess or same(question.guess, meant) else "no", addressed=True)
    return Utterance.typed("never mind", addressed=True)


def converse(
    heard: Utterance,
    mind: Mind,
    situation: Situation,
    meant: Action | None,
    answer: Callable[[Question], Utterance | None],
) -> EpisodeRow:
    """Runs one command's dialogue with no tree and no motion. The robot learns as usual, and a wrong action is objected
    to.
    """
    dialogue = command(heard, mind, situation)
    language = mind.language
    decision = next(dialogue)
    questions = 0
    why = decision.why if isinstance(decision, Act | Question | Refusal) else DecisionTrace()
    # An action with no ranking only clears something off the wanted object, so the dialogue goes on after it.
    while isinstance(decision, Question) or (isinstance(decision, Act) and not decision.why.ranking):
        questions += isinstance(decision, Question)
        reply = answer(decision) if isinstance(decision, Question) else None
        decision = dialogue.send(Outcome(situation, reply, ok=True))
    episode = EpisodeRow(why, situation, language, questions, decision.action if isinstance(decision, Act) else None)
    with closing(dialogue), suppress(StopIteration):
        dialogue.send(Outcome(situation, ok=isinstance(decision, Act) or None))
    if episode.verdict(meant) == "wrong":
        list(objection(mind))
    return episode

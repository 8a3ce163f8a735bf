"""The dialogue policy: whether to act, ask or refuse (the paper's appendix)."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from learning.decision.deeds import NEVER_MIND, Act, DecisionTrace, Question, Refusal, Slot
from learning.decision.settings import Confirms, DialogueSettings
from learning.grounding.action_scores import Candidate, Scorer, margin
from learning.grounding.descriptions import Describer
from learning.grounding.parses import Parse
from learning.language.resources import listing
from learning.world.situation import Action

SLOTS: tuple[Slot, ...] = ("object", "landmark")
_CONFIRMS_WORTH_A_WHICH = 1.15  # ask "which" if guessing would take this many yes-or-no questions on average
_MOST_OPTIONS = 4  # that a question lists
_LEAST_OPTION_PROBABILITY = 0.04


@dataclass
class Negotiation:
    """One command, and all that the person has added to it since."""

    parses: list[Parse]
    declined: set[Action] = field(default_factory=set)
    agreed: Action | None = None
    dropped: bool = False
    careful: bool = False
    questions: list[Question] = field(default_factory=list)
    first: list[Candidate] = field(default_factory=list)  # the ranking before any answer


@dataclass(frozen=True)
class Override:
    """An experimenter's decision in place of the robot's: act, ask or refuse."""

    how: str
    action: Action | None


def overridden(override: Override, why: DecisionTrace, scorer: Scorer) -> Act | Question | Refusal:
    describer = Describer.by(scorer)
    best = margin(why.ranking)[0]
    why = replace(why, override=override.how)
    action = override.action if override.how == "act" else best and best.action
    if override.how == "refuse" or not action or not {action.thing, action.landmark} <= {*scorer.situation.ids, None}:
        return Refusal("I am not sure what you mean, so I will not move.", why)
    if override.how == "ask":
        return Question("confirm", f"Shall I {describer.sentence(action)}?", action, about=action.thing, why=why)
    return Act(action, describer.sentence(action), describer.name(action.thing), why=why)


def _filler(action: Action, role: Slot) -> int | None:
    return action.thing if role == "object" else action.landmark


def _which(ranking: tuple[Candidate, ...], best: Action, describer: Describer) -> Question | None:
    """A question about the role that is in doubt, if that should end sooner than guessing one by one."""
    for role in SLOTS:
        beliefs: Counter[int] = Counter()
        for candidate in ranking:
            if candidate.action and (filler := _filler(candidate.action, role)) is not None:
                beliefs[filler] += np.exp(candidate.score - ranking[0].score)
        if _filler(best, role) is None:
            continue
        probabilities = np.array([belief for _, belief in beliefs.most_common()]) / beliefs.total()
        if probabilities @ np.arange(1, len(probabilities) + 1) < _CONFIRMS_WORTH_A_WHICH:
            continue
        plausible = int((probabilities > _LEAST_OPTION_PROBABILITY).sum())
        options = [identity for identity, _ in beliefs.most_common(max(2, plausible))]
        nouns = {describer.noun(option) for option in options}
        names = [describer.name(option) for option in options]
        noun = " ".join(nouns.pop()) if len(nouns) == 1 else ""
        if noun:
            names = [name.replace(f" {noun}", " one") for name in names]
        offer = f", {listing(names, 'or')}" if len(names) <= _MOST_OPTIONS else ""
        plain = "one shall I move" if role == "object" else "one shall I move it by"
        return Question("which", f"Which {noun or plain}{offer}?", best, role, options[0])
    return None


def decide(
    talk: Negotiation, scorer: Scorer, settings: DialogueSettings, confirms: Confirms
) -> Act | Question | Refusal:
    if talk.dropped:
        return NEVER_MIND
    ranking = scorer.rank(talk.parses, talk.declined)
    talk.first = talk.first or ranking
    best, lead = margin(ranking)
    why = DecisionTrace(tuple(ranking), lead, scorer.language.knowledge.confidence.of(lead) if best else 0.0)
    return replace(_choose(talk, best.action if best else None, why, scorer, settings, confirms), why=why)


def _choose(
    talk: Negotiation,
    guess: Action | None,
    why: DecisionTrace,
    scorer: Scorer,
    settings: DialogueSettings,
    confirms: Confirms,
) -> Act | Question | Refusal:
    describer = Describer.by(scorer)
    source = next((candidate.parse for candidate in why.ranking if candidate.action), None)
    doubtful = talk.careful or (source is not None and source.doubtful)
    # A "no" may have been about any part of the guess, so whatever comes next is checked too.
    sure = why.confidence >= settings.utilities.act_above and not (talk.declined or doubtful)
    if action := talk.agreed or (guess if confirms == "never" or (sure and confirms == "confidence") else None):
        return Act(action, describer.sentence(action), describer.name(action.thing))
    if len(talk.questions) >= settings.most_questions:
        return Refusal("I am still not sure what you mean, so I will not move.")
    if not (guess and why.confidence > settings.utilities.ask_above):
        nothing = next(candidate for candidate in why.ranking if not candidate.action)
        if nothing.garbled and nothing.parse.spoken and not talk.questions:
            return Question("repeat", "Sorry, could you say that again?")
        return Refusal(nothing.reason)
    if which := _which(why.ranking, guess, describer):
        return which
    return Question("confirm", f"Shall I {describer.sentence(guess)}?", guess, about=guess.thing)
